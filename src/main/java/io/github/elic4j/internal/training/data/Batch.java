package io.github.elic4j.internal.training.data;

import io.github.elic4j.internal.model.Architecture;

/**
 * All that one step reads. Maps are [crop, row, column, channel].
 *
 * @param pixels RGB in [0, 1]
 * @param ts each crop's t
 * @param yNoise uniform on ±½, one for each latent of y
 * @param zNoise the same for z
 */
public record Batch(float[] pixels, float[] ts, float[] yNoise, float[] zNoise) {
    /** The sides of a crop are multiples of this, so that neither the picture nor y needs padding. */
    public static final int CROP_UNIT = Architecture.LATENT_SIZE * Architecture.HYPER_SIZE;
}
