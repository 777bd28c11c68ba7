package io.github.elic4j.internal.runtime;

import java.util.concurrent.Executor;

/** An executor that also sees how a call's work is cut up. With it a benchmark replays a call for more cores than its machine has. */
public interface Tracer extends Executor {
    /** Hears of a step as it begins, and returns what to run for its tasks. */
    Workers.Task step(Workers.Task task, int threads);

    /** Hears of errands when they may begin, and returns what to run for them. */
    Errands.Errand errands(Errands.Errand errand, Spread spread);
}
