package io.github.elic4j.train;

/** The sizes of new models. */
public enum Preset {
    /** Learns in minutes on a CPU. It has too few latents for high qualities. */
    TINY,
    /** The bundled model's layers. */
    COMPACT,
    /** CompressAI's {@code Elic2022Official}, with N = 192 and M = 320. */
    ELIC
}
