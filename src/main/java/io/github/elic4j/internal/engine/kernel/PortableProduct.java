package io.github.elic4j.internal.engine.kernel;

import static io.github.elic4j.internal.engine.kernel.Fma.fma;
import static io.github.elic4j.internal.engine.kernel.Split.ceilDiv;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A matrix product in loops that C2 vectorises. They run along rows or along outputs, whichever is cheaper. */
final class PortableProduct {
    /** Three sums take three terms at a time. On JDK 17 most larger shapes, and some smaller, are not vectorised. */
    private static final int SHAPE = 3;

    /** The terms at hand at a time, few enough for the first-level cache. */
    private static final int TERMS = 24;

    private static final int MAX_SUMS = 384;
    private static final int COLUMNS_AT_ONCE = 4;
    private static final int ROWS_AT_ONCE = 64;

    // Rough costs in cycles.
    private static final int LOOP_START = 130;
    private static final float MOVE = 1.2f;

    private final Lines lines;

    PortableProduct(Lines lines) {
        this.lines = lines;
    }

    void multiply(
            Slice a,
            int aStride,
            int rows,
            Matrix b,
            @Nullable Slice addend,
            Slice c,
            int cStride,
            @Nullable Finish finish) {
        float loops = (float) b.inputs() / (SHAPE * SHAPE) * LOOP_START;
        float moves = MOVE * rows * (b.inputs() + b.outputs() * (addend == null ? 1 : 2));
        boolean alongRows = loops * b.outputs() * ceilDiv(rows, Lines.LENGTH) + moves
                < loops * rows * ceilDiv(b.outputs(), Lines.LENGTH);
        int rowStep = alongRows ? Split.of(rows, Lines.LENGTH, 1).largest() : MAX_SUMS;
        int outputStep = alongRows ? MAX_SUMS : Lines.LENGTH;
        for (int row = 0; row < rows; row += rowStep) {
            for (int output = 0; output < b.outputs(); output += outputStep) {
                int height = Math.min(rowStep, rows - row);
                int width = Math.min(outputStep, b.outputs() - output);
                Grid left = new Grid(a.plus(row * aStride), aStride, alongRows);
                Grid right = new Grid(b.values().plus(output), b.outputs(), alongRows);
                Grid start = addend == null ? null : new Grid(addend.plus(row * cStride + output), cStride, alongRows);
                int sums = alongRows ? width : height;
                int length = alongRows ? height : width;
                float[][] all = lines.atLeast(TERMS + sums + SHAPE);
                sum(all, start, alongRows ? right : left, alongRows ? left : right, sums, b.inputs(), length);
                for (int i = 0; finish != null && i < sums; i++) {
                    finish(all, TERMS + i, length, finish, alongRows ? output + i : output, alongRows);
                }
                new Grid(c.plus(row * cStride + output), cStride, alongRows).store(all, TERMS, sums, length);
            }
        }
    }

    /** Lines 0 to TERMS hold terms, and the sums follow them. */
    private void sum(float[][] all, @Nullable Grid start, Grid weights, Grid terms, int sums, int inputs, int length) {
        for (int i = start == null ? 0 : sums; i < sums + SHAPE - 1; i++) {
            Arrays.fill(all[TERMS + i], 0, length, 0);
        }
        if (start != null) {
            start.load(0, all, TERMS, sums, length);
        }
        for (int first = 0; first < inputs; first += TERMS) {
            int count = Math.min(TERMS, inputs - first);
            terms.load(first, all, 0, count, length);
            for (int term = count; term % SHAPE != 0; term++) {
                Arrays.fill(all[term], 0, length, 0);
            }
            for (int sum = 0; sum < sums; sum += SHAPE) {
                for (int term = 0; term < count; term += SHAPE) {
                    addTerms(all, sum, term, length, weights, first + term, sums - 1, inputs - 1);
                }
            }
        }
    }

