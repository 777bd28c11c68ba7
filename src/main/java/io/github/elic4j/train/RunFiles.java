package io.github.elic4j.train;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** What a run writes: the model, and three files whose names begin with the model's. */
record RunFiles(Path model) {
    Path checkpoint() {
        return beside(".checkpoint");
    }

    Path log() {
        return beside(".csv");
    }

    Path chart() {
        return beside(".png");
    }

    List<Path> all() {
        return List.of(model, checkpoint(), log(), chart());
    }

    boolean isNamedAsAModel() {
        return model.toString().toLowerCase(Locale.ROOT).endsWith(".safetensors");
    }

    /** Whether some run wrote this. Its chart must not be taken for a picture to train on. */
    static boolean isOutput(Path file) {
        return String.valueOf(file.getFileName()).matches("(?i).*\\.safetensors(\\.(checkpoint|csv|png))?");
    }

    private Path beside(String suffix) {
        return model.resolveSibling(model.getFileName() + suffix);
    }
}
