package io.github.elic4j.internal.engine.kernel;

import static io.github.elic4j.internal.engine.kernel.VectorKernels.FLOATS;
import static io.github.elic4j.internal.engine.kernel.VectorKernels.LANES;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;

import jdk.incubator.vector.FloatVector;
import org.jspecify.annotations.Nullable;

/**
 * A matrix product on the Vector API, four rows by one to four vectors at a time in registers. Each shape is written
 * out in full, because a vector that crosses a call becomes an object on the heap. The shapes hold nothing but the sum:
 * with the finish inside, C2 gives up on the vectors. Each loop counts along the first row's inputs, and finds all else from there: any more
 * arithmetic on indices would be more instructions than a core can start beside its multiplications.
 */
final class VectorProduct {
    /** With the 16 registers of narrower machines, C2 spills the sums of any shape wider than two vectors. */
    private static final int MAX_VECTORS = LANES == 16 ? 4 : 2;

    /** Rows to finish at a time, few enough to be in the first-level cache still. */
    private static final int FINISHED_ROWS = 32;

    private final float[] a;
    private final float[] b;
    private final float[] c;
    private final float @Nullable [] start;
    private final int aStride;
    private final int cStride;
    private final int inputs;

    private VectorProduct(Slice a, int aStride, Matrix b, @Nullable Slice start, Slice c, int cStride) {
        this.a = a.data();
        this.b = b.values().data();
        this.c = c.data();
        this.start = start == null ? null : start.data();
        this.aStride = aStride;
        this.cStride = cStride;
        this.inputs = b.inputs();
    }

    /** The outputs to take next. Few vectors leave the multipliers idle, so this avoids a small remainder. */
    static int widthAtOnce(int remaining) {
        int vectors = remaining / LANES;
        boolean inThrees = MAX_VECTORS > 3 && (vectors == 5 || vectors == 6 || vectors == 9);
        return LANES * (inThrees ? 3 : Math.min(vectors, MAX_VECTORS));
    }

    /** As {@link Kernels#multiply}. Sums begin from {@code start}, or from 0. */
    static void multiply(
            Slice a,
            int aStride,
            int rows,
            Matrix b,
            @Nullable Slice start,
            Slice c,
            int cStride,
            @Nullable Finish finish) {
        VectorProduct product = new VectorProduct(a, aStride, b, start, c, cStride);
        for (int column = 0, width; column < b.outputs(); column += width) {
            width = widthAtOnce(b.outputs() - column);
            int bAt = b.values().at() + column * b.inputs();
            for (int row = 0; row < rows; row += FINISHED_ROWS) {
                int count = Math.min(FINISHED_ROWS, rows - row);
                int cAt = c.at() + row * cStride + column;
                int startAt = start == null ? 0 : start.at() + row * cStride + column;
                product.sum(count, width, a.at() + row * aStride, bAt, startAt, cAt);
                if (finish != null) {
                    finish(c.plus(row * cStride), cStride, count, column, column + width, finish);
                }
            }
        }
    }

    private void sum(int rows, int width, int aAt, int bAt, int startAt, int cAt) {
        for (int row = 0; row < rows; row += Kernels.ROWS) {
            if (width == 4 * LANES) {
                fourVectors(aAt + row * aStride, bAt, startAt + row * cStride, cAt + row * cStride);
            } else if (width == 3 * LANES) {
                threeVectors(aAt + row * aStride, bAt, startAt + row * cStride, cAt + row * cStride);
            } else if (width == 2 * LANES) {
                twoVectors(aAt + row * aStride, bAt, startAt + row * cStride, cAt + row * cStride);
            } else {
                oneVector(aAt + row * aStride, bAt, startAt + row * cStride, cAt + row * cStride);
            }
        }
    }

    /** Finishes some columns of the first rows of c. */
    static void finish(Slice c, int stride, int rows, int firstColumn, int endColumn, Finish finish) {
        for (int column = firstColumn; column < endColumn; column += LANES) {
            finishColumn(c.data(), c.at() + column, stride, rows, column, finish);
        }
    }

