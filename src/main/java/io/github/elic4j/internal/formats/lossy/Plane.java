package io.github.elic4j.internal.formats.lossy;

import java.util.Arrays;

/** Whole macroblocks of Y, U or V, under the row and beside the column that prediction assumes outside the picture. */
final class Plane {
    private static final byte ABOVE_THE_PICTURE = 127;
    private static final byte LEFT_OF_THE_PICTURE = (byte) 129;

    /** A macroblock's side. */
    final int side;

    final int width;
    final int stride;
    private final byte[] samples;

    Plane(int columns, int rows, int side) {
        this.side = side;
        width = columns * side;
        stride = width + 1;
        samples = new byte[stride * (rows * side + 1)];
        Arrays.fill(samples, 0, stride, ABOVE_THE_PICTURE);
        for (int at = stride; at < samples.length; at += stride) {
            samples[at] = LEFT_OF_THE_PICTURE;
        }
    }

    int index(int x, int y) {
        return (y + 1) * stride + x + 1;
    }

    int get(int at) {
        return samples[at] & 255;
    }

    void set(int at, int sample) {
        samples[at] = (byte) Math.clamp(sample, 0, 255);
    }

    void add(int at, int change) {
        set(at, get(at) + change);
    }
}