    /**
     * Past the last sum or input it repeats that one's weights, on spare sums and terms of zero. Keep this method over
     * 325 bytes of code: JDK 17 inlines a shorter one, and then no longer vectorises it.
     */
    private static void addTerms(
            float[][] all, int sum, int term, int length, Grid weights, int input, int lastSum, int lastInput) {
        float[] s0 = all[TERMS + sum];
        float[] s1 = all[TERMS + sum + 1];
        float[] s2 = all[TERMS + sum + 2];
        float[] t0 = all[term];
        float[] t1 = all[term + 1];
        float[] t2 = all[term + 2];
        float w00 = weights.get(sum, input);
        float w01 = weights.get(sum, Math.min(input + 1, lastInput));
        float w02 = weights.get(sum, Math.min(input + 2, lastInput));
        float w10 = weights.get(Math.min(sum + 1, lastSum), input);
        float w11 = weights.get(Math.min(sum + 1, lastSum), Math.min(input + 1, lastInput));
        float w12 = weights.get(Math.min(sum + 1, lastSum), Math.min(input + 2, lastInput));
        float w20 = weights.get(Math.min(sum + 2, lastSum), input);
        float w21 = weights.get(Math.min(sum + 2, lastSum), Math.min(input + 1, lastInput));
        float w22 = weights.get(Math.min(sum + 2, lastSum), Math.min(input + 2, lastInput));
        for (int i = 0; i < length; i++) {
            float x0 = t0[i];
            float x1 = t1[i];
            float x2 = t2[i];
            s0[i] = fma(x2, w02, fma(x1, w01, fma(x0, w00, s0[i])));
            s1[i] = fma(x2, w12, fma(x1, w11, fma(x0, w10, s1[i])));
            s2[i] = fma(x2, w22, fma(x1, w21, fma(x0, w20, s2[i])));
        }
    }

    /** The line is one output's, or it runs along the outputs from that one on. */
    private static void finish(float[][] all, int line, int length, Finish finish, int output, boolean oneOutput) {
        if (oneOutput) {
            Arrays.fill(all[0], 0, length, finish.bias()[output]);
            Arrays.fill(all[1], 0, length, finish.gain()[output]);
        } else if (line == TERMS) {
            System.arraycopy(finish.bias(), output, all[0], 0, length);
            System.arraycopy(finish.gain(), output, all[1], 0, length);
        }
        Lines.addScaled(all[line], all[0], 1, all[line], length);
        Lines.rectify(all[line], all[1], finish.rectify(), length);
    }

    /** A row-major matrix whose lines are its rows or, if {@code transposed}, its columns. */
    private record Grid(Slice origin, int stride, boolean transposed) {
        float get(int line, int index) {
            return origin.data()[origin.at() + (transposed ? index * stride + line : line * stride + index)];
        }

        void load(int firstLine, float[][] to, int firstTarget, int count, int length) {
            int whole = transposed ? count & -COLUMNS_AT_ONCE : 0;
            for (int row = 0; row < length && transposed; row += ROWS_AT_ONCE) {
                for (int line = 0; line < whole; line += COLUMNS_AT_ONCE) {
                    loadColumns(firstLine + line, to, firstTarget + line, row, Math.min(length, row + ROWS_AT_ONCE));
                }
            }
            for (int line = whole; line < count; line++) {
                if (transposed) {
                    for (int i = 0; i < length; i++) {
                        to[firstTarget + line][i] = get(firstLine + line, i);
                    }
                } else {
                    System.arraycopy(
                            origin.data(),
                            origin.at() + (firstLine + line) * stride,
                            to[firstTarget + line],
                            0,
                            length);
                }
            }
        }

        private void loadColumns(int column, float[][] to, int target, int firstRow, int endRow) {
            float[] data = origin.data();
            float[] t0 = to[target];
            float[] t1 = to[target + 1];
            float[] t2 = to[target + 2];
            float[] t3 = to[target + 3];
            for (int i = firstRow, at = origin.at() + firstRow * stride + column; i < endRow; i++, at += stride) {
                t0[i] = data[at];
                t1[i] = data[at + 1];
                t2[i] = data[at + 2];
                t3[i] = data[at + 3];
            }
        }

        /** Columns are padded outputs, so they come in fours. */
        void store(float[][] from, int firstSource, int count, int length) {
            for (int row = 0; row < length && transposed; row += ROWS_AT_ONCE) {
                for (int line = 0; line < count; line += COLUMNS_AT_ONCE) {
                    storeColumns(from, firstSource + line, line, row, Math.min(length, row + ROWS_AT_ONCE));
                }
            }
            for (int line = 0; line < count && !transposed; line++) {
                System.arraycopy(from[firstSource + line], 0, origin.data(), origin.at() + line * stride, length);
            }
        }

        private void storeColumns(float[][] from, int source, int column, int firstRow, int endRow) {
            float[] data = origin.data();
            float[] s0 = from[source];
            float[] s1 = from[source + 1];
            float[] s2 = from[source + 2];
            float[] s3 = from[source + 3];
            for (int i = firstRow, at = origin.at() + firstRow * stride + column; i < endRow; i++, at += stride) {
                data[at] = s0[i];
                data[at + 1] = s1[i];
                data[at + 2] = s2[i];
                data[at + 3] = s3[i];
            }
        }
    }
}
