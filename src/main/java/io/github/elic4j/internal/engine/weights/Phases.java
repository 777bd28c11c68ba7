package io.github.elic4j.internal.engine.weights;

import io.github.elic4j.internal.model.Layer.Conv;
import io.github.elic4j.internal.model.Layer.Kind;

/**
 * Turns a convolution with a stride into several without one, which is the only kind that Winograd's method knows.
 *
 * <p>Along one axis, the even positions of a map are its phase 0 and the odd ones its phase 1. A convolution that halves the
 * resolution reads both phases of its input, each with its own half of the taps. One that doubles it writes both phases of its
 * output. A checkerboard does both. Between one input phase and one output phase, each is an ordinary convolution at stride 1.
 */
public final class Phases {
    private Phases() {}

    /** How many phases the input has along one axis, which is also the distance between two positions of a phase. */
    public static int inStep(Conv conv) {
        return conv.kind() == Kind.CHECKERBOARD ? 2 : conv.kind() == Kind.PLAIN ? conv.stride() : 1;
    }

    /** The same for the output. */
    public static int outStep(Conv conv) {
        return conv.kind() == Kind.CHECKERBOARD ? 2 : conv.kind() == Kind.TRANSPOSED ? conv.stride() : 1;
    }

    /**
     * Which tap links position r + {@code offset} of an input phase to position r of an output phase.
     *
     * @return its index along one axis of the stored kernel, or -1 if the kernel does not reach that far
     */
    static int tap(Conv conv, int inPhase, int outPhase, int offset) {
        int distance = Math.max(inStep(conv), outStep(conv)) * offset + inPhase - outPhase;
        int tap = conv.kernel() / 2 + (conv.kind() == Kind.TRANSPOSED ? -distance : distance);
        return tap < conv.kernel() ? Math.max(tap, -1) : -1;
    }
}
