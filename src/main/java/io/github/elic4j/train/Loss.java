package io.github.elic4j.train;

import java.util.Locale;

/** What a model is trained to keep, for the bits that it spends. */
public enum Loss {
    /** Squared error, which PSNR rewards. */
    MSE,
    /** Multi-scale structural similarity. */
    MS_SSIM,
    /** Mostly SSIMULACRA 2, with some of the other two, and a score that each quality is held to. */
    PERCEPTUAL;

    /** As the command line spells it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
