package io.github.elic4j.internal.metadata;

import io.github.elic4j.internal.pixels.PixelReader;
import io.github.elic4j.internal.pixels.PixelWriter;
import java.awt.geom.Point2D;
import java.util.Optional;

/** EXIF's orientations 1 to 8, each as what turns the stored picture upright: a transposition, then two flips. */
public enum Orientation {
    UPRIGHT(false, false, false),
    MIRROR(false, true, false),
    HALF_TURN(false, true, true),
    FLIP(false, false, true),
    TRANSPOSE(true, false, false),
    TURN_RIGHT(true, true, false),
    TRANSVERSE(true, true, true),
    TURN_LEFT(true, false, true);

    /** Rows are transposed this many at a time, so that reads and writes both stay in the cache. */
    private static final int STRIP_ROWS = 64;

    private final boolean swapsSides;
    private final boolean mirrors;
    private final boolean flips;

    Orientation(boolean swapsSides, boolean mirrors, boolean flips) {
        this.swapsSides = swapsSides;
        this.mirrors = mirrors;
        this.flips = flips;
    }

    public static Optional<Orientation> of(long code) {
        return code >= 1 && code <= 8 ? Optional.of(values()[(int) code - 1]) : Optional.empty();
    }

    boolean swapsSides() {
        return swapsSides;
    }

    /** Where a point goes. Both are given as shares of the picture's sides. */
    Point2D turn(double x, double y) {
        double across = swapsSides ? y : x;
        double down = swapsSides ? x : y;
        return new Point2D.Double(mirrors ? 1 - across : across, flips ? 1 - down : down);
    }

    /** An upright 8-bit copy. */
    public PixelWriter copy(PixelReader stored) {
        int width = swapsSides ? stored.height() : stored.width();
        int height = swapsSides ? stored.width() : stored.height();
        PixelWriter upright = new PixelWriter(width, height, stored.isGrey(), stored.hasAlpha());
        copy(stored, stored::readRgb, upright::writeRgb, 3);
        if (stored.hasAlpha()) {
            copy(stored, stored::readAlpha, upright::writeAlpha, 1);
        }
        return upright;
    }

    private interface Row {
        void transfer(int x, int y, int count, byte[] samples);
    }

    private void copy(PixelReader size, Row from, Row to, int bands) {
        int width = size.width();
        int height = size.height();
        byte[][] strip = new byte[swapsSides ? Math.min(STRIP_ROWS, height) : 1][width * bands];
        byte[] run = new byte[(swapsSides ? strip.length : width) * bands];
        for (int top = 0; top < height; top += strip.length) {
            int rows = Math.min(strip.length, height - top);
            for (int row = 0; row < rows; row++) {
                from.transfer(0, top + row, width, strip[mirrors && swapsSides ? rows - 1 - row : row]);
            }
            if (swapsSides) {
                for (int x = 0; x < width; x++) {
                    for (int row = 0; row < rows; row++) {
                        move(strip[row], x, run, row, bands);
                    }
                    to.transfer(mirrors ? height - top - rows : top, flips ? width - 1 - x : x, rows, run);
                }
            } else {
                for (int x = 0; mirrors && x < width; x++) {
                    move(strip[0], x, run, width - 1 - x, bands);
                }
                to.transfer(0, flips ? height - 1 - top : top, width, mirrors ? run : strip[0]);
            }
        }
    }

    private static void move(byte[] from, int fromPixel, byte[] to, int toPixel, int bands) {
        if (bands == 1) {
            to[toPixel] = from[fromPixel];
        } else {
            to[3 * toPixel] = from[3 * fromPixel];
            to[3 * toPixel + 1] = from[3 * fromPixel + 1];
            to[3 * toPixel + 2] = from[3 * fromPixel + 2];
        }
    }
}
