package io.github.elic4j.cli;

import io.github.elic4j.ElicException;
import io.github.elic4j.train.Trainer;
import io.github.elic4j.train.Trainer.Score;
import java.util.ArrayList;
import java.util.List;

/** Shows a training run on standard error. */
final class TrainingDisplay implements Trainer.Listener, AutoCloseable {
    /** One step's few crops say little. */
    private static final int STEPS_AVERAGED = 100;

    private final List<Score> recent = new ArrayList<>();
    private final FractionBar bar;
    private int steps;

    TrainingDisplay() throws ElicException {
        bar = new FractionBar("train");
    }

    @Override
    public void started(String device, int stepsDone, int allSteps) {
        steps = allSteps;
        bar.note("training from step " + stepsDone + " to " + steps + " with " + device);
    }

    @Override
    public void stepped(Trainer.Progress progress) {
        if (recent.size() == STEPS_AVERAGED) {
            recent.remove(0);
        }
        recent.add(progress.score());
        bar.set((double) progress.step() / steps, Score.mean(recent).toString());
    }

    @Override
    public void validated(int step, Score score) {
        bar.note("step " + step + ", real files of held-aside pictures: " + score);
    }

    @Override
    public void warned(String message) {
        bar.note(message);
    }

    @Override
    public void close() {
        bar.close();
    }
}
