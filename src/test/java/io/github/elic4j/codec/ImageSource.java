package io.github.elic4j.codec;

import io.github.elic4j.image.PixelReader;
import java.awt.image.BufferedImage;

/** A picture for tests that go beneath the public API. */
record ImageSource(PixelReader pixels) implements PictureSource {
    ImageSource(BufferedImage image) {
        this(PixelReader.of(image));
    }

    @Override
    public void read(int x, int y, int count, byte[] rgb) {
        pixels.readRgb(x, y, count, rgb);
    }

    @Override
    public void readAlpha(int x, int y, int count, byte[] alpha) {
        pixels.readAlpha(x, y, count, alpha);
    }
}
