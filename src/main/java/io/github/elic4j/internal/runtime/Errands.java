package io.github.elic4j.internal.runtime;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Long pieces of work, such as tiles, that run beside each other and beside the caller's own steps. Each is led by one thread and has
 * {@link Workers} of its own for its steps. A thread that would wait at the end of one step takes a task of another, so none idles.
 */
public final class Errands implements AutoCloseable {
    /** One of them. */
    public interface Errand {
        void run(int index, Workers workers);
    }

    private final Crew crew;
    private final Job leaders;
    private final Workers workers;
    private final Spread spread;
    private final int count;
    private final Errand errand;
    private final Thread caller = Thread.currentThread();
    private final AtomicInteger next = new AtomicInteger();
    private volatile boolean cancelled;

    private Errands(Workers workers, Spread spread, int count, Errand errand) {
        this.workers = workers;
        this.spread = spread;
        this.count = count;
        crew = workers.crew();
        this.errand = crew.executor instanceof Tracer tracer ? tracer.errands(errand, spread) : errand;
        leaders = new Job(Math.max(1, spread.atOnce()), 1, this::lead, this::isStopped);
    }

    /** Idle threads begin on them at once, and the caller goes on. A call has one batch at a time. */
    public static Errands begin(Workers workers, Spread spread, int count, Errand errand) {
        Errands errands = new Errands(workers, spread, count, errand);
        errands.offer();
        return errands;
    }

    /** Runs them all and returns. The caller leads the first, and so can tell a listener of progress. */
    public static void run(Workers workers, Spread spread, int count, Errand errand) {
        new Errands(workers, spread, count, errand).finish();
    }

    private void offer() {
        if (spread.atOnce() > 0 && crew.errands == null) {
            crew.offer(leaders, spread.atOnce());
        }
    }

    private void lead(int leader, int member) {
        for (int index = next.getAndIncrement();
                index < count && !cancelled && !leaders.hasFailed();
                index = next.getAndIncrement()) {
            offer();
            if (spread.atOnce() == 0) {
                errand.run(index, workers);
            } else {
                Workers team = new Workers(crew, spread.threads(), member, this::isStopped);
                crew.teams.set(1 + leader, team);
                errand.run(index, team);
            }
        }
    }

    private boolean isStopped() {
        return cancelled || caller.isInterrupted();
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
        crew.finish(leaders, 0);
        crew.errands = null;
    }
}
