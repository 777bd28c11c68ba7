package io.github.elic4j.train;

/** How gradients become steps. */
public enum Optimiser {
    ADAM,
    /** Adam along the principal axes of each layer's gradients (Vyas et al., 2024). A step takes longer, and gains more. */
    SOAP
}
