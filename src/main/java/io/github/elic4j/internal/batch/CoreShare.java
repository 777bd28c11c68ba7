package io.github.elic4j.internal.batch;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.ElicModel;
import io.github.elic4j.internal.model.BuiltIn;
import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.picture.CodingModel;
import io.github.elic4j.internal.runtime.MemoryBudget;
import io.github.elic4j.internal.runtime.Workers;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;

/**
 * Runs work on many pictures at once, without leaving cores idle while pictures wait for memory.
 *
 * <p>The memory budget is divided equally among the codec's threads, and a picture must hold enough threads to own the memory that it needs. With
 * eight threads, a small picture takes one, so eight run side by side. A picture that needs half of it takes four, and since
 * it then has them anyway, it is coded on all four.
 */
public final class CoreShare {
    /** The file, its raster, a turned or converted copy, and the result. */
    private static final long BYTES_PER_PIXEL = 20;

    /** The engine's working memory. An encoder that checks its result runs analysis and synthesis at once. */
    private static final long BYTES_PER_JOB = 160L << 20;

    /** A model's weights are held twice: as its file has them, and laid out for the kernels. */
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
                .flatMap(model -> weightsOf(CodingModel.of(model)).tensors().values().stream())
                .mapToLong(tensor -> tensor.size())
                .sum();
        // What one thread stands for, once the models have their room.
        double share = Math.max(1, (double) (MemoryBudget.bytes() - BYTES_PER_WEIGHT * weights) / threads);
        // With fewer pictures than threads, each gets more than its memory asks for.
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

    /** The built-in overlay adds next to nothing to its base, and is not worth loading to count. */
    private static Network weightsOf(CodingModel model) {
        return model.builtIn() == null ? model.network() : BuiltIn.COMPACT.network();
    }
}
