package io.github.elic4j.files;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.ElicModel;
import io.github.elic4j.engine.Workers;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;

/**
 * Shares a codec's threads among many pictures. Each thread stands for an equal share of the heap: small pictures run
 * one to a thread, and a picture that needs several shares gets their threads too. So the cores stay busy and memory
 * stays bounded whatever the mix. Internal.
 */
public final class CoreShare {
    /** The file, its raster, a turned or converted copy, and the result. */
    private static final long BYTES_PER_PIXEL = 20;

    /** The engine's working memory. An encoder that checks its result runs analysis and synthesis at once. */
    private static final long BYTES_PER_JOB = 160L << 20;

    /** The collector needs the rest. */
    private static final double USABLE_HEAP = 0.85;

    /** Packed, and as stored.  */
    private static final long BYTES_PER_WEIGHT = 10;

    /** Work on one picture. */
    public interface Job {
        /** The picture's area; called on a worker thread, before {@link #run}. */
        long pixels();

        void run(int threads) throws IOException;
    }

    private CoreShare() {}

    /** Starts the jobs in order and returns when all are done. The first exception stops those not yet started. */
    public static void run(ElicCodec codec, List<? extends Job> jobs) throws IOException {
        run(codec, Set.of(codec.model()), jobs);
    }

    /** For jobs that keep several models in memory. */
    public static void run(ElicCodec codec, Set<ElicModel> models, List<? extends Job> jobs) throws IOException {
        int threads = codec.threads();
        long weights = models.stream()
                .flatMap(model -> model.network().tensors().values().stream())
                .mapToLong(tensor -> tensor.size())
                .sum();
        double share =
                Math.max(1, (USABLE_HEAP * Runtime.getRuntime().maxMemory() - BYTES_PER_WEIGHT * weights) / threads);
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
