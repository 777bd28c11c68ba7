package io.github.elic4j.testing;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.internal.engine.FeatureMap;
import io.github.elic4j.internal.latent.LatentObserver;
import io.github.elic4j.internal.latent.LatentRun;
import io.github.elic4j.internal.latent.RunQuantiser;
import io.github.elic4j.internal.picture.CodingModel;
import io.github.elic4j.internal.picture.ImageEncoder;
import io.github.elic4j.internal.pixels.Rect;
import io.github.elic4j.internal.runtime.Workers;
import java.awt.image.BufferedImage;
import java.io.IOException;

/** Hears nothing. Tests override what they want to see. */
public class DeafObserver implements LatentObserver {
    @Override
    public void beginTile(Rect tile, FeatureMap y) {}

    @Override
    public void hyperLatent(HyperLatent latent, int streamBytes) {}

    @Override
    public void serialRun(LatentRun run, RunQuantiser quantiser, int streamBytes) {}

    @Override
    public void openRun(LatentRun run, RunQuantiser quantiser) {}

    @Override
    public void openRunWithCodersSymbols(LatentRun run, RunQuantiser quantiser) {}

    @Override
    public void endTile(int streamBytes) {}

    /** Runs g_a and both loops. */
    public void watch(BufferedImage picture, ElicCodec codec, EncodeOptions options) throws IOException {
        Workers.call(
                codec.executor(),
                codec.threads(),
                workers -> ImageEncoder.observe(picture, options, CodingModel.of(codec.model()), workers, this));
    }
}
