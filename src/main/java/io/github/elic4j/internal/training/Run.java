package io.github.elic4j.internal.training;

import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.runtime.AtomicFile;
import io.github.elic4j.internal.runtime.OptionalDependency;
import io.github.elic4j.internal.training.data.Batch;
import io.github.elic4j.internal.training.data.Batches;
import io.github.elic4j.internal.training.data.PictureFolder;
import io.github.elic4j.train.Trainer;
import io.github.elic4j.train.Trainer.Progress;
import io.github.elic4j.train.Trainer.Score;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** The loop over steps: when to update, report, save and stop. */
public final class Run {
    static final int MAX_NON_FINITE_IN_A_ROW = 10;
    private static final int MIN_STEPS_PER_ROW = 10;
    private static final int LOG_ROWS = 200;

    private final Checkpoint start;
    private final Recipe recipe;
    private final RunFiles files;
    private final Validation validation;
    private final Trainer.Listener listener;
    private final int threads;
    private final TrainingLog log;
    private final List<Score> sinceLastRow = new ArrayList<>();

    public Run(Checkpoint start, RunFiles files, Validation validation, Trainer.Listener listener, int threads) {
        this.start = start;
        this.recipe = start.recipe();
        this.files = files;
        this.validation = validation;
        this.listener = listener;
        this.threads = threads;
        this.log = new TrainingLog(start.log());
    }

    /**
     * Weights are saved only just after they gave a finite loss and finite gradients, so every checkpoint is good. That
     * costs one evaluation more than there are steps.
     */
    public Trainer.Result train(PictureFolder pictures, int saveEvery, BooleanSupplier stopRequested)
            throws IOException {
        try (Batches batches = new Batches(pictures, recipe.cropping(), start.network(), threads);
                Learner learner = new Learner(start)) {
            int saved = start.step();
            int nonFinite = 0;
            for (int step = start.step(); ; step++) {
                Batch batch = batches.at(step);
                Objective.Result result = learner.evaluate(batch, step);
                if (!result.isFinite()) {
                    skip(step, ++nonFinite, saved);
                    continue;
                }
                nonFinite = 0;
                boolean finished = step >= recipe.steps();
                boolean last = finished || stopRequested.getAsBoolean();
                if (last || step / saveEvery > saved / saveEvery) {
                    saved = Math.min(step, Math.max(recipe.steps(), start.step()));
                    save(learner.checkpoint(saved, log.toTensor()), finished || !last);
                } else if (step == 0) {
                    validate(0, start.network());
                }
                if (last) {
                    return new Trainer.Result(saved, finished, files.checkpoint());
                }
                learner.update(batch, result, step);
                report(step, result);
            }
        }
    }

    private void skip(int step, int inARow, int saved) throws IOException {
        if (inARow == MAX_NON_FINITE_IN_A_ROW) {
            throw new IOException("training stopped after " + inARow + " steps in a row that were not finite; "
                    + (saved > 0
                            ? "the last good state, at step " + saved + ", is in " + files.checkpoint()
                            : "try a lower learning rate"));
        }
        listener.warned("step " + (step + 1) + " was skipped: its loss or gradient is not finite");
    }

    private void report(int step, Objective.Result result) throws IOException {
        int done = step + 1;
        Score score = new Score(
                result.scores().loss(),
                result.scores().bitsPerPixel(),
                result.scores().psnr());
        sinceLastRow.add(score);
        if (done % Math.max(MIN_STEPS_PER_ROW, recipe.steps() / LOG_ROWS) == 0 || done == recipe.steps()) {
            log.add(new Progress(done, recipe.loopAt(step), Score.mean(sinceLastRow)), recipe.learningRateAt(step));
            sinceLastRow.clear();
            log.writeCsv(files.log());
        }
        listener.stepped(new Progress(done, recipe.loopAt(step), score));
    }

    /** The checkpoint goes first: whatever fails afterwards, nothing is lost. */
    private void save(Checkpoint checkpoint, boolean validate) throws IOException {
        checkpoint.write(files.checkpoint());
        Network model = Networks.finished(checkpoint.network(), recipe);
        AtomicFile.write(files.model(), true, model.toSafetensors()::write);
        if (validate) {
            validate(checkpoint.step(), model);
        }
        log.writeCsv(files.log());
        try {
            OptionalDependency.require("org.knowm.xchart.XYChart", "the chart", "org.knowm.xchart:xchart");
            log.writeChart(files.chart());
        } catch (IOException | RuntimeException | LinkageError | InternalError e) {
            // Servers often lack fonts, which is no reason to end days of training.
            listener.warned("cannot draw " + files.chart() + ": " + e);
        }
    }

    private void validate(int step, Network network) throws IOException {
        if (!validation.isEmpty()) {
            Score score = validation.measure(network, recipe.loss(), threads);
            log.addValidation(step, score);
            listener.validated(step, score);
        }
    }
}
