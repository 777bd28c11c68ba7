package io.github.elic4j.internal.latent;

/** The network gave a value that is not a finite number. In an encoder that means a bad model, in a decoder a damaged file. */
final class Diverged extends RuntimeException {
    private static final long serialVersionUID = 1L;
}
