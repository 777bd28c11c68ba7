package io.github.elic4j.internal.evaluation;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.ElicModel;
import io.github.elic4j.internal.batch.CoreShare;
import io.github.elic4j.internal.runtime.Failures;
import io.github.elic4j.rate.Coder;
import io.github.elic4j.rate.NamedPicture;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/** Runs an evaluation with one job for each picture and coder, so that even one picture keeps every core busy. */
final class EvaluationRun {
    private final List<Series> series;
    private final List<Coder> coders;
    private final DoubleConsumer progress;
    private int done;

    EvaluationRun(List<Series> series, DoubleConsumer progress) {
        this.series = List.copyOf(series);
        this.coders = series.stream().flatMap(one -> one.coders().stream()).toList();
        this.progress = progress;
    }

    Evaluation run(List<NamedPicture> pictures, ElicCodec resources) throws IOException {
        List<Subject> subjects = pictures.stream().map(Subject::new).toList();
        List<CoreShare.Job> jobs = new ArrayList<>();
        for (Subject subject : subjects) {
            for (int coder = 0; coder < coders.size(); coder++) {
                jobs.add(job(subject, coder, subjects.size() * coders.size()));
            }
        }
        Set<ElicModel> models = new HashSet<>();
        for (Coder coder : coders) {
            if (coder instanceof ElicCoder elic) {
                models.add(elic.codec().model());
            }
        }
        CoreShare.run(resources, models, jobs);

        List<Evaluation.Result> results = new ArrayList<>();
        List<String> failures = new ArrayList<>();
        for (Subject subject : subjects) {
            if (subject.failure == null) {
                results.add(subject.result());
            } else {
                failures.add(subject.picture.name() + ": " + subject.failure);
            }
        }
        return new Evaluation(series, List.copyOf(results), List.copyOf(failures));
    }

    private CoreShare.Job job(Subject subject, int coder, int total) {
        return new CoreShare.Job() {
            @Override
            public long pixels() {
                return subject.pixels();
            }

            @Override
            public void run(int threads) throws IOException {
                subject.measure(coder, threads);
                step(total);
            }
        };
    }

    private synchronized void step(int total) {
        progress.accept((double) ++done / total);
    }

    /** A picture, held in memory from its first job to its last. */
    private final class Subject {
        final NamedPicture picture;
        volatile @Nullable String failure;

        private final Measurement[] measurements = new Measurement[coders.size()];
        private final Lock reading = new ReentrantLock();
        private @Nullable BufferedImage image;
        private long pixels = -1;
        private int width;
        private int height;
        private int started;

        Subject(NamedPicture picture) {
            this.picture = picture;
        }

        synchronized long pixels() {
            if (pixels < 0) {
                pixels = picture.pixels();
            }
            return pixels;
        }

        void measure(int coder, int threads) throws InterruptedIOException {
            try {
                BufferedImage taken = take();
                if (taken != null) {
                    measurements[coder] = Measurement.of(coders.get(coder).withThreads(threads), taken);
                }
            } catch (InterruptedIOException e) {
                throw e;
            } catch (IOException e) {
                failure = Failures.describe(e);
            }
        }

        /** Null once the picture has failed. */
        private @Nullable BufferedImage take() throws IOException {
            // Reading waits for memory, and must not hold up those who only ask for the size.
            reading.lock();
            try {
                return takeLocked();
            } finally {
                reading.unlock();
            }
        }

        private @Nullable BufferedImage takeLocked() throws IOException {
            BufferedImage taken = image;
            if (started++ == 0) {
                taken = PlainPicture.of(picture.image());
                width = taken.getWidth();
                height = taken.getHeight();
            }
            image = started < coders.size() ? taken : null;
            return failure == null ? taken : null;
        }

        Evaluation.Result result() {
            List<List<Measurement>> bySeries = new ArrayList<>();
            int first = 0;
            for (Series one : series) {
                bySeries.add(List.of(Arrays.copyOfRange(
                        measurements, first, first + one.coders().size())));
                first += one.coders().size();
            }
            return new Evaluation.Result(picture, width, height, List.copyOf(bySeries));
        }
    }
}
