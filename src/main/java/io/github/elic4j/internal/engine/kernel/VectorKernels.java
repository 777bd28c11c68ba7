package io.github.elic4j.internal.engine.kernel;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;

import java.util.Arrays;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;
import org.jspecify.annotations.Nullable;

/** The kernels on the Vector API. Vectors run across channels, never along a sum. */
final class VectorKernels implements Kernels {
    static final VectorSpecies<Float> FLOATS = FloatVector.SPECIES_PREFERRED.length() > Arena.LINE
            ? FloatVector.SPECIES_512
            : FloatVector.SPECIES_PREFERRED;
    static final int LANES = FLOATS.length();

    private static final int HALFWAY_LENGTH = 6144;

    /** Nothing reads it. Storing to it keeps the compiler from dropping {@link #fetch}. */
    @SuppressWarnings("UnusedVariable")
    private static int fetched;

    /** Holds a few patches between their two one-dimensional transforms, in the first-level cache. */
    private final Scratch room;

    private Slice halfway;

    /** Where the six inputs of a column are. Outside the picture they are these zeros. */
    private final float[][] sources = new float[INPUT_SIDE][];

    private final int[] starts = new int[INPUT_SIDE];
    private float[] zeros = new float[0];

    VectorKernels(Arena arena) {
        room = new Scratch(arena);
        halfway = room.reserve(HALFWAY_LENGTH);
    }

    @Override
    public int panelWidth(int remaining, boolean sparse) {
        return sparse ? VectorSparseProduct.widthAtOnce(remaining) : VectorProduct.widthAtOnce(remaining);
    }

    @Override
    public boolean skipsZeros(int outputs) {
        return VectorSparseProduct.suits(outputs);
    }

    @Override
    public int preferredRows() {
        return 24;
    }

    @Override
    public int preferredOutputs(int outputs) {
        return LANES == Arena.LINE ? VectorProduct.widthAtOnce(outputs) : Math.min(outputs, 3 * Arena.LINE);
    }

    /** One kernel after another, so that C2 has the first while the next is warming. */
    @Override
    public void prime() {
        int iterations = 16;
        int channels = 3 * LANES;
        int widest = 12 * LANES;
        Slice dummy = new Arena(0).allocate(PLANES * iterations * LANES);
        Slice ones = new Arena(0).allocate(ROWS * iterations);
        // The last row stays zero: a case that C2 has not seen would make it compile the kernel again.
        Arrays.fill(ones.data(), ones.at(), ones.at() + (ROWS - 1) * iterations, 1);
        Finish finish = new Finish(new float[widest], new float[widest], 1);
        for (int width = panelWidth(widest, false); width > 0; width -= Arena.LINE) {
            primeProduct(ones, new Matrix(dummy, iterations, width), finish);
        }
        Slice[] rows = new Slice[INPUT_SIDE];
        Arrays.fill(rows, dummy);
        Taps taps = new Taps(dummy.data(), new int[TAPS * TAPS], finish.gain(), iterations * LANES);
        PatchRun patches = new PatchRun(rows, new int[INPUT_SIDE], 0, 1);
        for (int call = 0; call < 4 * PRIMING_CALLS; call++) {
            switch (call / PRIMING_CALLS) {
                case 0 -> weightsToPlanes(taps, dummy, 0);
                case 1 -> toPlanes(patches, channels, dummy, channels);
                case 2 -> fromPlanes(dummy, channels, channels, patches, finish);
                default -> gate(dummy, dummy, dummy, iterations * LANES);
            }
        }
        for (int width = widest; skipsZeros(width); width -= 4 * LANES) {
            primeProduct(ones, new Matrix(dummy, iterations, width, true), finish);
        }
    }

    private void primeProduct(Slice a, Matrix zeros, Finish finish) {
        Slice c = zeros.values();
        // The sparse product has a call for each row.
        for (int call = 0; call < PRIMING_CALLS / (zeros.sparse() ? ROWS : 1); call++) {
            multiply(
                    a,
                    zeros.inputs(),
                    ROWS,
                    zeros,
                    call % 2 == 0 ? null : c,
                    c,
                    zeros.outputs(),
                    call % 3 == 0 ? null : finish);
        }
    }

    @Override
    public void multiply(
            Slice a,
            int aStride,
            int rows,
            Matrix b,
            @Nullable Slice addend,
            Slice c,
            int cStride,
            @Nullable Finish finish) {
        if (addend != null && finish != null) {
            fetched = fetch(addend, rows * cStride);
        }
        if (b.sparse()) {
            VectorSparseProduct.multiply(a, aStride, rows, b, addend, c, cStride, finish);
        } else {
            VectorProduct.multiply(a, aStride, rows, b, addend, c, cStride, finish);
        }
    }

