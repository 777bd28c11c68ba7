package io.github.elic4j.cli;

import io.github.elic4j.train.Trainer;
import io.github.elic4j.train.Trainer.Score;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** Shows a training run on standard error. */
final class TrainingDisplay implements Trainer.Listener, AutoCloseable {
    /** One step's few crops say little. */
    private static final int STEPS_AVERAGED = 100;

    private final List<Score> recent = new ArrayList<>();
    private volatile @Nullable ProgressBar bar;

    @Override
    public void started(String device, int stepsDone, int steps) {
        Messages.note("training with " + device);
        bar = new ProgressBarBuilder()
                .setInitialMax(steps)
                .startsFrom(stepsDone, Duration.ZERO)
                .setStyle(ProgressBarStyle.ASCII)
                .setConsumer(new DelegatingProgressBarConsumer(System.err::println, 110))
                .setUpdateIntervalMillis(30000)
                .build();
    }

    @Override
    public void stepped(Trainer.Progress progress) {
        if (recent.size() == STEPS_AVERAGED) {
            recent.remove(0);
        }
        recent.add(progress.score());
        if (bar != null) {
            bar.stepTo(progress.step()).setExtraMessage(Score.mean(recent).toString());
        }
    }

    @Override
    public void validated(int step, Score score) {
        Messages.note("step " + step + ", real files of held-aside pictures: " + score);
    }

    @Override
    public void warned(String message) {
        Messages.note(message);
    }

    @Override
    public void close() {
        if (bar != null) {
            bar.close();
        }
    }
}
