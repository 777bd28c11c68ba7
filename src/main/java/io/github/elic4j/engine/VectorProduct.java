package io.github.elic4j.engine;

import static io.github.elic4j.engine.VectorKernels.FLOATS;
import static io.github.elic4j.engine.VectorKernels.LANES;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;

import jdk.incubator.vector.FloatVector;
import org.jspecify.annotations.Nullable;

/**
 * A matrix product on the Vector API, four rows by one to three vectors at a time in registers. Each shape is written
 * out in full: a vector that crosses a call which C2 does not inline becomes an object on the heap.
 */
final class VectorProduct {
    private static final float[] NO_BIAS = new float[3 * LANES];

    private final float[] a;
    private final float[] b;
    private final float[] c;
    private final float @Nullable [] addend;
    private final float[] bias;
    private final float @Nullable [] gain;
    private final int biasMask;
    private final int aStride;
    private final int cStride;
    private final int inputs;
    private final boolean relu;

    private VectorProduct(Slice a, int aStride, Matrix b, @Nullable Slice addend, Slice c, int cStride, Finish finish) {
        this.a = a.data();
        this.b = b.values().data();
        this.c = c.data();
        this.addend = addend == null ? null : addend.data();
        this.bias = finish.bias() == null ? NO_BIAS : finish.bias();
        this.biasMask = finish.bias() == null ? 0 : -1;
        this.gain = finish.gain();
        this.aStride = aStride;
        this.cStride = cStride;
        this.inputs = b.inputs();
        this.relu = finish.relu();
    }

    static int panelWidth(int remaining) {
        return remaining == 4 * LANES ? 2 * LANES : Math.min(remaining, 3 * LANES);
    }

    static void multiply(
            Slice a, int aStride, int rows, Matrix b, @Nullable Slice addend, Slice c, int cStride, Finish finish) {
        VectorProduct product = new VectorProduct(a, aStride, b, addend, c, cStride, finish);
        int addendAt = addend == null ? 0 : addend.at();
        for (int column = 0, width; column < b.outputs(); column += width) {
            width = panelWidth(b.outputs() - column);
            int bAt = b.values().at() + column * b.inputs();
            for (int row = 0; row < rows; row += Kernels.ROWS) {
                int aAt = a.at() + row * aStride;
                int offset = row * cStride + column;
                if (width == 3 * LANES) {
                    product.threeVectors(aAt, bAt, addendAt + offset, c.at() + offset, column);
                } else if (width == 2 * LANES) {
                    product.twoVectors(aAt, bAt, addendAt + offset, c.at() + offset, column);
                } else {
                    product.oneVector(aAt, bAt, addendAt + offset, c.at() + offset, column);
                }
            }
        }
    }