    /**
     * Reads one value of each cache line. A residual's input was written several steps ago and has left the core's cache. Here its lines arrive
     * many at a time, where each kernel would wait for its own few.
     */
    private static int fetch(Slice from, int length) {
        int bits = 0;
        float[] data = from.data();
        for (int at = from.at(), end = at + length; at < end; at += Arena.LINE) {
            bits |= Float.floatToRawIntBits(data[at]);
        }
        return bits;
    }

    @Override
    public void weightsToPlanes(Taps taps, Slice planes, int planeStride) {
        FloatVector f0 = broadcast(FLOATS, taps.factors()[0]);
        FloatVector f1 = broadcast(FLOATS, taps.factors()[1]);
        FloatVector f2 = broadcast(FLOATS, taps.factors()[2]);
        FloatVector f3 = broadcast(FLOATS, taps.factors()[3]);
        FloatVector f4 = broadcast(FLOATS, taps.factors()[4]);
        FloatVector f5 = broadcast(FLOATS, taps.factors()[5]);
        FloatVector f6 = broadcast(FLOATS, taps.factors()[6]);
        FloatVector f7 = broadcast(FLOATS, taps.factors()[7]);
        FloatVector f8 = broadcast(FLOATS, taps.factors()[8]);
        FloatVector quarter = broadcast(FLOATS, 1f / 4);
        FloatVector sixth = broadcast(FLOATS, 1f / 6);
        FloatVector minusSixth = broadcast(FLOATS, -1f / 6);
        FloatVector twelfth = broadcast(FLOATS, 1f / 12);
        FloatVector minusTwelfth = broadcast(FLOATS, -1f / 12);
        FloatVector twentyFourth = broadcast(FLOATS, 1f / 24);
        float[] in = taps.data();
        int[] starts = taps.starts();
        float[] out = planes.data();
        for (int i = 0, at = planes.at(), length = taps.length(); i < length; i += LANES) {
            FloatVector g0 = fromArray(FLOATS, in, starts[0] + i).mul(f0);
            g0 = fromArray(FLOATS, in, starts[3] + i).fma(f3, g0);
            g0 = fromArray(FLOATS, in, starts[6] + i).fma(f6, g0);
            FloatVector g1 = fromArray(FLOATS, in, starts[1] + i).mul(f1);
            g1 = fromArray(FLOATS, in, starts[4] + i).fma(f4, g1);
            g1 = fromArray(FLOATS, in, starts[7] + i).fma(f7, g1);
            FloatVector g2 = fromArray(FLOATS, in, starts[2] + i).mul(f2);
            g2 = fromArray(FLOATS, in, starts[5] + i).fma(f5, g2);
            g2 = fromArray(FLOATS, in, starts[8] + i).fma(f8, g2);
            FloatVector p = g0.mul(minusSixth);
            FloatVector q = g0.mul(twentyFourth);
            g0.mul(quarter).intoArray(out, at + i);
            g2.fma(minusSixth, g1.fma(minusSixth, p)).intoArray(out, at + i + planeStride);
            g2.fma(minusSixth, g1.fma(sixth, p)).intoArray(out, at + i + 2 * planeStride);
            g2.fma(sixth, g1.fma(twelfth, q)).intoArray(out, at + i + 3 * planeStride);
            g2.fma(sixth, g1.fma(minusTwelfth, q)).intoArray(out, at + i + 4 * planeStride);
            g2.intoArray(out, at + i + 5 * planeStride);
        }
    }

    @Override
    public void toPlanes(PatchRun in, int channels, Slice planes, int planeStride) {
        for (int patch = 0, count; patch < in.count(); patch += count) {
            count = Math.min(in.count() - patch, patchesAtOnce(channels));
            int rowLength = (PATCH * count + INPUT_SIDE - PATCH) * channels;
            inputColumns(in.rows(), in.columns(), PATCH * (in.first() + patch), channels, rowLength);
            for (int i = 0; i < INPUT_SIDE; i++) {
                int at = planes.at() + i * INPUT_SIDE * planeStride + patch * channels;
                inputRow(halfway.at() + i * rowLength, channels, count * channels, planes.data(), at, planeStride);
            }
        }
    }

    /** Also makes room for them between their two transforms. */
    private int patchesAtOnce(int channels) {
        halfway = room.reserve(INPUT_SIDE * INPUT_SIDE * channels);
        return Math.max(1, (HALFWAY_LENGTH / INPUT_SIDE / channels - (INPUT_SIDE - PATCH)) / PATCH);
    }

