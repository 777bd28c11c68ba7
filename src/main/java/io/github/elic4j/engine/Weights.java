package io.github.elic4j.engine;

import io.github.elic4j.model.Layer.Conv;
import io.github.elic4j.model.Layer.Kind;

/** A convolution with its stored weights, on the way to being packed. */
record Weights(Conv conv, float[] values) {
    /** A convolution with steps is one at stride 1 between the phases of its input and those of its output. */
    static int inStep(Conv conv) {
        return conv.kind() == Kind.CHECKERBOARD ? 2 : conv.kind() == Kind.PLAIN ? conv.stride() : 1;
    }

    static int outStep(Conv conv) {
        return conv.kind() == Kind.CHECKERBOARD ? 2 : conv.kind() == Kind.TRANSPOSED ? conv.stride() : 1;
    }

    /** The tap from input {@code inStep (r + offset) + inPhase} to output {@code outStep r + outPhase}, or -1. */
    static int tap(Conv conv, int inPhase, int outPhase, int offset) {
        int distance = Math.max(inStep(conv), outStep(conv)) * offset + inPhase - outPhase;
        int tap = conv.kernel() / 2 + (conv.kind() == Kind.TRANSPOSED ? -distance : distance);
        return tap < conv.kernel() ? Math.max(tap, -1) : -1;
    }

    /** One tap's weights for {@code count} input channels from {@code first} on. */
    Matrix.Source source(int row, int column, int first, int count) {
        int taps = conv.kernel() * conv.kernel();
        boolean transposed = conv.kind() == Kind.TRANSPOSED;
        int inputStep = transposed ? conv.out() * taps : taps;
        int outputStep = transposed ? taps : conv.in() * taps;
        return new Matrix.Source(
                values, row * conv.kernel() + column + first * inputStep, inputStep, outputStep, count, conv.out());
    }

    /**
     * The stride-1 convolution that does the same when the picture has each 2x2 pixels in the channels of one position.
     * Three channels would waste most of a vector; twelve do not.
     */
    static Conv folded(Conv conv) {
        boolean up = conv.kind() == Kind.TRANSPOSED;
        int kernel = 2 * ((conv.kernel() / 2 + 1) / 2) + 1;
        return new Conv(conv.name(), Kind.PLAIN, conv.in() * (up ? 1 : 4), conv.out() * (up ? 4 : 1), kernel, 1, false);
    }

    Weights folded() {
        Conv folded = folded(conv);
        int side = folded.kernel();
        float[] result = new float[folded.out() * folded.in() * side * side];
        for (int i = 0; i < result.length; i++) {
            int in = i / (side * side) % folded.in();
            int out = i / (side * side) / folded.in();
            int inPhase = in / conv.in();
            int outPhase = out / conv.out();
            int row = tap(conv, inPhase / 2, outPhase / 2, i / side % side - side / 2);
            int column = tap(conv, inPhase % 2, outPhase % 2, i % side - side / 2);
            if (row >= 0 && column >= 0) {
                Matrix.Source source = source(row, column, in % conv.in(), 1);
                result[i] = values[source.offset() + out % conv.out() * source.outputStep()];
            }
        }
        return new Weights(folded, result);
    }
}
