package io.github.elic4j.internal.runtime;

import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The threads behind a call's {@link Workers}. Member 0 is the caller. The others are hired from an executor as steps need them, take
 * whatever work there is, and leave when there has been none for a moment.
 */
final class Crew {
    /** Steps last a fraction of a millisecond, less than waking a thread can take, so a waiting thread stays awake. */
    private static final long PATIENCE_NANOS = 2_000_000;

    private static final long SPIN_NANOS = 20_000;
    private static final int CORES = Runtime.getRuntime().availableProcessors();

    final Executor executor;
    private final int size;
    private final boolean sharesCores;
    private final AtomicIntegerArray hired;

    /** The call's own first, and then the latest of each leader of errands. Waiting must not allocate: a full heap would end it early. */
    final AtomicReferenceArray<@Nullable Workers> teams;

    private volatile int teamCount = 1;
    volatile @Nullable Job errands;
    private volatile boolean closed;

    Crew(Executor executor, int size, boolean sharesCores) {
        this.executor = executor;
        this.size = size;
        this.teams = new AtomicReferenceArray<>(1 + size);
        this.sharesCores = sharesCores;
        this.hired = new AtomicIntegerArray(size);
    }

    /** Calls that run side by side divide the cores. A helper without a core would keep its whole call waiting at every step. */
    private int usefulMembers() {
        int calls = sharesCores ? MemoryBudget.QUEUE.running() : 1;
        return calls <= 1 ? size : Math.min(size, Math.ceilDiv(CORES, calls));
    }

    /** Lets members take up errands, up to this many at once. */
    void offer(Job leaders, int atOnce) {
        teamCount = 1 + atOnce;
        errands = leaders;
        hire(size);
    }

    /** Hires enough for this many tasks at once. While errands run, the members on them are not to be counted on. */
    void hire(int tasks) {
        Thread employer = Thread.currentThread();
        for (int next = 1, end = Math.min(usefulMembers(), errands == null ? tasks : size); next < end; next++) {
            int member = next;
            if (hired.get(member) == 0 && hired.compareAndSet(member, 0, 1)) {
                try {
                    executor.execute(() -> serve(member, employer));
                } catch (RuntimeException | OutOfMemoryError refused) {
                    // The others do its share. Leaving now would free memory that they are still writing.
                    hired.set(member, 0);
                }
            }
        }
    }

    private void serve(int member, Thread employer) {
        // An executor may run this on the hiring thread, which has no use for waiting on itself.
        long since = System.nanoTime();
        while (!closed && Thread.currentThread() != employer && member < usefulMembers()) {
            Job waiting = errands;
            // An errand is long, so it should begin as early as it can.
            if ((waiting != null && waiting.runOne(member)) || runOneTask(member)) {
                since = System.nanoTime();
            } else if (!waitBriefly(since)) {
                break;
            }
        }
        hired.set(member, 0);
    }

    private boolean runOneTask(int member) {
        for (int i = 0; i < teamCount; i++) {
            Workers team = teams.get(i);
            if (team != null && team.runOneTask(member)) {
                return true;
            }
        }
        return false;
    }

    /** Does what is left of a job as its worker 0, and then other teams' tasks until those who began the rest have finished it. */
    void finish(Job job, int member) {
        for (long since = System.nanoTime(); !job.isFinished(); ) {
            if (job.runOne(0) || (!job.isFinished() && runOneTask(member))) {
                since = System.nanoTime();
            } else if (!waitBriefly(since)) {
                LockSupport.parkNanos(SPIN_NANOS);
            }
        }
    }

    /** It takes on nothing else while it waits, since its scratch is still in use. */
    static void finishPieces(Job pieces, int worker) {
        while (pieces.runOne(worker)) {
            // Until all have begun.
        }
        for (long since = System.nanoTime(); !pieces.isFinished(); ) {
            if (!waitBriefly(since)) {
                LockSupport.parkNanos(SPIN_NANOS);
            }
        }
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

    void close() {
        closed = true;
    }
}
