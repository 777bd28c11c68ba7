package io.github.elic4j.internal.runtime;

import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/** Passes on how far a call has come. Any thread may report; the listener hears only the caller's, and only rises. */
public final class ProgressMeter {
    private static final double MIN_ADVANCE = 0.005;

    private final @Nullable DoubleConsumer listener;
    private final Thread caller = Thread.currentThread();
    private double reported = -1;

    public ProgressMeter(@Nullable DoubleConsumer listener) {
        this.listener = listener;
    }

    public void report(double fraction) {
        if (listener != null
                && Thread.currentThread() == caller
                && fraction >= Math.min(reported + MIN_ADVANCE, 1)
                && reported < 1) {
            reported = fraction;
            listener.accept(fraction);
        }
    }

    /** For a step that takes this stretch of the whole. */
    public ProgressMeter part(double from, double to) {
        return listener == null ? this : new ProgressMeter(fraction -> report(from + fraction * (to - from)));
    }
}
