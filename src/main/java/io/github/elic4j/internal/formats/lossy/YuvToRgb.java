package io.github.elic4j.internal.formats.lossy;

import java.awt.image.WritableRaster;

/**
 * Interpolates chroma between its four nearest samples, and only then converts from BT.601 and clips. The fixed-point
 * factors and the rounding are libwebp's, so the pixels are those that browsers show.
 */
final class YuvToRgb {
    private YuvToRgb() {}

    /** @param rgb three bands of bytes */
    static void convert(Plane luma, Plane blue, Plane red, WritableRaster rgb) {
        int width = rgb.getWidth();
        int height = rgb.getHeight();
        byte[] row = new byte[3 * width];
        for (int y = 0; y < height; y++) {
            int near = blue.index(0, y / 2);
            int far = blue.index(0, secondNearest(y, height));
            for (int x = 0; x < width; x++) {
                int beside = secondNearest(x, width);
                int u = interpolated(blue, near, far, x / 2, beside);
                int v = interpolated(red, near, far, x / 2, beside);
                int grey = times(luma.get(luma.index(x, y)), 19077);
                row[3 * x] = clipped(grey + times(v, 26149) - 14234);
                row[3 * x + 1] = clipped(grey - times(u, 6419) - times(v, 13320) + 8708);
                row[3 * x + 2] = clipped(grey + times(u, 33050) - 17685);
            }
            rgb.setDataElements(0, y, width, 1, row);
        }
    }

    private static int secondNearest(int pixel, int pixels) {
        return Math.clamp(pixel / 2 + 2 * (pixel & 1) - 1, 0, (pixels - 1) / 2);
    }

    private static int interpolated(Plane chroma, int nearRow, int farRow, int near, int far) {
        int inNearRow = 3 * chroma.get(nearRow + near) + chroma.get(nearRow + far);
        int inFarRow = 3 * chroma.get(farRow + near) + chroma.get(farRow + far);
        return (3 * inNearRow + inFarRow + 8) >> 4;
    }

    /** In 64ths of a level. */
    private static int times(int sample, int factor) {
        return sample * factor >> 8;
    }

    private static byte clipped(int sixtyFourths) {
        return (byte) Math.clamp(sixtyFourths >> 6, 0, 255);
    }
}
