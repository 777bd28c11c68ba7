package io.github.elic4j.internal.pixels;

/** A picture to encode. Grey fills all three channels. Several threads read at once. */
public interface PixelSource extends RgbSource {
    /** Asked only of a picture that has alpha. */
    void readAlpha(int x, int y, int count, byte[] alpha);
}
