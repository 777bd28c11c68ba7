package io.github.elic4j.internal.runtime;

import java.io.IOException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The threads of one call. The caller works too and waits only for tasks that have begun, so a busy or full executor
 * slows a call but cannot block it.
 */
public final class Workers implements AutoCloseable {
    /** Steps last a fraction of a millisecond, less than waking a thread can take, so a waiting thread stays awake. */
    private static final long PATIENCE_NANOS = 2_000_000;

    private static final long SPIN_NANOS = 20_000;

    /** A virtual thread keeps its carrier until it yields, and a call may last seconds. */
    private static final long YIELD_NANOS = 10_000_000;

    private static final int CORES = Runtime.getRuntime().availableProcessors();

    /** One of several pieces of work. */
    public interface Task {
        /** No two tasks run at once with the same {@code worker}, which is below {@link #threads()}. */
        void run(int index, int worker);
    }

    private final Executor executor;
    private final int threads;
    private final AtomicIntegerArray hired;
    private volatile @Nullable Job job;
    private volatile boolean closed;
    private final boolean sharesCores;
    private long lastYield = System.nanoTime();

    public Workers(Executor executor, int threads) {
        this(executor, threads, false);
    }

    private Workers(Executor executor, int threads, boolean sharesCores) {
        this.executor = executor;
        this.threads = MemoryBudget.threads(threads);
        this.hired = new AtomicIntegerArray(this.threads);
        this.sharesCores = sharesCores;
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

    private void run(int count, int shares, Task task) {
        Thread caller = Thread.currentThread();
        if (System.nanoTime() - lastYield > YIELD_NANOS) {
            Thread.yield();
            lastYield = System.nanoTime();
        }
        Job current = new Job(count, shares, task, caller);
        job = current;
        for (int worker = 1; worker < Math.min(usefulThreads(), count); worker++) {
            hire(worker, caller);
        }
        current.work(0);
        long since = System.nanoTime();
        while (current.unfinished.get() > 0) {
            if (!waitBriefly(since)) {
                LockSupport.parkNanos(SPIN_NANOS);
            }
        }
        job = null;
        Throwable failure = current.failure;
        if (failure != null) {
            throw Workers.<RuntimeException>unchanged(failure);
        }
    }

    /** Calls that run side by side divide the cores. A helper without a core would keep its whole call waiting at every step. */
    private int usefulThreads() {
        int calls = sharesCores ? MemoryBudget.QUEUE.running() : 1;
        return calls <= 1 ? threads : Math.min(threads, (CORES + calls - 1) / calls);
    }

    /** Throws even a checked exception as it is, which is what the listener that threw it expects. */
    @SuppressWarnings("unchecked")
    private static <T extends Throwable> T unchanged(Throwable failure) throws T {
        throw (T) failure;
    }

    private void hire(int worker, Thread caller) {
        if (hired.compareAndSet(worker, 0, 1)) {
            try {
                executor.execute(() -> help(worker, caller));
            } catch (RuntimeException | OutOfMemoryError refused) {
                // The others do its share. Leaving now would free memory that they are still writing.
                hired.set(worker, 0);
            }
        }
    }

    private void help(int worker, Thread caller) {
        // An executor may run this on the calling thread, which has no use for waiting on itself.
        long since = System.nanoTime();
        while (!closed && Thread.currentThread() != caller && worker < usefulThreads()) {
            Job current = job;
            if (current != null && current.work(worker)) {
                since = System.nanoTime();
            } else if (!waitBriefly(since)) {
                break;
            }
        }
        hired.set(worker, 0);
    }

    private static boolean waitBriefly(long since) {
        long waited = System.nanoTime() - since;
        if (waited < SPIN_NANOS) {
            Thread.onSpinWait();
        } else {
            Thread.yield();
        }
        return waited < PATIENCE_NANOS;
    }

    @Override
    public void close() {
        closed = true;
    }

    private static final class Job {
        private final int count;
        private final Task task;
        private final Thread caller;
        private final int shares;
        private final AtomicIntegerArray begun;
        private final AtomicInteger unfinished;
        private volatile @Nullable Throwable failure;

        Job(int count, int shares, Task task, Thread caller) {
            this.shares = shares;
            this.begun = new AtomicIntegerArray(shares);
            this.count = count;
            this.task = task;
            this.caller = caller;
            this.unfinished = new AtomicInteger(count);
        }

        /** Returns whether there was anything left to do. */
        boolean work(int worker) {
            boolean worked = false;
            for (int i = 0; i < shares; i++) {
                int share = (worker + i) % shares;
                int first = (int) ((long) count * share / shares);
                int size = (int) ((long) count * (share + 1) / shares) - first;
                while (begun.get(share) < size) {
                    int index = begun.getAndIncrement(share);
                    if (index < size) {
                        run(first + index, worker);
                        worked = true;
                    }
                }
            }
            return worked;
        }

        private void run(int index, int worker) {
            try {
                if (caller.isInterrupted()) {
                    throw new CancellationException("interrupted");
                }
                if (failure == null) {
                    task.run(index, worker);
                }
            } catch (Throwable e) {
                // Kotlin and Scala throw checked exceptions undeclared. Letting one pass would skip the wait for the
                // other threads.
                failure = e;
            } finally {
                unfinished.decrementAndGet();
            }
        }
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
