package io.github.elic4j.internal.metrics;

/** Takes the rows of two pictures from top to bottom, in the planes of {@link LinearRows}. It may not keep the arrays. */
interface RowPairs {
    void add(float[][] row);
}