    /** Takes columns that follow each other in memory together. */
    private void inputColumns(Slice[] rows, int[] columns, int firstColumn, int channels, int rowLength) {
        for (int done = 0, column = firstColumn; done < rowLength; ) {
            int x = columns[column++];
            int length = channels;
            for (; done + length < rowLength && columns[column] == x + length; column++) {
                length += channels;
            }
            if (zeros.length < length) {
                zeros = new float[length];
            }
            for (int i = 0; i < INPUT_SIDE; i++) {
                int at = rows[i].at() + x;
                sources[i] = at < 0 ? zeros : rows[i].data();
                starts[i] = Math.max(at, 0);
            }
            inputColumns(halfway.at() + done, length, rowLength);
            done += length;
        }
    }

    private void inputColumns(int first, int length, int rowLength) {
        FloatVector two = broadcast(FLOATS, 2f);
        FloatVector four = broadcast(FLOATS, 4f);
        FloatVector minusTwo = broadcast(FLOATS, -2f);
        FloatVector minusFour = broadcast(FLOATS, -4f);
        float[] out = halfway.data();
        for (int i = 0; i < length; i += LANES) {
            FloatVector d0 = fromArray(FLOATS, sources[0], starts[0] + i);
            FloatVector d1 = fromArray(FLOATS, sources[1], starts[1] + i);
            FloatVector d2 = fromArray(FLOATS, sources[2], starts[2] + i);
            FloatVector d3 = fromArray(FLOATS, sources[3], starts[3] + i);
            FloatVector d4 = fromArray(FLOATS, sources[4], starts[4] + i);
            FloatVector d5 = fromArray(FLOATS, sources[5], starts[5] + i);
            FloatVector p = d2.fma(minusFour, d4);
            FloatVector q = d1.fma(minusFour, d3);
            FloatVector r = d4.sub(d2);
            FloatVector s = d3.sub(d1);
            d0.sub(d2).fma(four, r).intoArray(out, first + i);
            p.add(q).intoArray(out, first + i + rowLength);
            p.sub(q).intoArray(out, first + i + 2 * rowLength);
            s.fma(two, r).intoArray(out, first + i + 3 * rowLength);
            s.fma(minusTwo, r).intoArray(out, first + i + 4 * rowLength);
            s.fma(minusFour, d5.sub(d3)).intoArray(out, first + i + 5 * rowLength);
        }
    }

    // This loop runs over positions and channels as one, since C2 enters a short inner loop slowly.
    private void inputRow(int first, int channels, int length, float[] out, int firstOut, int planeStride) {
        FloatVector two = broadcast(FLOATS, 2f);
        FloatVector four = broadcast(FLOATS, 4f);
        FloatVector minusTwo = broadcast(FLOATS, -2f);
        FloatVector minusFour = broadcast(FLOATS, -4f);
        float[] in = halfway.data();
        for (int at = firstOut, from = first, c = 0; at < firstOut + length; at += LANES) {
            FloatVector d0 = fromArray(FLOATS, in, from + c);
            FloatVector d1 = fromArray(FLOATS, in, from + c + channels);
            FloatVector d2 = fromArray(FLOATS, in, from + c + 2 * channels);
            FloatVector d3 = fromArray(FLOATS, in, from + c + 3 * channels);
            FloatVector d4 = fromArray(FLOATS, in, from + c + 4 * channels);
            FloatVector d5 = fromArray(FLOATS, in, from + c + 5 * channels);
            FloatVector p = d2.fma(minusFour, d4);
            FloatVector q = d1.fma(minusFour, d3);
            FloatVector r = d4.sub(d2);
            FloatVector s = d3.sub(d1);
            d0.sub(d2).fma(four, r).intoArray(out, at);
            p.add(q).intoArray(out, at + planeStride);
            p.sub(q).intoArray(out, at + 2 * planeStride);
            s.fma(two, r).intoArray(out, at + 3 * planeStride);
            s.fma(minusTwo, r).intoArray(out, at + 4 * planeStride);
            s.fma(minusFour, d5.sub(d3)).intoArray(out, at + 5 * planeStride);
            c += LANES;
            if (c == channels) {
                c = 0;
                from += PATCH * channels;
            }
        }
    }

    @Override
    public void fromPlanes(Slice planes, int planeStride, int channels, PatchRun out, Finish finish) {
        for (int patch = 0, count; patch < out.count(); patch += count) {
            count = Math.min(out.count() - patch, patchesAtOnce(channels));
            int length = count * channels;
            for (int j = 0; j < INPUT_SIDE; j++) {
                outputColumn(
                        planes.plus(j * planeStride + patch * channels),
                        INPUT_SIDE * planeStride,
                        halfway.at() + j * length,
                        length);
            }
            for (int i = 0; i < PATCH; i++) {
                outputRow(
                        halfway.at() + i * INPUT_SIDE * length,
                        length,
                        channels,
                        out.rows()[i],
                        out.columns(),
                        PATCH * (out.first() + patch),
                        finish);
            }
        }
    }

