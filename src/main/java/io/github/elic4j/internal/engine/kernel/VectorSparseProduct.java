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
    private final Matrix matrix;
    private final int aStride;
    private final int cStride;
    private final long[] present = new long[ROWS_AT_ONCE];

    private VectorSparseProduct(Slice a, int aStride, Matrix b, Slice c, int cStride) {
        this.aStride = aStride;
        this.cStride = cStride;
        this.matrix = b;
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
        VectorSparseProduct product = new VectorSparseProduct(a, aStride, b, c, cStride);
        float[] start = addend == null ? null : addend.data();
        int startAt = addend == null ? 0 : addend.at();
        for (int row = 0; row < rows; row += ROWS_AT_ONCE) {
            int count = Math.min(ROWS_AT_ONCE, rows - row);
            int aAt = a.at() + row * aStride;
            int cAt = c.at() + row * cStride;
            // Arrays and indices, not one of several slices: C2 of JDK 25.0.3 can lose an object that is chosen so.
            product.add(count, 0, aAt, start, startAt + row * cStride, cAt);
            for (int input = INPUTS_AT_ONCE; input < b.inputs(); input += INPUTS_AT_ONCE) {
                product.add(count, input, aAt + input, c.data(), cAt, cAt);
            }
            if (finish != null) {
                VectorProduct.finish(c.plus(row * cStride), cStride, count, 0, b.outputs(), finish);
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

    /** Adds the next few inputs, from {@code input} on, to the sums of some rows. */
    private void add(int rows, int input, int aAt, float @Nullable [] start, int startAt, int cAt) {
        for (int row = 0; row < rows; row++) {
            present[row] = present(aAt + row * aStride, Math.min(INPUTS_AT_ONCE, matrix.inputs() - input));
        }
        for (int column = 0, width; column < matrix.outputs(); column += width) {
            width = widthAtOnce(matrix.outputs() - column);
            int bAt = matrix.values().at() + column * matrix.inputs() + input * width;
            for (int row = 0, at = column; row < rows; row++, at += cStride) {
                if (width == 12 * LANES) {
                    twelveVectors(present[row], aAt + row * aStride, bAt, start, startAt + at, cAt + at);
                } else {
                    eightVectors(present[row], aAt + row * aStride, bAt, start, startAt + at, cAt + at);
                }
            }
        }
    }

    private void twelveVectors(long inputs, int aAt, int bAt, float @Nullable [] start, int startAt, int cAt) {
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
        for (long left = inputs; left != 0; left &= left - 1) {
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

    private void eightVectors(long inputs, int aAt, int bAt, float @Nullable [] start, int startAt, int cAt) {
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
        for (long left = inputs; left != 0; left &= left - 1) {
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