    private void threeVectors(int aAt, int bAt, int addendAt, int cAt, int column) {
        float[] a = this.a;
        float[] b = this.b;
        FloatVector c00 = fromArray(FLOATS, bias, (column & biasMask));
        FloatVector c01 = fromArray(FLOATS, bias, (column & biasMask) + LANES);
        FloatVector c02 = fromArray(FLOATS, bias, (column & biasMask) + 2 * LANES);
        FloatVector c10 = c00;
        FloatVector c11 = c01;
        FloatVector c12 = c02;
        FloatVector c20 = c00;
        FloatVector c21 = c01;
        FloatVector c22 = c02;
        FloatVector c30 = c00;
        FloatVector c31 = c01;
        FloatVector c32 = c02;
        if (addend != null) {
            c00 = c00.add(fromArray(FLOATS, addend, addendAt));
            c01 = c01.add(fromArray(FLOATS, addend, addendAt + LANES));
            c02 = c02.add(fromArray(FLOATS, addend, addendAt + 2 * LANES));
            c10 = c10.add(fromArray(FLOATS, addend, addendAt + cStride));
            c11 = c11.add(fromArray(FLOATS, addend, addendAt + cStride + LANES));
            c12 = c12.add(fromArray(FLOATS, addend, addendAt + cStride + 2 * LANES));
            c20 = c20.add(fromArray(FLOATS, addend, addendAt + 2 * cStride));
            c21 = c21.add(fromArray(FLOATS, addend, addendAt + 2 * cStride + LANES));
            c22 = c22.add(fromArray(FLOATS, addend, addendAt + 2 * cStride + 2 * LANES));
            c30 = c30.add(fromArray(FLOATS, addend, addendAt + 3 * cStride));
            c31 = c31.add(fromArray(FLOATS, addend, addendAt + 3 * cStride + LANES));
            c32 = c32.add(fromArray(FLOATS, addend, addendAt + 3 * cStride + 2 * LANES));
        }
        int a1 = aAt + aStride;
        int a2 = a1 + aStride;
        int a3 = a2 + aStride;
        for (int k = 0, inputs = this.inputs; k < inputs; k++) {
            FloatVector w0 = fromArray(FLOATS, b, bAt + k * (3 * LANES));
            FloatVector w1 = fromArray(FLOATS, b, bAt + k * (3 * LANES) + LANES);
            FloatVector w2 = fromArray(FLOATS, b, bAt + k * (3 * LANES) + 2 * LANES);
            FloatVector x = broadcast(FLOATS, a[aAt + k]);
            c00 = x.fma(w0, c00);
            c01 = x.fma(w1, c01);
            c02 = x.fma(w2, c02);
            x = broadcast(FLOATS, a[a1 + k]);
            c10 = x.fma(w0, c10);
            c11 = x.fma(w1, c11);
            c12 = x.fma(w2, c12);
            x = broadcast(FLOATS, a[a2 + k]);
            c20 = x.fma(w0, c20);
            c21 = x.fma(w1, c21);
            c22 = x.fma(w2, c22);
            x = broadcast(FLOATS, a[a3 + k]);
            c30 = x.fma(w0, c30);
            c31 = x.fma(w1, c31);
            c32 = x.fma(w2, c32);
        }
        if (gain != null) {
            FloatVector g = fromArray(FLOATS, gain, column);
            c00 = c00.mul(g);
            c10 = c10.mul(g);
            c20 = c20.mul(g);
            c30 = c30.mul(g);
            g = fromArray(FLOATS, gain, column + LANES);
            c01 = c01.mul(g);
            c11 = c11.mul(g);
            c21 = c21.mul(g);
            c31 = c31.mul(g);
            g = fromArray(FLOATS, gain, column + 2 * LANES);
            c02 = c02.mul(g);
            c12 = c12.mul(g);
            c22 = c22.mul(g);
            c32 = c32.mul(g);
        }
        if (relu) {
            FloatVector half = broadcast(FLOATS, 0.5f);
            c00 = c00.add(c00.abs()).mul(half);
            c01 = c01.add(c01.abs()).mul(half);
            c02 = c02.add(c02.abs()).mul(half);
            c10 = c10.add(c10.abs()).mul(half);
            c11 = c11.add(c11.abs()).mul(half);
            c12 = c12.add(c12.abs()).mul(half);
            c20 = c20.add(c20.abs()).mul(half);
            c21 = c21.add(c21.abs()).mul(half);
            c22 = c22.add(c22.abs()).mul(half);
            c30 = c30.add(c30.abs()).mul(half);
            c31 = c31.add(c31.abs()).mul(half);
            c32 = c32.add(c32.abs()).mul(half);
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

    private void twoVectors(int aAt, int bAt, int addendAt, int cAt, int column) {
        float[] a = this.a;
        float[] b = this.b;
        FloatVector c00 = fromArray(FLOATS, bias, (column & biasMask));
        FloatVector c01 = fromArray(FLOATS, bias, (column & biasMask) + LANES);
        FloatVector c10 = c00;
        FloatVector c11 = c01;
        FloatVector c20 = c00;
        FloatVector c21 = c01;
        FloatVector c30 = c00;
        FloatVector c31 = c01;
        if (addend != null) {
            c00 = c00.add(fromArray(FLOATS, addend, addendAt));
            c01 = c01.add(fromArray(FLOATS, addend, addendAt + LANES));
            c10 = c10.add(fromArray(FLOATS, addend, addendAt + cStride));
            c11 = c11.add(fromArray(FLOATS, addend, addendAt + cStride + LANES));
            c20 = c20.add(fromArray(FLOATS, addend, addendAt + 2 * cStride));
            c21 = c21.add(fromArray(FLOATS, addend, addendAt + 2 * cStride + LANES));
            c30 = c30.add(fromArray(FLOATS, addend, addendAt + 3 * cStride));
            c31 = c31.add(fromArray(FLOATS, addend, addendAt + 3 * cStride + LANES));
        }
        int a1 = aAt + aStride;
        int a2 = a1 + aStride;
        int a3 = a2 + aStride;
        for (int k = 0, inputs = this.inputs; k < inputs; k++) {
            FloatVector w0 = fromArray(FLOATS, b, bAt + k * (2 * LANES));
            FloatVector w1 = fromArray(FLOATS, b, bAt + k * (2 * LANES) + LANES);
            FloatVector x = broadcast(FLOATS, a[aAt + k]);
            c00 = x.fma(w0, c00);
            c01 = x.fma(w1, c01);
            x = broadcast(FLOATS, a[a1 + k]);
            c10 = x.fma(w0, c10);
            c11 = x.fma(w1, c11);
            x = broadcast(FLOATS, a[a2 + k]);
            c20 = x.fma(w0, c20);
            c21 = x.fma(w1, c21);
            x = broadcast(FLOATS, a[a3 + k]);
            c30 = x.fma(w0, c30);
            c31 = x.fma(w1, c31);
        }
        if (gain != null) {
            FloatVector g = fromArray(FLOATS, gain, column);
            c00 = c00.mul(g);
            c10 = c10.mul(g);
            c20 = c20.mul(g);
            c30 = c30.mul(g);
            g = fromArray(FLOATS, gain, column + LANES);
            c01 = c01.mul(g);
            c11 = c11.mul(g);
            c21 = c21.mul(g);
            c31 = c31.mul(g);
        }
        if (relu) {
            FloatVector half = broadcast(FLOATS, 0.5f);
            c00 = c00.add(c00.abs()).mul(half);
            c01 = c01.add(c01.abs()).mul(half);
            c10 = c10.add(c10.abs()).mul(half);
            c11 = c11.add(c11.abs()).mul(half);
            c20 = c20.add(c20.abs()).mul(half);
            c21 = c21.add(c21.abs()).mul(half);
            c30 = c30.add(c30.abs()).mul(half);
            c31 = c31.add(c31.abs()).mul(half);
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

    private void oneVector(int aAt, int bAt, int addendAt, int cAt, int column) {
        float[] a = this.a;
        float[] b = this.b;
        FloatVector c00 = fromArray(FLOATS, bias, (column & biasMask));
        FloatVector c10 = c00;
        FloatVector c20 = c00;
        FloatVector c30 = c00;
        if (addend != null) {
            c00 = c00.add(fromArray(FLOATS, addend, addendAt));
            c10 = c10.add(fromArray(FLOATS, addend, addendAt + cStride));
            c20 = c20.add(fromArray(FLOATS, addend, addendAt + 2 * cStride));
            c30 = c30.add(fromArray(FLOATS, addend, addendAt + 3 * cStride));
        }
        int a1 = aAt + aStride;
        int a2 = a1 + aStride;
        int a3 = a2 + aStride;
        for (int k = 0, inputs = this.inputs; k < inputs; k++) {
            FloatVector w0 = fromArray(FLOATS, b, bAt + k * LANES);
            FloatVector x = broadcast(FLOATS, a[aAt + k]);
            c00 = x.fma(w0, c00);
            x = broadcast(FLOATS, a[a1 + k]);
            c10 = x.fma(w0, c10);
            x = broadcast(FLOATS, a[a2 + k]);
            c20 = x.fma(w0, c20);
            x = broadcast(FLOATS, a[a3 + k]);
            c30 = x.fma(w0, c30);
        }
        if (gain != null) {
            FloatVector g = fromArray(FLOATS, gain, column);
            c00 = c00.mul(g);
            c10 = c10.mul(g);
            c20 = c20.mul(g);
            c30 = c30.mul(g);
        }
        if (relu) {
            FloatVector half = broadcast(FLOATS, 0.5f);
            c00 = c00.add(c00.abs()).mul(half);
            c10 = c10.add(c10.abs()).mul(half);
            c20 = c20.add(c20.abs()).mul(half);
            c30 = c30.add(c30.abs()).mul(half);
        }
        c00.intoArray(c, cAt);
        c10.intoArray(c, cAt + cStride);
        c20.intoArray(c, cAt + 2 * cStride);
        c30.intoArray(c, cAt + 3 * cStride);
    }
}
