package io.github.elic4j.internal.training;

import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Runs work on a thread of its own. An interrupt would close the channel that a checkpoint is being written to. */
public final class Uninterrupted {
    private Uninterrupted() {}

    /** Waits for the work to end. An interrupt runs {@code askToStop}, and is set again on return. */
    public static <T> T call(Callable<T> work, Runnable askToStop) throws IOException {
        FutureTask<T> task = new FutureTask<>(work);
        new Thread(task, "elic4j-train").start();
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return task.get();
                } catch (InterruptedException e) {
                    interrupted = true;
                    askToStop.run();
                }
            }
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RuntimeException unchecked) {
                throw unchecked;
            }
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
