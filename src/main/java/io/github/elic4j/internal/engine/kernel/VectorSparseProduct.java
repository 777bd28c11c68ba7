package io.github.elic4j.internal.engine.kernel;

import static io.github.elic4j.internal.engine.kernel.VectorKernels.FLOATS;
import static io.github.elic4j.internal.engine.kernel.VectorKernels.LANES;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;
import org.jspecify.annotations.Nullable;

/**
 * A matrix product on the Vector API that passes over inputs of zero. After a ReLU those are more than half, and leaving them out changes no
 * bit. Each row has its own zeros, so it takes one row at a time, by eight or twelve vectors.
 */
final class VectorSparseProduct {
    /** Each weight is loaded for one multiplication only, so those in use must be in the first-level cache. */
    private static final int INPUTS_AT_ONCE = 48;

    private static final int ROWS_AT_ONCE = 32;

    private final float[] a;
    private final float[] b;
    private final float[] c;

    private VectorSparseProduct(Slice a, Matrix b, Slice c) {
        this.a = a.data();
        this.b = b.values().data();
        this.c = c.data();
    }

    /** Whether it is the quicker product for so many outputs. */
    static boolean suits(int outputs) {
        return LANES == 8 && outputs % (4 * LANES) == 0 && outputs >= 8 * LANES;
    }

    static int widthAtOnce(int remaining) {
        return remaining == 8 * LANES || remaining == 16 * LANES ? 8 * LANES : 12 * LANES;
    }

    /** As {@link Kernels#multiply}. */
    static void multiply(
            Slice a,
            int aStride,
            int rows,
            Matrix b,
            @Nullable Slice addend,
            Slice c,
            int cStride,
            @Nullable Finish finish) {
        VectorSparseProduct product = new VectorSparseProduct(a, b, c);
        long[] present = new long[ROWS_AT_ONCE];
        for (int row = 0; row < rows; row += ROWS_AT_ONCE) {
            int count = Math.min(ROWS_AT_ONCE, rows - row);
            Slice sums = c.plus(row * cStride);
            for (int input = 0; input < b.inputs(); input += INPUTS_AT_ONCE) {
                int aAt = a.at() + row * aStride + input;
                for (int i = 0; i < count; i++) {
                    present[i] = product.present(aAt + i * aStride, Math.min(INPUTS_AT_ONCE, b.inputs() - input));
                }
                Slice start = input > 0 ? sums : addend == null ? null : addend.plus(row * cStride);
                product.add(present, count, aAt, aStride, b, input, start, sums.at(), cStride);
            }
            if (finish != null) {
                VectorProduct.finish(sums, cStride, count, 0, b.outputs(), finish);
            }
        }
    }

    /** A bit for each of these inputs that is not zero. */
    private long present(int at, int count) {
        long bits = 0;
        for (int i = 0; i < count; i += LANES) {
            bits |= fromArray(FLOATS, a, at + i).compare(VectorOperators.NE, 0f).toLong() << i;
        }
        return bits & -1L >>> Long.SIZE - count;
    }

    private void add(
            long[] present,
            int rows,
            int aAt,
            int aStride,
            Matrix weights,
            int input,
            @Nullable Slice start,
            int cAt,
            int cStride) {
        float[] from = start == null ? null : start.data();
        int fromAt = start == null ? 0 : start.at();
        for (int column = 0, width; column < weights.outputs(); column += width) {
            width = widthAtOnce(weights.outputs() - column);
            int bAt = weights.values().at() + column * weights.inputs() + input * width;
            for (int row = 0, at = column; row < rows; row++, at += cStride) {
                if (width == 12 * LANES) {
                    twelveVectors(present[row], aAt + row * aStride, bAt, from, fromAt + at, cAt + at);
                } else {
                    eightVectors(present[row], aAt + row * aStride, bAt, from, fromAt + at, cAt + at);
                }
            }
        }
    }