    private void outputColumn(Slice planes, int step, int firstOut, int length) {
        FloatVector two = broadcast(FLOATS, 2f);
        FloatVector four = broadcast(FLOATS, 4f);
        FloatVector eight = broadcast(FLOATS, 8f);
        float[] out = halfway.data();
        float[] in = planes.data();
        int rowLength = INPUT_SIDE * length;
        for (int from = planes.at(), end = from + length, shift = firstOut - from; from < end; from += LANES) {
            FloatVector m1 = fromArray(FLOATS, in, from + step);
            FloatVector m2 = fromArray(FLOATS, in, from + 2 * step);
            FloatVector m3 = fromArray(FLOATS, in, from + 3 * step);
            FloatVector m4 = fromArray(FLOATS, in, from + 4 * step);
            FloatVector p = m1.add(m2);
            FloatVector q = m1.sub(m2);
            FloatVector r = m3.add(m4);
            FloatVector s = m3.sub(m4);
            int at = from + shift;
            fromArray(FLOATS, in, from).add(p).add(r).intoArray(out, at);
            s.fma(two, q).intoArray(out, at + rowLength);
            r.fma(four, p).intoArray(out, at + 2 * rowLength);
            s.fma(eight, q).add(fromArray(FLOATS, in, from + 5 * step)).intoArray(out, at + 3 * rowLength);
        }
    }

    private void outputRow(
            int first, int length, int channels, Slice row, int[] columns, int firstColumn, Finish finish) {
        FloatVector two = broadcast(FLOATS, 2f);
        FloatVector four = broadcast(FLOATS, 4f);
        FloatVector eight = broadcast(FLOATS, 8f);
        FloatVector rectify = broadcast(FLOATS, finish.rectify());
        float[] in = halfway.data();
        float[] out = row.data();
        for (int from = first, column = firstColumn, channel = 0; from < first + length; from += LANES) {
            FloatVector biases = fromArray(FLOATS, finish.bias(), channel);
            FloatVector gains = fromArray(FLOATS, finish.gain(), channel);
            FloatVector m1 = fromArray(FLOATS, in, from + length);
            FloatVector m2 = fromArray(FLOATS, in, from + 2 * length);
            FloatVector m3 = fromArray(FLOATS, in, from + 3 * length);
            FloatVector m4 = fromArray(FLOATS, in, from + 4 * length);
            FloatVector p = m1.add(m2).add(biases);
            FloatVector q = m1.sub(m2).add(biases);
            FloatVector r = m3.add(m4);
            FloatVector s = m3.sub(m4);
            FloatVector y0 = fromArray(FLOATS, in, from).add(p).add(r).mul(gains);
            FloatVector y1 = s.fma(two, q).mul(gains);
            FloatVector y2 = r.fma(four, p).mul(gains);
            FloatVector y3 = s.fma(eight, q)
                    .add(fromArray(FLOATS, in, from + 5 * length))
                    .mul(gains);
            int at = row.at() + channel;
            y0.abs().fma(rectify, y0).intoArray(out, Math.max(at + columns[column], Arena.TRASH));
            y1.abs().fma(rectify, y1).intoArray(out, Math.max(at + columns[column + 1], Arena.TRASH));
            y2.abs().fma(rectify, y2).intoArray(out, Math.max(at + columns[column + 2], Arena.TRASH));
            y3.abs().fma(rectify, y3).intoArray(out, Math.max(at + columns[column + 3], Arena.TRASH));
            channel += LANES;
            if (channel == channels) {
                channel = 0;
                column += PATCH;
            }
        }
    }

    @Override
    public void gate(Slice x, Slice trunk, Slice gate, int length) {
        for (int i = 0; i < length; i += LANES) {
            FloatVector t = fromArray(FLOATS, gate.data(), gate.at() + i)
                    .min(broadcast(FLOATS, Exp.LIMIT))
                    .max(broadcast(FLOATS, -Exp.LIMIT))
                    .mul(broadcast(FLOATS, Exp.SCALE));
            FloatVector e = t.fma(broadcast(FLOATS, Exp.C7), broadcast(FLOATS, Exp.C6))
                    .fma(t, broadcast(FLOATS, Exp.C5))
                    .fma(t, broadcast(FLOATS, Exp.C4))
                    .fma(t, broadcast(FLOATS, Exp.C3))
                    .fma(t, broadcast(FLOATS, Exp.C2))
                    .fma(t, broadcast(FLOATS, 1f))
                    .fma(t, broadcast(FLOATS, 1f));
            e = e.mul(e);
            e = e.mul(e);
            e = e.mul(e);
            e = e.mul(e);
            fromArray(FLOATS, trunk.data(), trunk.at() + i)
                    .div(e.fma(e, broadcast(FLOATS, 1f)))
                    .add(fromArray(FLOATS, x.data(), x.at() + i))
                    .intoArray(x.data(), x.at() + i);
        }
    }
}