    private static void finishColumn(float[] c, int first, int stride, int rows, int column, Finish finish) {
        FloatVector bias = fromArray(FLOATS, finish.bias(), column);
        FloatVector gain = fromArray(FLOATS, finish.gain(), column);
        FloatVector rectify = broadcast(FLOATS, finish.rectify());
        for (int row = 0, at = first; row < rows; row++, at += stride) {
            FloatVector value = fromArray(FLOATS, c, at).add(bias).mul(gain);
            value.abs().fma(rectify, value).intoArray(c, at);
        }
    }

    private void fourVectors(int aAt, int bAt, int startAt, int cAt) {
        FloatVector zero = broadcast(FLOATS, 0f);
        FloatVector c00 = zero;
        FloatVector c01 = zero;
        FloatVector c02 = zero;
        FloatVector c03 = zero;
        FloatVector c10 = zero;
        FloatVector c11 = zero;
        FloatVector c12 = zero;
        FloatVector c13 = zero;
        FloatVector c20 = zero;
        FloatVector c21 = zero;
        FloatVector c22 = zero;
        FloatVector c23 = zero;
        FloatVector c30 = zero;
        FloatVector c31 = zero;
        FloatVector c32 = zero;
        FloatVector c33 = zero;
        if (start != null) {
            c00 = fromArray(FLOATS, start, startAt);
            c01 = fromArray(FLOATS, start, startAt + LANES);
            c02 = fromArray(FLOATS, start, startAt + 2 * LANES);
            c03 = fromArray(FLOATS, start, startAt + 3 * LANES);
            c10 = fromArray(FLOATS, start, startAt + cStride);
            c11 = fromArray(FLOATS, start, startAt + cStride + LANES);
            c12 = fromArray(FLOATS, start, startAt + cStride + 2 * LANES);
            c13 = fromArray(FLOATS, start, startAt + cStride + 3 * LANES);
            c20 = fromArray(FLOATS, start, startAt + 2 * cStride);
            c21 = fromArray(FLOATS, start, startAt + 2 * cStride + LANES);
            c22 = fromArray(FLOATS, start, startAt + 2 * cStride + 2 * LANES);
            c23 = fromArray(FLOATS, start, startAt + 2 * cStride + 3 * LANES);
            c30 = fromArray(FLOATS, start, startAt + 3 * cStride);
            c31 = fromArray(FLOATS, start, startAt + 3 * cStride + LANES);
            c32 = fromArray(FLOATS, start, startAt + 3 * cStride + 2 * LANES);
            c33 = fromArray(FLOATS, start, startAt + 3 * cStride + 3 * LANES);
        }
        int firstWeights = bAt - aAt * 4 * LANES;
        for (int k = aAt, end = aAt + inputs; k < end; k++) {
            int weights = firstWeights + k * 4 * LANES;
            FloatVector w0 = fromArray(FLOATS, b, weights);
            FloatVector w1 = fromArray(FLOATS, b, weights + LANES);
            FloatVector w2 = fromArray(FLOATS, b, weights + 2 * LANES);
            FloatVector w3 = fromArray(FLOATS, b, weights + 3 * LANES);
            FloatVector x = broadcast(FLOATS, a[k]);
            c00 = x.fma(w0, c00);
            c01 = x.fma(w1, c01);
            c02 = x.fma(w2, c02);
            c03 = x.fma(w3, c03);
            x = broadcast(FLOATS, a[k + aStride]);
            c10 = x.fma(w0, c10);
            c11 = x.fma(w1, c11);
            c12 = x.fma(w2, c12);
            c13 = x.fma(w3, c13);
            x = broadcast(FLOATS, a[k + 2 * aStride]);
            c20 = x.fma(w0, c20);
            c21 = x.fma(w1, c21);
            c22 = x.fma(w2, c22);
            c23 = x.fma(w3, c23);
            x = broadcast(FLOATS, a[k + 3 * aStride]);
            c30 = x.fma(w0, c30);
            c31 = x.fma(w1, c31);
            c32 = x.fma(w2, c32);
            c33 = x.fma(w3, c33);
        }
        c00.intoArray(c, cAt);
        c01.intoArray(c, cAt + LANES);
        c02.intoArray(c, cAt + 2 * LANES);
        c03.intoArray(c, cAt + 3 * LANES);
        c10.intoArray(c, cAt + cStride);
        c11.intoArray(c, cAt + cStride + LANES);
        c12.intoArray(c, cAt + cStride + 2 * LANES);
        c13.intoArray(c, cAt + cStride + 3 * LANES);
        c20.intoArray(c, cAt + 2 * cStride);
        c21.intoArray(c, cAt + 2 * cStride + LANES);
        c22.intoArray(c, cAt + 2 * cStride + 2 * LANES);
        c23.intoArray(c, cAt + 2 * cStride + 3 * LANES);
        c30.intoArray(c, cAt + 3 * cStride);
        c31.intoArray(c, cAt + 3 * cStride + LANES);
        c32.intoArray(c, cAt + 3 * cStride + 2 * LANES);
        c33.intoArray(c, cAt + 3 * cStride + 3 * LANES);
    }

