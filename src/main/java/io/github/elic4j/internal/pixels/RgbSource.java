package io.github.elic4j.internal.pixels;

/** A picture to encode. It is read from several threads at once. */
public interface RgbSource {
    /** Puts {@code count} pixels of one row at the start of {@code rgb}, interleaved. */
    void readRgb(int x, int y, int count, byte[] rgb);
}
