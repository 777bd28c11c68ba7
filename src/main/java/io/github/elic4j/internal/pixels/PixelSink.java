package io.github.elic4j.internal.pixels;

/** Takes a decoded picture, from several threads. Grey fills all three channels. A sink may overwrite the arrays. */
public interface PixelSink extends RgbSink {
    void writeAlpha(int x, int y, int count, byte[] alpha);
}