    private void twelveVectors(long present, int aAt, int bAt, float @Nullable [] start, int startAt, int cAt) {
        FloatVector zero = broadcast(FLOATS, 0f);
        FloatVector c0 = zero;
        FloatVector c1 = zero;
        FloatVector c2 = zero;
        FloatVector c3 = zero;
        FloatVector c4 = zero;
        FloatVector c5 = zero;
        FloatVector c6 = zero;
        FloatVector c7 = zero;
        FloatVector c8 = zero;
        FloatVector c9 = zero;
        FloatVector c10 = zero;
        FloatVector c11 = zero;
        if (start != null) {
            c0 = fromArray(FLOATS, start, startAt);
            c1 = fromArray(FLOATS, start, startAt + LANES);
            c2 = fromArray(FLOATS, start, startAt + 2 * LANES);
            c3 = fromArray(FLOATS, start, startAt + 3 * LANES);
            c4 = fromArray(FLOATS, start, startAt + 4 * LANES);
            c5 = fromArray(FLOATS, start, startAt + 5 * LANES);
            c6 = fromArray(FLOATS, start, startAt + 6 * LANES);
            c7 = fromArray(FLOATS, start, startAt + 7 * LANES);
            c8 = fromArray(FLOATS, start, startAt + 8 * LANES);
            c9 = fromArray(FLOATS, start, startAt + 9 * LANES);
            c10 = fromArray(FLOATS, start, startAt + 10 * LANES);
            c11 = fromArray(FLOATS, start, startAt + 11 * LANES);
        }
        for (long left = present; left != 0; left &= left - 1) {
            int k = Long.numberOfTrailingZeros(left);
            int weights = bAt + k * 12 * LANES;
            FloatVector x = broadcast(FLOATS, a[aAt + k]);
            c0 = x.fma(fromArray(FLOATS, b, weights), c0);
            c1 = x.fma(fromArray(FLOATS, b, weights + LANES), c1);
            c2 = x.fma(fromArray(FLOATS, b, weights + 2 * LANES), c2);
            c3 = x.fma(fromArray(FLOATS, b, weights + 3 * LANES), c3);
            c4 = x.fma(fromArray(FLOATS, b, weights + 4 * LANES), c4);
            c5 = x.fma(fromArray(FLOATS, b, weights + 5 * LANES), c5);
            c6 = x.fma(fromArray(FLOATS, b, weights + 6 * LANES), c6);
            c7 = x.fma(fromArray(FLOATS, b, weights + 7 * LANES), c7);
            c8 = x.fma(fromArray(FLOATS, b, weights + 8 * LANES), c8);
            c9 = x.fma(fromArray(FLOATS, b, weights + 9 * LANES), c9);
            c10 = x.fma(fromArray(FLOATS, b, weights + 10 * LANES), c10);
            c11 = x.fma(fromArray(FLOATS, b, weights + 11 * LANES), c11);
        }
        c0.intoArray(c, cAt);
        c1.intoArray(c, cAt + LANES);
        c2.intoArray(c, cAt + 2 * LANES);
        c3.intoArray(c, cAt + 3 * LANES);
        c4.intoArray(c, cAt + 4 * LANES);
        c5.intoArray(c, cAt + 5 * LANES);
        c6.intoArray(c, cAt + 6 * LANES);
        c7.intoArray(c, cAt + 7 * LANES);
        c8.intoArray(c, cAt + 8 * LANES);
        c9.intoArray(c, cAt + 9 * LANES);
        c10.intoArray(c, cAt + 10 * LANES);
        c11.intoArray(c, cAt + 11 * LANES);
    }

    private void eightVectors(long present, int aAt, int bAt, float @Nullable [] start, int startAt, int cAt) {
        FloatVector zero = broadcast(FLOATS, 0f);
        FloatVector c0 = zero;
        FloatVector c1 = zero;
        FloatVector c2 = zero;
        FloatVector c3 = zero;
        FloatVector c4 = zero;
        FloatVector c5 = zero;
        FloatVector c6 = zero;
        FloatVector c7 = zero;
        if (start != null) {
            c0 = fromArray(FLOATS, start, startAt);
            c1 = fromArray(FLOATS, start, startAt + LANES);
            c2 = fromArray(FLOATS, start, startAt + 2 * LANES);
            c3 = fromArray(FLOATS, start, startAt + 3 * LANES);
            c4 = fromArray(FLOATS, start, startAt + 4 * LANES);
            c5 = fromArray(FLOATS, start, startAt + 5 * LANES);
            c6 = fromArray(FLOATS, start, startAt + 6 * LANES);
            c7 = fromArray(FLOATS, start, startAt + 7 * LANES);
        }
        for (long left = present; left != 0; left &= left - 1) {
            int k = Long.numberOfTrailingZeros(left);
            int weights = bAt + k * 8 * LANES;
            FloatVector x = broadcast(FLOATS, a[aAt + k]);
            c0 = x.fma(fromArray(FLOATS, b, weights), c0);
            c1 = x.fma(fromArray(FLOATS, b, weights + LANES), c1);
            c2 = x.fma(fromArray(FLOATS, b, weights + 2 * LANES), c2);
            c3 = x.fma(fromArray(FLOATS, b, weights + 3 * LANES), c3);
            c4 = x.fma(fromArray(FLOATS, b, weights + 4 * LANES), c4);
            c5 = x.fma(fromArray(FLOATS, b, weights + 5 * LANES), c5);
            c6 = x.fma(fromArray(FLOATS, b, weights + 6 * LANES), c6);
            c7 = x.fma(fromArray(FLOATS, b, weights + 7 * LANES), c7);
        }
        c0.intoArray(c, cAt);
        c1.intoArray(c, cAt + LANES);
        c2.intoArray(c, cAt + 2 * LANES);
        c3.intoArray(c, cAt + 3 * LANES);
        c4.intoArray(c, cAt + 4 * LANES);
        c5.intoArray(c, cAt + 5 * LANES);
        c6.intoArray(c, cAt + 6 * LANES);
        c7.intoArray(c, cAt + 7 * LANES);
    }
}
