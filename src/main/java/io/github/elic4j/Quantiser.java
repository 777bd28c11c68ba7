package io.github.elic4j;

/** How the encoder turns latents into symbols. Both are mean-shifted and serial, work with any model, and are named in the file. */
public enum Quantiser {
    /** Plain {@code round(y - μ) + μ}, for parity with CompressAI. */
    ROUNDING,
    /** Trellis-coded quantisation, which chooses many symbols together and so needs fewer bits. The default. */
    TRELLIS
}
