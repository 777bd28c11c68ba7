package io.github.elic4j.internal.pixels;

import java.util.BitSet;

/**
 * A picture without the colours under its alpha of 0, which may show what someone erased. In their place lies a smooth
 * surface that meets the visible pixels around it, since an edge or a texture there would cost bits.
 *
 * <p>Only the rim of what is visible shapes the surface. So an icon in a black shadow lies on plain black.
 */
public final class VisibleColours implements PixelSource {
    /** The surface has one colour for each square of this side. A finer one saves next to nothing. */
    private static final int CELL = 4;

    private static final int RIM = 2;

    private final PixelSource picture;
    private final int width;
    private final BitSet hidden;
    private final Membrane surface;

    private VisibleColours(PixelSource picture, int width, int height, BitSet hidden) {
        this.picture = picture;
        this.width = width;
        this.hidden = hidden;
        surface = new Membrane(cells(width), cells(height));
        byte[] rgb = new byte[3 * width];
        for (int y = 0; y < height; y++) {
            BitSet rim = rim(y, height);
            if (!rim.isEmpty()) {
                picture.readRgb(0, y, width, rgb);
            }
            for (int x = rim.nextSetBit(0); x >= 0; x = rim.nextSetBit(x + 1)) {
                surface.pin(x / CELL, y / CELL, rgb, 3 * x);
            }
        }
        surface.solve();
    }

    /** The picture itself, if it hides nothing. */
    public static PixelSource of(PixelReader picture) {
        if (!picture.hasAlpha()) {
            return picture;
        }
        int width = picture.width();
        BitSet hidden = new BitSet(width * picture.height());
        byte[] alpha = new byte[width];
        for (int y = 0; y < picture.height(); y++) {
            picture.readAlpha(0, y, width, alpha);
            for (int x = 0; x < width; x++) {
                if (alpha[x] == 0) {
                    hidden.set(y * width + x);
                }
            }
        }
        return hidden.isEmpty() ? picture : new VisibleColours(picture, width, picture.height(), hidden);
    }

    /** What a picture of this size takes, if it hides any pixel. */
    public static long bytes(int width, int height) {
        return (long) width * height / Byte.SIZE + Membrane.bytes(cells(width), cells(height));
    }

    private static int cells(int pixels) {
        return Math.ceilDiv(pixels, CELL);
    }

    private BitSet hiddenIn(int x, int y, int count) {
        return hidden.get(y * width + x, y * width + x + count);
    }

    /** The visible pixels of a row that are near a hidden one. */
    private BitSet rim(int y, int height) {
        BitSet columns = new BitSet();
        for (int near = Math.max(0, y - RIM); near <= Math.min(height - 1, y + RIM); near++) {
            columns.or(hiddenIn(0, near, width));
        }
        BitSet rim = new BitSet();
        for (int start = columns.nextSetBit(0); start >= 0; ) {
            int end = columns.nextClearBit(start);
            rim.set(Math.max(0, start - RIM), Math.min(width, end + RIM));
            start = columns.nextSetBit(end);
        }
        rim.andNot(hiddenIn(0, y, width));
        return rim;
    }

    @Override
    public void readRgb(int x, int y, int count, byte[] rgb) {
        picture.readRgb(x, y, count, rgb);
        BitSet gaps = hiddenIn(x, y, count);
        for (int i = gaps.nextSetBit(0); i >= 0; i = gaps.nextSetBit(i + 1)) {
            for (int c = 0; c < 3; c++) {
                rgb[3 * i + c] = (byte) (surface.at(x + i, y, CELL, c) + 0.5f);
            }
        }
    }

    @Override
    public void readAlpha(int x, int y, int count, byte[] alpha) {
        picture.readAlpha(x, y, count, alpha);
    }
}
