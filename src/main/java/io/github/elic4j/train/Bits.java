package io.github.elic4j.train;

/** Where training takes the probabilities of the latents. */
public enum Bits {
    /** At the latents plus uniform noise of one step. */
    NOISE,
    /** At the rounded latents. */
    ROUNDED
}
