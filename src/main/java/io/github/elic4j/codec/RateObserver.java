package io.github.elic4j.codec;

/**
 * Sees what a picture's symbols cost. Calls come one at a time, though from several threads, and places count in
 * latents of y over the whole picture.
 */
public interface RateObserver {
    /** Where the contexts and the values come from. */
    enum Loop {
        /** The coder's own: contexts at round(y - μ) + μ, values round(y - μ). */
        SERIAL,
        /** Training's: contexts at round(y), values round(y) - μ, which are not whole numbers. */
        PROXY,
        /** Contexts at round(y), values round(y - μ). */
        PARALLEL
    }

    /** One symbol of z, which stands for the 4x4 latents from (x, y) on. All loops share it. */
    void hyper(int x, int y, double probability);

    /** One group's channels at one place, with values and scales counted in steps. The arrays are reused. */
    void latents(Loop loop, int group, int pass, int x, int y, float[] values, float[] scales);

    /** The length of the tile's stream once the symbols just shown, of z or of the serial loop, are in it. */
    void written(int bytes);
}
