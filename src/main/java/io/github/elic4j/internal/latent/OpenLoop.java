package io.github.elic4j.internal.latent;

import io.github.elic4j.internal.engine.FeatureMap;

/**
 * The open loop, which is what training may run in the closed one's place. The context of every pass is round(y), which needs no μ and
 * so is all there before the first pass. No decoder could follow it; it is run here only to show how far its bits are from real ones.
 *
 * @see SerialLoop
 */
final class OpenLoop {
    private OpenLoop() {}

    static void estimate(EntropyModel model, RunQuantiser quantiser, TileLatents y, LatentObserver observer) {
        FeatureMap rounded = model.map(y, (value, step) -> Rounding.nearest(value / step) * step);
        model.predict(
                rounded,
                run -> {
                    y.findResiduals(run);
                    quantiser.quantise(run);
                },
                run -> {
                    observer.openRunWithCodersSymbols(run, quantiser);
                    takeLevels(rounded, run);
                    observer.openRun(run, Rounding.INSTANCE);
                });
        rounded.release();
    }

    /** Training takes the bits at round(y) itself, which lies no whole number of steps from μ. */
    private static void takeLevels(FeatureMap rounded, LatentRun run) {
        for (int position = 0; position < run.positions; position++) {
            float[] data = rounded.data(run.y(position));
            int at = rounded.index(run.x(position), run.y(position)) + run.firstChannel;
            for (int c = 0, i = position * run.channels; c < run.channels; c++, i++) {
                run.symbols[i] = Rounding.nearest(data[at + c] / run.steps[i]);
                run.levels[i] = (data[at + c] - run.means[i]) / run.steps[i];
            }
        }
    }
}
