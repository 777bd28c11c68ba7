package io.github.elic4j.train;

import java.util.List;

/** The sizes of new models. */
public enum Preset {
    /** Learns in minutes on a CPU. It has too few latents for high qualities. */
    TINY,
    /** The bundled model's layers. */
    COMPACT,
    /** CompressAI's {@code Elic2022Official}, with N = 192 and M = 320. */
    ELIC;

    Blueprint blueprint() {
        List<Integer> groups = List.of(16, 16, 32, 64, 192);
        return switch (this) {
            case TINY ->
                new Blueprint(
                        List.of(16, 32, 64),
                        List.of(0, 1, 2),
                        0,
                        List.of(8, 8, 16, 32, 32),
                        32,
                        List.of(3, 3, 3),
                        List.of(32, 32),
                        (in, out) -> List.of(96, 96));
            case COMPACT ->
                new Blueprint(
                        List.of(64, 96, 192),
                        List.of(1, 3, 3),
                        96,
                        groups,
                        128,
                        List.of(5, 3, 3),
                        List.of(128, 128),
                        (in, out) -> out > 256 ? List.of(512, 384) : List.of(256, 256));
            case ELIC ->
                new Blueprint(
                        List.of(192, 192, 192),
                        List.of(3, 3, 3),
                        160,
                        groups,
                        192,
                        List.of(5, 5, 5),
                        List.of(224, 128),
                        (in, out) -> List.of(Math.max(384, (2 * in + out) / 3), Math.max(384, (in + 2 * out) / 3)));
        };
    }

    /** CompressAI subtracts nothing. */
    float inputOffset() {
        return this == ELIC ? 0 : 0.5f;
    }

    double lambdaMin() {
        return 0.0016;
    }

    double lambdaMax() {
        return this == TINY ? 0.05 : 0.25;
    }
}
