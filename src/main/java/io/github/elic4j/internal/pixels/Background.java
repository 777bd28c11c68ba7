package io.github.elic4j.internal.pixels;

/** What shows through transparency, for outputs that have no alpha. */
public final class Background {
    private Background() {}

    /** Lays a row over one colour, given as three samples. */
    public static void layOver(byte[] colour, byte[] rgb, byte[] alpha) {
        for (int i = 0; i < rgb.length; i++) {
            int shown = alpha[i / 3] & 255;
            rgb[i] = (byte) ((shown * (rgb[i] & 255) + (255 - shown) * (colour[i % 3] & 255) + 127) / 255);
        }
    }
}
