package io.github.elic4j.bench;

import io.github.elic4j.internal.runtime.Errands;
import io.github.elic4j.internal.runtime.Spread;
import io.github.elic4j.internal.runtime.Tracer;
import io.github.elic4j.internal.runtime.Workers;
import java.util.ArrayList;
import java.util.List;

/** Records a call's tasks, with their times and what each waits for. It starts no helper, so the caller runs them one by one. */
final class Trace implements Tracer {
    /** What one thread leads: the call, or an errand. Each op waits for the one before. */
    record Strand(List<Op> ops) {}

    interface Op {}

    record Serial(long nanos) implements Op {}

    /** Its tasks run on up to this many threads. */
    record Step(List<Long> nanos, int threads) implements Op {}

    /** Lets errands begin, and goes on. */
    record Fork(List<Strand> errands, int atOnce) implements Op {}

    /** Waits for them. */
    record Join() implements Op {}

    private final Strand call = new Strand(new ArrayList<>());
    private Strand current = call;
    private long last = System.nanoTime();

    private void endSerial() {
        long now = System.nanoTime();
        current.ops().add(new Serial(now - last));
        last = now;
    }

    Strand finish() {
        endSerial();
        return call;
    }

    @Override
    public void execute(Runnable helper) {}

    @Override
    public Workers.Task step(Workers.Task task, int threads) {
        endSerial();
        Step step = new Step(new ArrayList<>(), threads);
        current.ops().add(step);
        return (index, worker) -> {
            task.run(index, worker);
            long now = System.nanoTime();
            step.nanos().add(now - last);
            last = now;
        };
    }

    @Override
    public Errands.Errand errands(Errands.Errand errand, Spread spread) {
        if (spread.atOnce() == 0) {
            return errand;
        }
        endSerial();
        Fork fork = new Fork(new ArrayList<>(), spread.atOnce());
        call.ops().add(fork);
        return (index, workers) -> {
            endSerial();
            if (fork.errands().isEmpty()) {
                call.ops().add(new Join());
            }
            current = new Strand(new ArrayList<>());
            fork.errands().add(current);
            errand.run(index, workers);
            endSerial();
            current = call;
        };
    }
}
