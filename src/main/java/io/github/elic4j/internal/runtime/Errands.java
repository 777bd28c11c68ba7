package io.github.elic4j.internal.runtime;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/**
 * Long pieces of work, such as tiles, that run beside each other and beside the caller's own steps. Each is led by one thread and has
 * {@link Workers} of its own for its steps. A thread that would wait at the end of one step takes a task of another, so none idles.
 */
public final class Errands implements AutoCloseable {
    /** One of them. */
    public interface Errand {
        void run(int index, Workers workers);
    }

    /**
     * How errands are spread over a call's threads.
     *
     * @param atOnce how many run at a time; with 0 they run one after another in {@link #finish}, on the caller's own workers
     * @param threads of each
     */
    public record Spread(int atOnce, int threads) {
        public static Spread inTurn(int threads) {
            return new Spread(0, threads);
        }

        /** For batches of {@code count} tiles, as far as the memory budget allows. */
        public static Spread of(int count, int threads) {
            int atOnce = Math.min(count, Math.min(MemoryBudget.tilesAtOnce(), Math.max(2, threads / 2)));
            if (threads == 1 || MemoryBudget.tilesAtOnce() < 2) {
                return inTurn(threads);
            }
            // More tasks than threads keep all busy. Among many errands the last one's wait counts for little, and
            // whole steps are cheaper.
            boolean many = atOnce == threads && count >= 4 * threads;
            return new Spread(atOnce, many ? 1 : Math.min(threads, Math.max(2, 2 * threads / atOnce)));
        }
    }

    private final Crew crew;
    private final Job leaders;
    private volatile boolean cancelled;

    /** Idle threads begin on them at once. A call has one batch at a time. */
    public Errands(Workers workers, Spread spread, int count, Errand given) {
        crew = workers.crew();
        Errand errand = crew.executor instanceof Tracer tracer ? tracer.errands(given, spread) : given;
        Thread caller = Thread.currentThread();
        BooleanSupplier stopped = () -> cancelled || caller.isInterrupted();
        AtomicInteger next = new AtomicInteger();
        leaders = new Job(
                Math.max(1, spread.atOnce()),
                1,
                (leader, member) -> {
                    for (int index = next.getAndIncrement();
                            index < count && !cancelled && !hasFailed();
                            index = next.getAndIncrement()) {
                        if (spread.atOnce() == 0) {
                            errand.run(index, workers);
                        } else {
                            try (Workers team = new Workers(crew, spread.threads(), member, stopped)) {
                                errand.run(index, team);
                            }
                        }
                    }
                },
                stopped);
        if (spread.atOnce() > 0) {
            crew.errands = leaders;
            crew.hire(count);
        }
    }

    private boolean hasFailed() {
        return leaders.hasFailed();
    }

    /** Runs them all and returns. */
    public static void run(Workers workers, Spread spread, int count, Errand errand) {
        new Errands(workers, spread, count, errand).finish();
    }

    /** Does those that nobody has begun, waits for the rest, and rethrows what one of them threw. */
    public void finish() {
        await();
        leaders.<RuntimeException>rethrow();
    }

    /** Stops those that are left. It returns only when none is using the call's memory. */
    @Override
    public void close() {
        cancelled = true;
        await();
    }

    private void await() {
        crew.finish(leaders, 0, 0);
        crew.errands = null;
    }
}
