package io.github.elic4j.internal.engine.kernel;

import static io.github.elic4j.internal.engine.kernel.Fma.fma;
import static io.github.elic4j.internal.engine.kernel.Lines.addScaled;

import io.github.elic4j.internal.runtime.MemoryBudget;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The kernels in plain Java, for a JVM without the Vector API. */
final class PortableKernels implements Kernels {
    /** A patch's planes, four partial sums, the bias and the gain. */
    private static final int LINES = PLANES + 6;

    private final Lines lines;
    private final PortableProduct product;

    PortableKernels(Arena arena) {
        lines = arena.lines();
        product = new PortableProduct(lines);
    }

    @Override
    public int panelWidth(int remaining) {
        return remaining;
    }

    @Override
    public int preferredRows() {
        return MemoryBudget.ROOMY ? 192 : 96;
    }

    @Override
    public int preferredOutputs(int outputs) {
        return outputs;
    }

    /** C2 widens a loop only as far as the lengths that it has seen warrant, so it should see long ones first. */
    @Override
    public void prime() {
        Slice dummy = new Arena(0).allocate(ROWS * Lines.LENGTH);
        Finish finish = new Finish(new float[Lines.LENGTH], new float[Lines.LENGTH], 1);
        for (int call = 0; call < PRIMING_CALLS; call++) {
            multiply(dummy, 0, ROWS, new Matrix(dummy, 3, Lines.LENGTH), null, dummy, Lines.LENGTH, finish);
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
        product.multiply(a, aStride, rows, b, addend, c, cStride, finish);
    }

    @Override
    public void weightsToPlanes(Taps taps, Slice planes, int planeStride) {
        float[][] all = lines.atLeast(2 * TAPS + 1);
        float[] plane = all[2 * TAPS];
        for (int at = 0; at < taps.length(); at += Lines.LENGTH) {
            int count = Math.min(Lines.LENGTH, taps.length() - at);
            for (int column = 0; column < TAPS; column++) {
                for (int row = 0; row < TAPS; row++) {
                    System.arraycopy(taps.data(), taps.starts()[row * TAPS + column] + at, all[TAPS + row], 0, count);
                }
                float[] factors = taps.factors();
                Lines.mix(
                        all[column],
                        all,
                        TAPS,
                        factors[column],
                        factors[TAPS + column],
                        factors[2 * TAPS + column],
                        count);
            }
            for (int i = 0; i < INPUT_SIDE; i++) {
                Lines.mix(plane, all, 0, Mix.factor(i, 0), Mix.factor(i, 1), Mix.factor(i, 2), count);
                System.arraycopy(plane, 0, planes.data(), planes.at() + i * planeStride + at, count);
            }
        }
    }

    @Override
    public void toPlanes(PatchRun in, int channels, Slice planes, int planeStride) {
        float[][] all = lines.atLeast(LINES);
        for (int first = 0; first < in.count() * channels; first += Lines.LENGTH) {
            int length = Math.min(Lines.LENGTH, in.count() * channels - first);
            for (int j = 0; j < INPUT_SIDE; j++) {
                for (int i = 0; i < INPUT_SIDE; i++) {
                    exchange(in, i, j, channels, first, all[i * INPUT_SIDE + j], length, false);
                }
                transformInput(all, j, INPUT_SIDE, length);
            }
            for (int i = 0; i < PLANES; i += INPUT_SIDE) {
                transformInput(all, i, 1, length);
                for (int plane = i; plane < i + INPUT_SIDE; plane++) {
                    System.arraycopy(all[plane], 0, planes.data(), planes.at() + plane * planeStride + first, length);
                }
            }
        }
    }

    /** Copies position (i, j) of the patches to or from a line, which starts at {@code first} of [patch][channel]. */
    private static void exchange(
            PatchRun patches, int i, int j, int channels, int first, float[] line, int length, boolean write) {
        Slice row = patches.rows()[i];
        int column = PATCH * (patches.first() + first / channels) + j;
        for (int done = 0, channel = first % channels; done < length; column += PATCH, channel = 0) {
            int count = Math.min(channels - channel, length - done);
            int at = row.at() + patches.columns()[column] + channel;
            if (at < 0 && !write) {
                Arrays.fill(line, done, done + count, 0);
            } else if (!write) {
                System.arraycopy(row.data(), at, line, done, count);
            } else if (at >= 0) {
                System.arraycopy(line, done, row.data(), at, count);
            }
            done += count;
        }
    }

    /** Six lines, {@code step} apart, in place. */
    private static void transformInput(float[][] all, int first, int step, int length) {
        float[] d0 = all[first];
        float[] d1 = all[first + step];
        float[] d2 = all[first + 2 * step];
        float[] d3 = all[first + 3 * step];
        float[] d4 = all[first + 4 * step];
        float[] d5 = all[first + 5 * step];
        float[] p = all[PLANES];
        float[] q = all[PLANES + 1];
        float[] r = all[PLANES + 2];
        float[] s = all[PLANES + 3];
        addScaled(p, d2, -4, d4, length);
        addScaled(q, d1, -4, d3, length);
        addScaled(r, d2, -1, d4, length);
        addScaled(s, d1, -1, d3, length);
        addScaled(d0, d2, -1, d0, length);
        addScaled(d5, d3, -1, d5, length);
        addScaled(d0, d0, 4, r, length);
        addScaled(d1, q, 1, p, length);
        addScaled(d2, q, -1, p, length);
        addScaled(d3, s, 2, r, length);
        addScaled(d4, s, -2, r, length);
        addScaled(d5, s, -4, d5, length);
    }

    @Override
    public void fromPlanes(Slice planes, int planeStride, int channels, PatchRun out, Finish finish) {
        float[][] all = lines.atLeast(LINES);
        float[] bias = all[LINES - 2];
        float[] gain = all[LINES - 1];
        for (int first = 0; first < out.count() * channels; first += Lines.LENGTH) {
            int length = Math.min(Lines.LENGTH, out.count() * channels - first);
            for (int done = 0, channel = first % channels, count; done < length; done += count, channel = 0) {
                count = Math.min(channels - channel, length - done);
                System.arraycopy(finish.bias(), channel, bias, done, count);
                System.arraycopy(finish.gain(), channel, gain, done, count);
            }
            for (int j = 0; j < INPUT_SIDE; j++) {
                for (int plane = j; plane < PLANES; plane += INPUT_SIDE) {
                    System.arraycopy(planes.data(), planes.at() + plane * planeStride + first, all[plane], 0, length);
                }
                transformOutput(all, j, INPUT_SIDE, null, length);
            }
            for (int i = 0; i < PATCH; i++) {
                transformOutput(all, i * INPUT_SIDE, 1, bias, length);
                for (int j = 0; j < PATCH; j++) {
                    Lines.rectify(all[i * INPUT_SIDE + j], gain, finish.rectify(), length);
                    exchange(out, i, j, channels, first, all[i * INPUT_SIDE + j], length, true);
                }
            }
        }
    }

    /** Six lines, {@code step} apart, into the first four of them. */
    private static void transformOutput(float[][] all, int first, int step, float @Nullable [] bias, int length) {
        float[] m0 = all[first];
        float[] m1 = all[first + step];
        float[] m2 = all[first + 2 * step];
        float[] m3 = all[first + 3 * step];
        float[] m4 = all[first + 4 * step];
        float[] p = all[PLANES];
        float[] q = all[PLANES + 1];
        float[] r = all[PLANES + 2];
        float[] s = all[PLANES + 3];
        addScaled(p, m2, 1, m1, length);
        addScaled(q, m2, -1, m1, length);
        addScaled(r, m4, 1, m3, length);
        addScaled(s, m4, -1, m3, length);
        if (bias != null) {
            addScaled(p, bias, 1, p, length);
            addScaled(q, bias, 1, q, length);
        }
        addScaled(m0, p, 1, m0, length);
        addScaled(m0, r, 1, m0, length);
        addScaled(m1, s, 2, q, length);
        addScaled(m2, r, 4, p, length);
        addScaled(m3, s, 8, q, length);
        addScaled(m3, all[first + 5 * step], 1, m3, length);
    }

    @Override
    public void gate(Slice x, Slice trunk, Slice gate, int length) {
        float[][] all = lines.atLeast(2);
        for (int at = 0; at < length; at += Lines.LENGTH) {
            int count = Math.min(Lines.LENGTH, length - at);
            System.arraycopy(gate.data(), gate.at() + at, all[0], 0, count);
            System.arraycopy(trunk.data(), trunk.at() + at, all[1], 0, count);
            timesSigmoid(all[1], all[0], count);
            System.arraycopy(x.data(), x.at() + at, all[0], 0, count);
            addScaled(all[0], all[1], 1, all[0], count);
            System.arraycopy(all[0], 0, x.data(), x.at() + at, count);
        }
    }

    private static void timesSigmoid(float[] values, float[] gates, int length) {
        for (int i = 0; i < length; i++) {
            gates[i] = Math.max(Math.min(gates[i], Exp.LIMIT), -Exp.LIMIT) * Exp.SCALE;
        }
        for (int i = 0; i < length; i++) {
            float t = gates[i];
            float e = fma(fma(fma(fma(t, Exp.C7, Exp.C6), t, Exp.C5), t, Exp.C4), t, Exp.C3);
            e = fma(fma(fma(e, t, Exp.C2), t, 1), t, 1);
            e *= e;
            e *= e;
            e *= e;
            e *= e;
            values[i] /= fma(e, e, 1);
        }
    }
}
