package io.github.elic4j.internal.engine.kernel;

import static io.github.elic4j.internal.engine.kernel.Fma.fma;
import static io.github.elic4j.internal.engine.kernel.Lines.addScaled;

import io.github.elic4j.internal.runtime.MemoryBudget;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The kernels in plain Java, for a JVM without the Vector API. */
final class PortableKernels implements Kernels {
    /** A patch's planes, the bias and the gain. */
    private static final int LINES = PLANES + 2;

    private static final float[] NO_BIAS = new float[Lines.LENGTH];

    private final Lines lines;
    private final PortableProduct product;

    PortableKernels(Arena arena) {
        lines = arena.lines();
        product = new PortableProduct(lines);
    }

    @Override
    public int panelWidth(int remaining, boolean sparse) {
        return remaining;
    }

    @Override
    public boolean skipsZeros(int outputs) {
        return true;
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
        for (int i = 0; i < length; i++) {
            float p = fma(d2[i], -4, d4[i]);
            float q = fma(d1[i], -4, d3[i]);
            float r = d4[i] - d2[i];
            float s = d3[i] - d1[i];
            float top = fma(d0[i] - d2[i], 4, r);
            float bottom = fma(s, -4, d5[i] - d3[i]);
            d0[i] = top;
            d1[i] = p + q;
            d2[i] = p - q;
            d3[i] = fma(s, 2, r);
            d4[i] = fma(s, -2, r);
            d5[i] = bottom;
        }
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
                transformOutput(all, j, INPUT_SIDE, NO_BIAS, length);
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
    private static void transformOutput(float[][] all, int first, int step, float[] bias, int length) {
        float[] m0 = all[first];
        float[] m1 = all[first + step];
        float[] m2 = all[first + 2 * step];
        float[] m3 = all[first + 3 * step];
        float[] m4 = all[first + 4 * step];
        float[] m5 = all[first + 5 * step];
        for (int i = 0; i < length; i++) {
            float p = m1[i] + m2[i] + bias[i];
            float q = m1[i] - m2[i] + bias[i];
            float r = m3[i] + m4[i];
            float s = m3[i] - m4[i];
            float top = m0[i] + p + r;
            float bottom = fma(s, 8, q) + m5[i];
            m0[i] = top;
            m1[i] = fma(s, 2, q);
            m2[i] = fma(r, 4, p);
            m3[i] = bottom;
        }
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
