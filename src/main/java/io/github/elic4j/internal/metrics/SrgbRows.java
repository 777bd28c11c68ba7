package io.github.elic4j.internal.metrics;

import io.github.elic4j.internal.pixels.PixelSource;
import io.github.elic4j.internal.pixels.RgbSource;

/**
 * Two 8-bit sRGB pictures, made linear as they are read.
 *
 * @param background the grey, from 0 to 1, that shows where the original's alpha lets it
 */
record SrgbRows(PixelSource original, RgbSource decoded, boolean alpha, float background) implements LinearRows {
    /** Fine enough to round a blend of two 8-bit samples to. */
    private static final int STEPS_PER_LEVEL = 16;

    private static final float[] LINEAR = new float[255 * STEPS_PER_LEVEL + 1];

    static {
        for (int i = 0; i < LINEAR.length; i++) {
            double sample = i / (LINEAR.length - 1.0);
            LINEAR[i] = (float) (sample <= 0.04045 ? sample / 12.92 : StrictMath.pow((sample + 0.055) / 1.055, 2.4));
        }
    }

    @Override
    public void read(int x, int y, float[][] planes) {
        int count = planes[0].length;
        byte[] rgb = new byte[3 * count];
        byte[] opacity = new byte[alpha ? count : 0];
        if (alpha) {
            original.readAlpha(x, y, count, opacity);
        }
        for (int plane = 0; plane < PLANES; plane++) {
            if (plane % 3 == 0) {
                (plane == 0 ? original : decoded).readRgb(x, y, count, rgb);
            }
            if (alpha) {
                blend(rgb, plane % 3, opacity, planes[plane]);
            } else {
                look(rgb, plane % 3, planes[plane]);
            }
        }
    }

    private static void look(byte[] rgb, int channel, float[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = LINEAR[STEPS_PER_LEVEL * (rgb[3 * i + channel] & 255)];
        }
    }

    private void blend(byte[] rgb, int channel, byte[] opacity, float[] out) {
        float ground = 255 * background;
        for (int i = 0; i < out.length; i++) {
            float level = ground + ((rgb[3 * i + channel] & 255) - ground) * (opacity[i] & 255) / 255;
            out[i] = LINEAR[(int) (STEPS_PER_LEVEL * level + 0.5f)];
        }
    }
}
