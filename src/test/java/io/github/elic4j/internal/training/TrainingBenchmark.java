package io.github.elic4j.internal.training;

import io.github.elic4j.internal.model.BuiltIn;
import io.github.elic4j.internal.training.data.Batch;
import io.github.elic4j.internal.training.data.Batches;
import io.github.elic4j.internal.training.data.PictureFolder;
import io.github.elic4j.internal.training.graph.Backend;
import io.github.elic4j.train.Loop;
import io.github.elic4j.train.Loss;
import io.github.elic4j.train.Trainer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Pictures per second of whole steps on the bundled model, batch 4, 128x128. Arguments: THREADS [cuda]. */
public final class TrainingBenchmark {
    private static final int WARM_UP_STEPS = 15;
    private static final int TIMED_STEPS = 15;

    private TrainingBenchmark() {}

    public static void main(String[] args) throws IOException {
        int threads = Integer.parseInt(args[0]);
        System.out.println(Backend.start(args.length > 1, threads));
        PictureFolder photos = PictureFolder.list(Path.of("testdata/photos"), 1, new Trainer.Listener() {});
        // The first round also warms the JVM.
        for (Loop loop : List.of(Loop.OPEN, Loop.CLOSED, Loop.OPEN, Loop.CLOSED)) {
            Recipe recipe = Recipe.forFineTuning("", Loss.MSE, false)
                    .with(Map.of(
                            Recipe.BATCH, "4", Recipe.CROP, "128", Recipe.OPEN_SHARE, loop == Loop.OPEN ? "1" : "0"));
            double[] seconds = new double[TIMED_STEPS];
            try (Batches batches = new Batches(photos, recipe.cropping(), BuiltIn.COMPACT.network(), threads);
                    Learner learner = new Learner(Checkpoint.atStart(recipe, BuiltIn.COMPACT.network()))) {
                // One batch throughout, as the peer has.
                Batch batch = batches.at(0);
                for (int step = 0; step < WARM_UP_STEPS + TIMED_STEPS; step++) {
                    long start = System.nanoTime();

                    learner.update(batch, learner.evaluate(batch, step), step);
                    seconds[step % TIMED_STEPS] = (System.nanoTime() - start) / 1e9;
                }
            }
            Arrays.sort(seconds);
            System.out.printf(
                    Locale.ROOT, "ND4J, %s loop: %.2f pictures/s%n", loop, recipe.batch() / seconds[TIMED_STEPS / 2]);
        }
    }
}
