package io.github.elic4j.internal.formats;

import io.github.elic4j.internal.metadata.Bytes;
import java.awt.image.WritableRaster;

/**
 * Smooths colour that a decoder repeated over 2x2 pixels. TwelveMonkeys decodes lossy WebP so, which leaves steps on
 * coloured edges; libwebp, and so every browser, interpolates between the four nearest blocks.
 */
final class ChromaInterpolation {
    private ChromaInterpolation() {}

    /** In place, on bytes whose first bands are red, green and blue. */
    static void apply(WritableRaster raster) {
        int width = raster.getWidth();
        int height = raster.getHeight();
        int bands = raster.getNumBands();
        int blocks = (width + 1) / 2;
        float[] above = chroma(raster, 0);
        float[] own = above;
        byte[] row = new byte[width * bands];
        for (int top = 0; top < height; top += 2) {
            float[] below = top + 2 < height ? chroma(raster, top + 2) : own;
            for (int y = top; y < Math.min(top + 2, height); y++) {
                float[] other = y == top ? above : below;
                raster.getDataElements(0, y, width, 1, row);
                for (int x = 0; x < width; x++) {
                    int here = 3 * (x / 2);
                    int beside = 3 * Math.max(0, Math.min(blocks - 1, x / 2 + 2 * (x & 1) - 1));
                    for (int c = 0; c < 3; c++) {
                        float change =
                                (3 * own[beside + c] + 3 * other[here + c] + other[beside + c] - 7 * own[here + c])
                                        / 16;
                        row[x * bands + c] = Bytes.clamped((row[x * bands + c] & 255) + change);
                    }
                }
                raster.setDataElements(0, y, width, 1, row);
            }
            above = own;
            own = below;
        }
    }

    /** For each block of the two rows from {@code top}, what red, green and blue differ by from luma. */
    private static float[] chroma(WritableRaster raster, int top) {
        int width = raster.getWidth();
        int bands = raster.getNumBands();
        byte[] row = (byte[]) raster.getDataElements(0, top, width, 1, null);
        float[] chroma = new float[3 * ((width + 1) / 2)];
        for (int x = 0; x < width; x += 2) {
            int at = x * bands;
            float luma = 0.299f * (row[at] & 255) + 0.587f * (row[at + 1] & 255) + 0.114f * (row[at + 2] & 255);
            for (int c = 0; c < 3; c++) {
                chroma[3 * (x / 2) + c] = (row[at + c] & 255) - luma;
            }
        }
        return chroma;
    }
}
