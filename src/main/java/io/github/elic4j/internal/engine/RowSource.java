package io.github.elic4j.internal.engine;

import io.github.elic4j.internal.pixels.Rect;

/** Supplies the input of a pipeline, from top to bottom. */
public interface RowSource {
    /** Writes this band of the map. It is called between steps, so it may use the session and its workers. */
    void fill(FeatureMap map, Rect band);
}
