package io.github.elic4j.internal.engine.weights;

import io.github.elic4j.internal.engine.kernel.Matrix;
import io.github.elic4j.internal.model.Layer.Conv;
import io.github.elic4j.internal.model.Layer.Kind;

/** A convolution with its weights in the order of the model's file, from which the kernels' own layouts are cut. */
record Weights(Conv conv, float[] values) {

    /** The tap at this row and column of the kernel, as a matrix from {@code count} input channels, {@code first} onwards, to all outputs. */
    Matrix.Source source(int row, int column, int first, int count) {
        int taps = conv.kernel() * conv.kernel();
        boolean transposed = conv.kind() == Kind.TRANSPOSED;
        int inputStep = transposed ? conv.out() * taps : taps;
        int outputStep = transposed ? taps : conv.in() * taps;
        return new Matrix.Source(
                values, row * conv.kernel() + column + first * inputStep, inputStep, outputStep, count, conv.out());
    }

    /**
     * The first or last layer, as it looks when the picture is folded: each 2x2 pixels become the twelve channels of one position.
     * Three channels would waste most of a vector, and twelve do not. Folding also takes the place of the layer's stride of 2.
     */
    static Conv folded(Conv conv) {
        boolean up = conv.kind() == Kind.TRANSPOSED;
        int kernel = 2 * ((conv.kernel() / 2 + 1) / 2) + 1;
        return new Conv(
                conv.name(),
                conv.role(),
                Kind.PLAIN,
                conv.in() * (up ? 1 : 4),
                conv.out() * (up ? 4 : 1),
                kernel,
                1,
                false);
    }

    /** The same weights, for {@link #folded(Conv)}. */
    Weights folded() {
        Conv folded = folded(conv);
        int side = folded.kernel();
        float[] result = new float[folded.out() * folded.in() * side * side];
        for (int i = 0; i < result.length; i++) {
            int in = i / (side * side) % folded.in();
            int out = i / (side * side) / folded.in();
            // Which of its four pixels a folded channel is: 2 x row + column. On the side that is not the picture it is
            // 0.
            int inPhase = in / conv.in();
            int outPhase = out / conv.out();
            int row = Phases.tap(conv, inPhase / 2, outPhase / 2, i / side % side - side / 2);
            int column = Phases.tap(conv, inPhase % 2, outPhase % 2, i % side - side / 2);
            if (row >= 0 && column >= 0) {
                Matrix.Source source = source(row, column, in % conv.in(), 1);
                result[i] = values[source.offset() + out % conv.out() * source.outputStep()];
            }
        }
        return new Weights(folded, result);
    }
}
