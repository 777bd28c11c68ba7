package io.github.elic4j.internal.training.data;

/**
 * How a run cuts its batches.
 *
 * @param batch crops in a step
 * @param crop the side of each
 * @param flips whether half of them are mirrored
 */
public record Cropping(int batch, int crop, boolean flips, long seed) {}
