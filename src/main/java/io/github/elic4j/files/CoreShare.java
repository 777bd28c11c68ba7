package io.github.elic4j.files;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.engine.Workers;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;

/**
 * Shares a codec's threads among many pictures. Each thread stands for an equal share of the heap: small pictures run
 * one to a thread, and a picture that needs several shares gets their threads too. So the cores stay busy and memory
 * stays bounded whatever the mix. Internal.
 */
public final class CoreShare {
    /** The file, its raster, a turned or converted copy, and the result. */
    private static final long BYTES_PER_PIXEL = 16;

    private static final long BYTES_PER_JOB = 64L << 20;

    /** Packed weights take four bytes each, and the stored ones up to four more. */
    private static final long BYTES_PER_WEIGHT = 8;

    /** Work on one picture. */
    public interface Job {
        /** The picture's area; called on a worker thread, before {@link #run}. */
        long pixels();

        void run(int threads) throws IOException;
    }

    private CoreShare() {}

    /** Starts the jobs in order and returns when all are done. The first exception stops those not yet started. */
    public static void run(ElicCodec codec, List<? extends Job> jobs) throws IOException {
        int threads = codec.threads();
        long weights = codec.model().network().tensors().values().stream()
                .mapToLong(tensor -> tensor.size())
                .sum();
        long share = Math.max(1, (Runtime.getRuntime().maxMemory() - BYTES_PER_WEIGHT * weights) / threads);
        int fewest = Math.max(1, threads / Math.max(1, jobs.size()));
        Semaphore free = new Semaphore(threads, true);
        try (Workers workers = new Workers(codec.executor(), threads)) {
            workers.forEach(jobs.size(), (index, worker) -> {
                Job job = jobs.get(index);
                double shares = Math.ceil((BYTES_PER_JOB + (double) BYTES_PER_PIXEL * job.pixels()) / share);
                run(job, free, Math.max(fewest, (int) Math.min(threads, shares)));
            });
        } catch (UncheckedIOException e) {
            throw e.getCause();
        } catch (CancellationException e) {
            throw new InterruptedIOException("interrupted");
        }
    }

    private static void run(Job job, Semaphore free, int threads) {
        try {
            free.acquire(threads);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
        try {
            job.run(threads);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            free.release(threads);
        }
    }
}
