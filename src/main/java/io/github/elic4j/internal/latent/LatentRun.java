package io.github.elic4j.internal.latent;

import io.github.elic4j.internal.engine.FeatureMap;
import io.github.elic4j.internal.engine.Predictor;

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

    private final int[] xs = new int[Predictor.RUN_POSITIONS];
    private final int[] ys = new int[Predictor.RUN_POSITIONS];

    /** For groups of up to this many channels. */
    LatentRun(int mostChannels) {
        int capacity = Predictor.RUN_POSITIONS * mostChannels;
        means = new float[capacity];
        scales = new float[capacity];
        steps = new float[capacity];
        residuals = new float[capacity];
        symbols = new int[capacity];
        levels = new float[capacity];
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
        requireFinite(scales);
        requireFinite(means);
    }

    void requireFinite(float[] values) {
        for (int i = 0, length = length(); i < length; i++) {
            if (!(Math.abs(values[i]) <= Float.MAX_VALUE)) {
                throw new Diverged();
            }
        }
    }

    /** Puts ŷ = level Δ + μ into the tile's map. */
    void store(FeatureMap yHat) {
        for (int position = 0; position < positions; position++) {
            float[] data = yHat.data(ys[position]);
            int at = yHat.index(xs[position], ys[position]) + firstChannel;
            for (int c = 0, i = position * channels; c < channels; c++, i++) {
                data[at + c] = levels[i] * steps[i] + means[i];
            }
        }
    }
}
