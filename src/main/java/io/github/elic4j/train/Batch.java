package io.github.elic4j.train;

/**
 * All that one step reads. Maps are [crop, row, column, channel].
 *
 * @param pixels RGB in [0, 1]
 * @param rates each crop's t
 * @param yNoise uniform on ±½, one for each latent of y
 * @param zNoise the same for z
 */
record Batch(float[] pixels, float[] rates, float[] yNoise, float[] zNoise) {}
