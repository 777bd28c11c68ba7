package io.github.elic4j.internal.engine.kernel;

/**
 * What follows a sum, for each output channel: v = (sum + bias) gain, then v + rectify |v|. A ReLU is a halved gain and
 * a {@code rectify} of 1. That needs no branch, and is cheaper than a maximum that minds NaN and -0.
 */
public record Finish(float[] bias, float[] gain, float rectify) {
    public static Finish of(float[] bias, float[] gain, boolean relu) {
        float[] scaled = new float[gain.length];
        for (int i = 0; i < scaled.length; i++) {
            scaled[i] = relu ? gain[i] / 2 : gain[i];
        }
        return new Finish(bias, scaled, relu ? 1 : 0);
    }
}
