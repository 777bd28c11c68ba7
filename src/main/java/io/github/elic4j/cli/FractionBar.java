package io.github.elic4j.cli;

import io.github.elic4j.ElicException;
import io.github.elic4j.internal.runtime.OptionalDependency;
import java.time.Duration;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** A progress bar on standard error: redrawn in place at a terminal, and a line now and then in a log. */
final class FractionBar implements AutoCloseable {
    private static final int STEPS = 1_000_000;
    private static final int COUNT_WIDTH = 2 * String.valueOf(STEPS).length() + 2;
    private static final int WIDTH = 79;

    private final boolean terminal = System.console() != null;
    private final String task;

    /** Made at the first step, so that a command that fails at once prints nothing but its error. */
    private @Nullable ProgressBar bar;

    private volatile String logged = "";

    FractionBar(String task) throws ElicException {
        OptionalDependency.require("me.tongfei.progressbar.ProgressBar", "a progress bar", "me.tongfei:progressbar");
        this.task = task;
    }

    void set(double fraction) {
        set(fraction, "");
    }

    /** The first call's fraction counts as done before the clock started, as in a resumed run. */
    void set(double fraction, String status) {
        long step = (long) (fraction * STEPS);
        if (bar == null) {
            bar = new ProgressBarBuilder()
                    .setTaskName(task)
                    .setInitialMax(STEPS)
                    .startsFrom(step, Duration.ZERO)
                    .setStyle(ProgressBarStyle.ASCII)
                    .setUpdateIntervalMillis(terminal ? 250 : 10_000)
                    .setConsumer(new DelegatingProgressBarConsumer(this::draw, WIDTH + COUNT_WIDTH))
                    .build();
        }
        bar.stepTo(step).setExtraMessage(status);
    }

    private void draw(String line) {
        // The count of steps would read as a count of files.
        String shown = line.replaceFirst(" *[0-9]+/" + STEPS, "");
        if (terminal) {
            System.err.print("\r" + shown);
        } else if (!shown.equals(logged)) {
            logged = shown;
            System.err.println(shown);
        }
    }

    /** Prints a line of its own above the bar. */
    void note(String text) {
        erase();
        Messages.note(text);
    }

    @Override
    public void close() {
        if (bar != null) {
            bar.close();
            erase();
        }
    }

    private void erase() {
        if (terminal) {
            System.err.print("\r" + " ".repeat(WIDTH) + "\r");
        }
    }
}
