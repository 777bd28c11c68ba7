package io.github.elic4j.internal.latent;

import io.github.elic4j.internal.engine.FeatureMap;
import io.github.elic4j.internal.pixels.Rect;

/**
 * Sees what a picture's latents cost in each loop. Calls come one at a time, though from several threads. Places count from the corner of
 * the latest tile.
 */
public interface LatentObserver {
    /** @param quantised ẑ */
    record HyperLatent(int x, int y, int channel, float value, float quantised, double probability) {}

    /** @param y the picture's, of which {@code tile} is present during the call */
    void beginTile(Rect tile, FeatureMap y);

    /**
     * One symbol of z, which both loops share.
     *
     * @param streamBytes the length of the tile's stream with this symbol in it
     */
    void hyperLatent(HyperLatent latent, int streamBytes);

    /** A run as it was written. */
    void serialRun(LatentRun run, RunQuantiser quantiser, int streamBytes);

    /** A run as training sees it: contexts and levels both at round(y). */
    void openRun(LatentRun run, RunQuantiser quantiser);

    /** Between the two: the open loop's μ and σ, with the symbols that the coder would choose around that μ. */
    void openRunWithCodersSymbols(LatentRun run, RunQuantiser quantiser);

    void endTile(int streamBytes);
}
