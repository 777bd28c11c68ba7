package io.github.elic4j.internal.latent;

import io.github.elic4j.internal.engine.FeatureMap;
import io.github.elic4j.internal.engine.Predictor;
import io.github.elic4j.internal.entropy.Gaussian;
import org.jspecify.annotations.Nullable;

/**
 * A few consecutive positions of one pass, with one group's channels at each: what a quantiser works on. Every array runs
 * position by position, with the channels innermost. A run is reused once its symbols are written or read.
 */
public final class LatentRun {
    public int group;

    /** 0 for the anchors, 1 for the others. */
    public int pass;

    public int firstChannel;
    public int channels;
    public int positions;

    /** μ. */
    public final float[] means;

    /** σ / Δ. */
    public final float[] scales;

    /** Δ. */
    public final float[] steps;

    /** (y - μ) / Δ, which only an encoder knows. */
    public final float[] residuals;

    /** What the stream holds. */
    public final int[] symbols;

    /** (ŷ - μ) / Δ: what the symbols stand for. */
    public final float[] levels;

    /** The {@link Gaussian#index} of each scale. */
    public final int[] tables;

    /** 1 where a trellis used its odd quantiser. */
    public final byte[] odd;

    private @Nullable TrellisSearch search;

    private final int[] xs = new int[Predictor.RUN_POSITIONS];
    private final int[] ys = new int[Predictor.RUN_POSITIONS];

    LatentRun(int mostPositions, int mostChannels) {
        int capacity = mostPositions * mostChannels;
        means = new float[capacity];
        scales = new float[capacity];
        steps = new float[capacity];
        residuals = new float[capacity];
        symbols = new int[capacity];
        levels = new float[capacity];
        tables = new int[capacity];
        odd = new byte[capacity];
    }

    /** The number of latents. */
    public int length() {
        return positions * channels;
    }

    /** A position's column in its tile. */
    public int x(int position) {
        return xs[position];
    }

    public int y(int position) {
        return ys[position];
    }

    /** Takes the places, μ and σ. Until {@link #divideScales}, the scales are σ itself. */
    void load(Predictor.Predictions predictions) {
        positions = predictions.count();
        System.arraycopy(predictions.xs(), predictions.first(), xs, 0, positions);
        System.arraycopy(predictions.ys(), predictions.first(), ys, 0, positions);
        for (int position = 0; position < positions; position++) {
            int at = predictions.at() + position * predictions.stride();
            System.arraycopy(predictions.values(), at, scales, position * channels, channels);
            System.arraycopy(predictions.values(), at + channels, means, position * channels, channels);
        }
    }

    void divideScales() {
        for (int i = 0, length = length(); i < length; i++) {
            scales[i] /= steps[i];
        }
        for (int i = 0, length = length(); i < length; i++) {
            // Times 0 they are both 0, or else one of them is not finite.
            if (scales[i] * 0 != means[i] * 0) {
                throw new Diverged();
            }
            tables[i] = Gaussian.index(scales[i]);
        }
    }

    /** Working memory that is reused with the run. */
    TrellisSearch search() {
        if (search == null) {
            search = new TrellisSearch();
        }
        return search;
    }

    void requireFinite(float[] values) {
        for (int i = 0, length = length(); i < length; i++) {
            if (!(Math.abs(values[i]) <= Float.MAX_VALUE)) {
                throw new Diverged();
            }
        }
    }

    public float yHat(int index) {
        return levels[index] * steps[index] + means[index];
    }

    /** Puts ŷ into the tile's map. */
    void store(FeatureMap yHat) {
        for (int position = 0; position < positions; position++) {
            float[] data = yHat.data(ys[position]);
            int at = yHat.index(xs[position], ys[position]) + firstChannel;
            for (int c = 0, i = position * channels; c < channels; c++, i++) {
                data[at + c] = yHat(i);
            }
        }
    }
}