    private void threeVectors(int aAt, int bAt, int startAt, int cAt) {
        FloatVector zero = broadcast(FLOATS, 0f);
        FloatVector c00 = zero;
        FloatVector c01 = zero;
        FloatVector c02 = zero;
        FloatVector c10 = zero;
        FloatVector c11 = zero;
        FloatVector c12 = zero;
        FloatVector c20 = zero;
        FloatVector c21 = zero;
        FloatVector c22 = zero;
        FloatVector c30 = zero;
        FloatVector c31 = zero;
        FloatVector c32 = zero;
        if (start != null) {
            c00 = fromArray(FLOATS, start, startAt);
            c01 = fromArray(FLOATS, start, startAt + LANES);
            c02 = fromArray(FLOATS, start, startAt + 2 * LANES);
            c10 = fromArray(FLOATS, start, startAt + cStride);
            c11 = fromArray(FLOATS, start, startAt + cStride + LANES);
            c12 = fromArray(FLOATS, start, startAt + cStride + 2 * LANES);
            c20 = fromArray(FLOATS, start, startAt + 2 * cStride);
            c21 = fromArray(FLOATS, start, startAt + 2 * cStride + LANES);
            c22 = fromArray(FLOATS, start, startAt + 2 * cStride + 2 * LANES);
            c30 = fromArray(FLOATS, start, startAt + 3 * cStride);
            c31 = fromArray(FLOATS, start, startAt + 3 * cStride + LANES);
            c32 = fromArray(FLOATS, start, startAt + 3 * cStride + 2 * LANES);
        }
        int firstWeights = bAt - aAt * 3 * LANES;
        for (int k = aAt, end = aAt + inputs; k < end; k++) {
            int weights = firstWeights + k * 3 * LANES;
            FloatVector w0 = fromArray(FLOATS, b, weights);
            FloatVector w1 = fromArray(FLOATS, b, weights + LANES);
            FloatVector w2 = fromArray(FLOATS, b, weights + 2 * LANES);
            FloatVector x = broadcast(FLOATS, a[k]);
            c00 = x.fma(w0, c00);
            c01 = x.fma(w1, c01);
            c02 = x.fma(w2, c02);
            x = broadcast(FLOATS, a[k + aStride]);
            c10 = x.fma(w0, c10);
            c11 = x.fma(w1, c11);
            c12 = x.fma(w2, c12);
            x = broadcast(FLOATS, a[k + 2 * aStride]);
            c20 = x.fma(w0, c20);
            c21 = x.fma(w1, c21);
            c22 = x.fma(w2, c22);
            x = broadcast(FLOATS, a[k + 3 * aStride]);
            c30 = x.fma(w0, c30);
            c31 = x.fma(w1, c31);
            c32 = x.fma(w2, c32);
        }
        c00.intoArray(c, cAt);
        c01.intoArray(c, cAt + LANES);
        c02.intoArray(c, cAt + 2 * LANES);
        c10.intoArray(c, cAt + cStride);
        c11.intoArray(c, cAt + cStride + LANES);
        c12.intoArray(c, cAt + cStride + 2 * LANES);
        c20.intoArray(c, cAt + 2 * cStride);
        c21.intoArray(c, cAt + 2 * cStride + LANES);
        c22.intoArray(c, cAt + 2 * cStride + 2 * LANES);
        c30.intoArray(c, cAt + 3 * cStride);
        c31.intoArray(c, cAt + 3 * cStride + LANES);
        c32.intoArray(c, cAt + 3 * cStride + 2 * LANES);
    }

