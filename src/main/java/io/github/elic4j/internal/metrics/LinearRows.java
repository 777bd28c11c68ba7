package io.github.elic4j.internal.metrics;

/** Two pictures in linear light. Several threads read at once. */
interface LinearRows {
    /** Red, green and blue of the original, then of the other picture. */
    int PLANES = 6;

    /** Fills each plane's array with part of row y, from column x on. */
    void read(int x, int y, float[][] planes);
}
