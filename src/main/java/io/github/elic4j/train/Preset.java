package io.github.elic4j.train;

import io.github.elic4j.internal.training.start.BlueprintJson;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.Objects;

/** The sizes of new models. */
public enum Preset {
    /** Learns in minutes on a CPU. It has too few latents for high qualities. */
    TINY,
    /** The bundled model's layers. */
    COMPACT,
    /** CompressAI's {@code Elic2022Official}, with N = 192 and M = 320. */
    ELIC;

    /** Its sizes, from its JSON file in the jar. */
    public Blueprint blueprint() {
        try (InputStream in = Preset.class.getResourceAsStream(name().toLowerCase(Locale.ROOT) + ".json")) {
            return BlueprintJson.read(Objects.requireNonNull(in));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