    private void twoVectors(int aAt, int bAt, int startAt, int cAt) {
        FloatVector zero = broadcast(FLOATS, 0f);
        FloatVector c00 = zero;
        FloatVector c01 = zero;
        FloatVector c10 = zero;
        FloatVector c11 = zero;
        FloatVector c20 = zero;
        FloatVector c21 = zero;
        FloatVector c30 = zero;
        FloatVector c31 = zero;
        if (start != null) {
            c00 = fromArray(FLOATS, start, startAt);
            c01 = fromArray(FLOATS, start, startAt + LANES);
            c10 = fromArray(FLOATS, start, startAt + cStride);
            c11 = fromArray(FLOATS, start, startAt + cStride + LANES);
            c20 = fromArray(FLOATS, start, startAt + 2 * cStride);
            c21 = fromArray(FLOATS, start, startAt + 2 * cStride + LANES);
            c30 = fromArray(FLOATS, start, startAt + 3 * cStride);
            c31 = fromArray(FLOATS, start, startAt + 3 * cStride + LANES);
        }
        int firstWeights = bAt - aAt * 2 * LANES;
        for (int k = aAt, end = aAt + inputs; k < end; k++) {
            int weights = firstWeights + k * 2 * LANES;
            FloatVector w0 = fromArray(FLOATS, b, weights);
            FloatVector w1 = fromArray(FLOATS, b, weights + LANES);
            FloatVector x = broadcast(FLOATS, a[k]);
            c00 = x.fma(w0, c00);
            c01 = x.fma(w1, c01);
            x = broadcast(FLOATS, a[k + aStride]);
            c10 = x.fma(w0, c10);
            c11 = x.fma(w1, c11);
            x = broadcast(FLOATS, a[k + 2 * aStride]);
            c20 = x.fma(w0, c20);
            c21 = x.fma(w1, c21);
            x = broadcast(FLOATS, a[k + 3 * aStride]);
            c30 = x.fma(w0, c30);
            c31 = x.fma(w1, c31);
        }
        c00.intoArray(c, cAt);
        c01.intoArray(c, cAt + LANES);
        c10.intoArray(c, cAt + cStride);
        c11.intoArray(c, cAt + cStride + LANES);
        c20.intoArray(c, cAt + 2 * cStride);
        c21.intoArray(c, cAt + 2 * cStride + LANES);
        c30.intoArray(c, cAt + 3 * cStride);
        c31.intoArray(c, cAt + 3 * cStride + LANES);
    }

    private void oneVector(int aAt, int bAt, int startAt, int cAt) {
        FloatVector zero = broadcast(FLOATS, 0f);
        FloatVector c00 = zero;
        FloatVector c10 = zero;
        FloatVector c20 = zero;
        FloatVector c30 = zero;
        if (start != null) {
            c00 = fromArray(FLOATS, start, startAt);
            c10 = fromArray(FLOATS, start, startAt + cStride);
            c20 = fromArray(FLOATS, start, startAt + 2 * cStride);
            c30 = fromArray(FLOATS, start, startAt + 3 * cStride);
        }
        int firstWeights = bAt - aAt * LANES;
        for (int k = aAt, end = aAt + inputs; k < end; k++) {
            int weights = firstWeights + k * LANES;
            FloatVector w0 = fromArray(FLOATS, b, weights);
            FloatVector x = broadcast(FLOATS, a[k]);
            c00 = x.fma(w0, c00);
            x = broadcast(FLOATS, a[k + aStride]);
            c10 = x.fma(w0, c10);
            x = broadcast(FLOATS, a[k + 2 * aStride]);
            c20 = x.fma(w0, c20);
            x = broadcast(FLOATS, a[k + 3 * aStride]);
            c30 = x.fma(w0, c30);
        }
        c00.intoArray(c, cAt);
        c10.intoArray(c, cAt + cStride);
        c20.intoArray(c, cAt + 2 * cStride);
        c30.intoArray(c, cAt + 3 * cStride);
    }
}
