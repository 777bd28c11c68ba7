package io.github.elic4j.engine;

import static io.github.elic4j.engine.Fma.fma;

import org.jspecify.annotations.Nullable;

/** The kernels in plain Java, for a JVM without the Vector API. */
final class PortableKernels implements Kernels {
    private final PortableProduct product = new PortableProduct();
    private final float[] halfway = new float[TILE * TILE];

    @Override
    public int panelWidth(int remaining) {
        return remaining;
    }

    @Override
    public int preferredRows() {
        return 384;
    }

    @Override
    public int preferredOutputs(int outputs) {
        return outputs;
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
    public void combine(float a, Slice x, float b, Slice y, float c, Slice z, Slice out, int length) {
        for (int i = 0; i < length; i++) {
            out.data()[out.at() + i] =
                    fma(z.data()[z.at() + i], c, fma(y.data()[y.at() + i], b, x.data()[x.at() + i] * a));
        }
    }

    @Override
    public void toPlanes(Tiles in, int channels, Slice planes, int planeStride) {
        Slice[] rows = in.rows();
        float[] h = halfway;
        for (int tile = 0; tile < in.count(); tile++) {
            for (int c = 0; c < channels; c++) {
                for (int j = 0; j < TILE; j++) {
                    int x = in.columns()[FeatureMap.BLOCK * (in.first() + tile) + j] + c;
                    input(
                            read(rows[0], x),
                            read(rows[1], x),
                            read(rows[2], x),
                            read(rows[3], x),
                            read(rows[4], x),
                            read(rows[5], x),
                            h,
                            j,
                            TILE);
                }
                for (int i = 0; i < TILE * TILE; i += TILE) {
                    int at = planes.at() + i * planeStride + tile * channels + c;
                    input(h[i], h[i + 1], h[i + 2], h[i + 3], h[i + 4], h[i + 5], planes.data(), at, planeStride);
                }
            }
        }
    }

    private static float read(Slice row, int x) {
        return row.data()[Math.max(row.at() + x, Memory.ZEROS)];
    }

    private static void input(
            float d0, float d1, float d2, float d3, float d4, float d5, float[] out, int at, int step) {
        float p = fma(d2, -4, d4);
        float q = fma(d1, -4, d3);
        float r = d4 - d2;
        float s = d3 - d1;
        out[at] = fma(d0 - d2, 4, r);
        out[at + step] = p + q;
        out[at + 2 * step] = p - q;
        out[at + 3 * step] = fma(s, 2, r);
        out[at + 4 * step] = fma(s, -2, r);
        out[at + 5 * step] = fma(s, -4, d5 - d3);
    }

    @Override
    public void fromPlanes(Slice planes, int planeStride, int channels, Tiles out, Finish finish) {
        float[] bias = finish.bias();
        float[] gain = finish.gain();
        float[] h = halfway;
        float[] in = planes.data();
        int step = TILE * planeStride;
        for (int tile = 0; tile < out.count(); tile++) {
            int column = FeatureMap.BLOCK * (out.first() + tile);
            for (int c = 0; c < channels; c++) {
                for (int j = 0; j < TILE; j++) {
                    int from = planes.at() + j * planeStride + tile * channels + c;
                    float p = in[from + step] + in[from + 2 * step];
                    float q = in[from + step] - in[from + 2 * step];
                    float r = in[from + 3 * step] + in[from + 4 * step];
                    float s = in[from + 3 * step] - in[from + 4 * step];
                    h[j] = in[from] + p + r;
                    h[j + TILE] = fma(s, 2, q);
                    h[j + 2 * TILE] = fma(r, 4, p);
                    h[j + 3 * TILE] = fma(s, 8, q) + in[from + 5 * step];
                }
                for (int i = 0; i < FeatureMap.BLOCK; i++) {
                    int from = i * TILE;
                    float p = h[from + 1] + h[from + 2] + bias[c];
                    float q = h[from + 1] - h[from + 2] + bias[c];
                    float r = h[from + 3] + h[from + 4];
                    float s = h[from + 3] - h[from + 4];
                    Slice row = out.rows()[i];
                    write(row, out.columns()[column] + c, (h[from] + p + r) * gain[c], finish.rectify());
                    write(row, out.columns()[column + 1] + c, fma(s, 2, q) * gain[c], finish.rectify());
                    write(row, out.columns()[column + 2] + c, fma(r, 4, p) * gain[c], finish.rectify());
                    write(row, out.columns()[column + 3] + c, (fma(s, 8, q) + h[from + 5]) * gain[c], finish.rectify());
                }
            }
        }
    }

    private static void write(Slice row, int x, float value, float rectify) {
        row.data()[Math.max(row.at() + x, Memory.TRASH)] = fma(Math.abs(value), rectify, value);
    }

    @Override
    public void gate(Slice x, Slice trunk, Slice gate, int length) {
        for (int i = 0; i < length; i++) {
            float t = Math.max(Math.min(gate.data()[gate.at() + i] * Exp2.MINUS_LOG2_E, Exp2.LIMIT), -Exp2.LIMIT);
            float rounded = t + Exp2.ROUNDER;
            float f = t - (rounded - Exp2.ROUNDER);
            float series = fma(fma(fma(f, Exp2.C6, Exp2.C5), f, Exp2.C4), f, Exp2.C3);
            series = fma(fma(fma(series, f, Exp2.C2), f, Exp2.C1), f, 1);
            float power = Float.intBitsToFloat(Float.floatToRawIntBits(rounded) << 23);
            x.data()[x.at() + i] += trunk.data()[trunk.at() + i] / fma(series, power, 1);
        }
    }
}
