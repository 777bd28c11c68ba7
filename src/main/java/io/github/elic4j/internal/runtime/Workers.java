package io.github.elic4j.internal.runtime;

import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The threads of one call. The caller works too and waits only for tasks that have begun, so a busy or full executor
 * slows a call but cannot block it.
 */
public final class Workers implements AutoCloseable {
    /** A virtual thread keeps its carrier until it yields, and a call may last seconds. */
    private static final long YIELD_NANOS = 10_000_000;

    /** One of several pieces of work. */
    public interface Task {
        /** No two tasks run at once with the same {@code worker}, which is below {@link #threads()}. */
        void run(int index, int worker);
    }

    private final Crew crew;
    private final int threads;

    /** The member of the crew that calls {@link #forEach}. It is worker 0. */
    private final int leader;

    /** For an errand: which workers' numbers are in use, and when to give up. In the call's own team each member has its own number. */
    private final @Nullable AtomicIntegerArray seats;

    private final @Nullable BooleanSupplier stopped;
    private volatile @Nullable Job job;
    private long lastYield = System.nanoTime();

    public Workers(Executor executor, int threads) {
        this(executor, threads, false);
    }

    /** @param sharesCores whether to leave the other calls that are running their share */
    public Workers(Executor executor, int threads, boolean sharesCores) {
        this(new Crew(executor, MemoryBudget.threads(threads), sharesCores), MemoryBudget.threads(threads), 0, null);
        crew.teams.set(0, this);
    }

    /** @param stopped null for the call's own team */
    Workers(Crew crew, int threads, int leader, @Nullable BooleanSupplier stopped) {
        this.crew = crew;
        this.threads = threads;
        this.leader = leader;
        this.stopped = stopped;
        this.seats = stopped == null ? null : new AtomicIntegerArray(threads);
    }

    /** What one call of the API does with its threads. */
    public interface Work<T> {
        T with(Workers workers) throws IOException;
    }

    /** Runs a call of the API, with its {@link Claim}. */
    public static <T> T call(Executor executor, int threads, Work<T> work) throws IOException {
        return Claim.during(() -> {
            try (Workers workers = new Workers(executor, threads, true)) {
                return work.with(workers);
            }
        });
    }

    /** A pool of daemon threads, which end soon after their work. */
    public static Executor daemonExecutor() {
        return Daemons.POOL;
    }

    public int threads() {
        return threads;
    }

    /**
     * Runs tasks 0 to {@code count - 1}, starting them in that order, and rethrows what one of them threw. A task must
     * not call this method.
     *
     * @throws CancellationException if the calling thread is interrupted; its flag stays set
     */
    public void forEach(int count, Task task) {
        run(count, 1, task);
    }

    /**
     * Like {@link #forEach}, but each worker begins with its own run of the tasks. If steps split their data alike, it then
     * stays in one core's cache.
     */
    public void forEachInShares(int count, Task task) {
        run(count, threads, task);
    }

    /**
     * For a task of {@link #forEachInShares}, which passes its own {@code worker}: runs pieces of that task, and lets workers that have run
     * out of tasks take some. Cores are seldom equally fast, and without this the quicker ones would wait at the end of every step.
     */
    public void forEachPiece(int worker, int count, Task piece) {
        Job pieces = new Job(count, 1, piece, () -> false);
        Objects.requireNonNull(job).offer(worker, pieces);
        Crew.finishPieces(pieces, worker);
        pieces.<RuntimeException>rethrow();
    }

    private void run(int count, int shares, Task task) {
        if (System.nanoTime() - lastYield > YIELD_NANOS) {
            Thread.yield();
            lastYield = System.nanoTime();
        }
        Job current = new Job(
                count,
                shares,
                crew.executor instanceof Tracer tracer ? tracer.step(task, threads) : task,
                stopped == null ? Thread.currentThread()::isInterrupted : stopped);
        job = current;
        crew.hire(count);
        crew.finish(current, leader);
        job = null;
        current.<RuntimeException>rethrow();
    }

    /** Lets a member of the crew help with the present step. Returns whether there was something to do. */
    boolean runOneTask(int member) {
        Job current = job;
        if (current == null || !current.isOpen() || member == leader) {
            return false;
        } else if (seats == null) {
            return current.runOne(member);
        }
        for (int i = 0; i < threads - 1; i++) {
            int seat = 1 + (member + i) % (threads - 1);
            if (seats.get(seat) == 0 && seats.compareAndSet(seat, 0, 1)) {
                boolean worked = current.runOne(seat);
                seats.set(seat, 0);
                return worked;
            }
        }
        return false;
    }

    Crew crew() {
        return crew;
    }

    @Override
    public void close() {
        crew.close();
    }

    private static final class Daemons {
        /** An idle thread would keep an undeployed application's classes alive, and starting one is cheap beside a call. */
        private static final long IDLE_SECONDS = 2;

        static final Executor POOL = new ThreadPoolExecutor(
                0, Integer.MAX_VALUE, IDLE_SECONDS, TimeUnit.SECONDS, new SynchronousQueue<>(), task -> {
                    Thread thread = new Thread(task, "elic4j-worker");
                    thread.setDaemon(true);
                    return thread;
                });
    }
}
