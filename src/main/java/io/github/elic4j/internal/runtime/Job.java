package io.github.elic4j.internal.runtime;

import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One step: numbered tasks that any threads take, and what has become of them. */
final class Job {
    private final int count;
    private final Workers.Task task;
    private final BooleanSupplier stopped;
    private final int shares;
    private final AtomicIntegerArray begun;
    private final AtomicInteger unfinished;
    /** For each worker, the pieces that its present task has offered to others. */
    private final AtomicReferenceArray<@Nullable Job> pieces;

    private volatile boolean handedOut;
    private volatile @Nullable Throwable failure;

    /** @param shares the runs that the tasks are cut into; a worker begins with its own */
    Job(int count, int shares, Workers.Task task, BooleanSupplier stopped) {
        this.shares = shares;
        this.begun = new AtomicIntegerArray(shares);
        this.pieces = new AtomicReferenceArray<>(shares);
        this.count = count;
        this.task = task;
        this.stopped = stopped;
        this.unfinished = new AtomicInteger(count);
    }

    /** Whether {@link #runOne} may find something. */
    boolean isOpen() {
        return !handedOut || openPieces(0) != null;
    }

    /** Only a job with a share for each worker has room for that. */
    void offer(int worker, Job own) {
        pieces.set(worker, own);
    }

    /** Each worker looks at its neighbours first, so that helpers spread out. */
    private @Nullable Job openPieces(int worker) {
        for (int i = 0; i < shares; i++) {
            Job offered = pieces.get((worker + i) % shares);
            if (offered != null && !offered.handedOut) {
                return offered;
            }
        }
        return null;
    }

    boolean isFinished() {
        return unfinished.get() == 0;
    }

    boolean hasFailed() {
        return failure != null;
    }

    /** Runs one task, or else one piece of another worker's, and returns whether there was one. */
    boolean runOne(int worker) {
        for (int i = 0; i < shares && !handedOut; i++) {
            int share = (worker + i) % shares;
            int first = (int) ((long) count * share / shares);
            int size = (int) ((long) count * (share + 1) / shares) - first;
            int index = begun.get(share) < size ? begun.getAndIncrement(share) : size;
            if (index < size) {
                run(first + index, worker);
                return true;
            }
        }
        if (!handedOut) {
            handedOut = true;
        }
        Job offered = openPieces(worker);
        return offered != null && offered.runOne(worker);
    }

    private void run(int index, int worker) {
        try {
            if (failure == null && stopped.getAsBoolean()) {
                throw new CancellationException("interrupted");
            }
            if (failure == null) {
                task.run(index, worker);
            }
        } catch (Throwable e) {
            // Kotlin and Scala throw checked exceptions undeclared. Letting one pass would skip the wait for the other
            // threads.
            failure = e;
        } finally {
            unfinished.decrementAndGet();
        }
    }

    /** Throws even a checked exception as it is, which is what the listener that threw it expects. */
    @SuppressWarnings("unchecked")
    <T extends Throwable> void rethrow() throws T {
        Throwable thrown = failure;
        if (thrown != null) {
            throw (T) thrown;
        }
    }
}
