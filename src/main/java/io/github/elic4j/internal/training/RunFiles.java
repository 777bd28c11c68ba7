package io.github.elic4j.internal.training;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** What a run writes: the model, and three files whose names begin with the model's. */
public record RunFiles(Path model) {
    public Path checkpoint() {
        return beside(".checkpoint");
    }

    Path log() {
        return beside(".csv");
    }

    Path chart() {
        return beside(".png");
    }

    public List<Path> all() {
        return List.of(model, checkpoint(), log(), chart());
    }

    public boolean isNamedAsAModel() {
        return model.toString().toLowerCase(Locale.ROOT).endsWith(".safetensors");
    }

    private Path beside(String suffix) {
        return model.resolveSibling(model.getFileName() + suffix);
    }
}
