package io.github.elic4j.internal.latent;

import io.github.elic4j.internal.engine.FeatureMap;
import io.github.elic4j.internal.entropy.RangeDecoder;
import io.github.elic4j.internal.entropy.RangeEncoder;
import org.jspecify.annotations.Nullable;

/**
 * The closed loop, which is what the coder runs. The context of each pass is ŷ = quantise(y - μ) + μ from the passes before it, and
 * that needs their μ, so each pass waits for the last. Encoder and decoder differ only in where the symbols come from.
 *
 * @see OpenLoop
 */
final class SerialLoop {
    private SerialLoop() {}

    /** Writes a tile's y, and returns the ŷ that the decoder will have. */
    static FeatureMap encode(
            EntropyModel model,
            RunQuantiser quantiser,
            TileLatents y,
            RangeEncoder out,
            @Nullable LatentObserver observer) {
        FeatureMap yHat = model.newMap();
        model.predict(
                yHat,
                run -> {
                    y.findResiduals(run);
                    quantiser.quantise(run);
                    run.store(yHat);
                },
                run -> {
                    quantiser.write(run, out);
                    if (observer != null) {
                        observer.serialRun(run, quantiser, out.length());
                    }
                });
        return yHat;
    }

    /** Reads a tile's ŷ, as far as this many groups. */
    static FeatureMap decode(EntropyModel model, RunQuantiser quantiser, RangeDecoder in, int groups) {
        FeatureMap yHat = model.newMap();
        model.predict(groups, yHat, run -> {}, run -> {
            quantiser.read(run, in);
            run.store(yHat);
        });
        return yHat;
    }
}
