package io.github.elic4j.internal.pixels;

import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.Raster;
import java.util.Arrays;

/** A raster's bands, of any depth, rounded to interleaved bytes that are not premultiplied. */
public final class BandSamples {
    private static final int RECIPROCAL_BITS = 16;
    private static final int[] RECIPROCALS = new int[256];

    static {
        for (int alpha = 1; alpha < 256; alpha++) {
            RECIPROCALS[alpha] = ((255 << RECIPROCAL_BITS) + alpha - 1) / alpha;
        }
    }

    private enum Storage {
        BYTES,
        SHORTS,
        INTEGERS,
        OTHER
    }

    private final Raster raster;
    private final ColorModel model;
    private final int bands;
    private final int alphaBand;
    private final int[] bits;
    private final Storage storage;

    BandSamples(Raster raster, ColorModel model) {
        this.raster = raster;
        this.model = model;
        bands = raster.getNumBands();
        bits = new int[bands];
        Arrays.setAll(bits, model::getComponentSize);
        alphaBand = model.getNumColorComponents();
        int type = model.getTransferType();
        boolean components = model instanceof ComponentColorModel;
        if (components && type == DataBuffer.TYPE_BYTE && allHave(8)) {
            storage = Storage.BYTES;
        } else if (model.isAlphaPremultiplied()) {
            storage = Storage.OTHER;
        } else if (components && type == DataBuffer.TYPE_USHORT && allHave(16)) {
            storage = Storage.SHORTS;
        } else if (type == DataBuffer.TYPE_BYTE || type == DataBuffer.TYPE_USHORT || type == DataBuffer.TYPE_INT) {
            storage = Storage.INTEGERS;
        } else {
            storage = Storage.OTHER;
        }
    }

    private boolean allHave(int depth) {
        int[] wanted = new int[bands];
        Arrays.fill(wanted, depth);
        return Arrays.equals(bits, wanted);
    }

    /** {@code 255 * value / alpha}, rounded. */
    static int unmultiply(int value, int alpha) {
        return (Math.min(value, alpha) * RECIPROCALS[alpha] + (1 << RECIPROCAL_BITS - 1)) >> RECIPROCAL_BITS;
    }

    /** Colours, then alpha, then any that a TIFF adds. */
    int bands() {
        return bands;
    }

    byte[] read(int x, int y, int count) {
        if (storage == Storage.BYTES) {
            return bytes(x, y, count);
        }
        byte[] row = new byte[count * bands];
        if (storage == Storage.SHORTS) {
            short[] wide = (short[]) raster.getDataElements(x, y, count, 1, null);
            for (int i = 0; i < row.length; i++) {
                row[i] = (byte) (((wide[i] & 0xffff) * 255 + 32895) >> 16); // round(v / 257)
            }
        } else if (storage == Storage.INTEGERS) {
            int[] wide = raster.getPixels(x, y, count, 1, (int[]) null);
            for (int band = 0; band < bands; band++) {
                long max = (1L << bits[band]) - 1;
                double scale = 255.0 / max;
                for (int i = band; i < row.length; i += bands) {
                    row[i] = (byte) (int) (Math.min(Integer.toUnsignedLong(wide[i]), max) * scale + 0.5);
                }
            }
        } else {
            normalised(x, y, count, row);
        }
        return row;
    }

    private byte[] bytes(int x, int y, int count) {
        byte[] row = (byte[]) raster.getDataElements(x, y, count, 1, null);
        if (model.isAlphaPremultiplied()) {
            for (int last = alphaBand; last < row.length; last += bands) {
                int alpha = row[last] & 255;
                if (alpha != 255) {
                    for (int i = last - alphaBand; i < last; i++) {
                        row[i] = (byte) unmultiply(row[i] & 255, alpha);
                    }
                }
            }
        }
        return row;
    }

    private void normalised(int x, int y, int count, byte[] row) {
        float[] values = new float[bands];
        Object pixel = null;
        for (int i = 0; i < count; i++) {
            pixel = raster.getDataElements(x + i, y, pixel);
            model.getNormalizedComponents(pixel, values, 0);
            for (int band = 0; band < bands; band++) {
                row[i * bands + band] = (byte) Math.clamp(Math.round(values[band] * 255), 0, 255);
            }
        }
    }
}
