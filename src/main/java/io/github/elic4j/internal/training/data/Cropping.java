package io.github.elic4j.internal.training.data;

/**
 * How a run cuts its batches.
 *
 * @param batch crops in a step
 * @param crop the side of each
 * @param flips whether half of them are mirrored
 * @param tones whether some are made dark, faint or grey
 */
public record Cropping(int batch, int crop, boolean flips, boolean tones, long seed) {}
