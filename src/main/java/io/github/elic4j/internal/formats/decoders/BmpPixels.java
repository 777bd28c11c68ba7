package io.github.elic4j.internal.formats.decoders;

import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.DirectColorModel;
import java.awt.image.IndexColorModel;
import java.awt.image.WritableRaster;
import java.util.Arrays;
import java.util.Objects;
import javax.imageio.IIOException;

/** A BMP's rows or runs, at any depth. */
public final class BmpPixels {
    private static final int END_OF_ROW = 0;
    private static final int END_OF_PICTURE = 1;
    private static final int JUMP = 2;

    private final byte[] file;
    private final BmpHeader header;
    private final int bits;
    private final BufferedImage image;
    private final int[] row;
    /** Every bit that is set in some pixel. */
    private int usedBits;

    private BmpPixels(byte[] file, BmpHeader header, ColorModel model) {
        this.file = file;
        this.header = header;
        bits = header.bits();
        image = new BufferedImage(
                model, model.createCompatibleWritableRaster(header.width(), header.height()), false, null);
        row = new int[header.width()];
    }

    public static BufferedImage decode(byte[] file, BmpHeader header) throws IIOException {
        boolean runs = header.storage() == BmpHeader.Storage.RUNS;
        long rowBits = (long) header.width() * header.bits();
        long stride = (rowBits + 31) / 32 * 4;
        if (!runs) {
            // The last row can do without its padding.
            Objects.checkFromIndexSize(
                    header.pixelsAt(), stride * (header.height() - 1) + (rowBits + 7) / 8, file.length);
        }
        ColorModel model = header.bits() <= 8
                ? new IndexColorModel(8, 256, header.palette(), 0, false, -1, DataBuffer.TYPE_BYTE)
                : maskedModel(header.masks(), true);
        BmpPixels pixels = new BmpPixels(file, header, model);
        if (runs) {
            pixels.readRuns();
        } else {
            pixels.readRows((int) stride);
        }
        return pixels.withoutUnusedAlpha();
    }

    private static DirectColorModel maskedModel(int[] masks, boolean withAlpha) throws IIOException {
        int seen = 0;
        for (int i = 0; i < masks.length; i++) {
            int lowered = masks[i] >>> Integer.numberOfTrailingZeros(masks[i]);
            if ((lowered & lowered + 1) != 0 || (seen & masks[i]) != 0 || (masks[i] == 0 && i < 3)) {
                throw new IIOException("its colour masks are empty, overlap or have gaps");
            }
            seen |= masks[i];
        }
        return new DirectColorModel(Integer.SIZE, masks[0], masks[1], masks[2], withAlpha ? masks[3] : 0);
    }

    /** Alpha that is 0 everywhere was never filled in, and browsers show such a picture as opaque. */
    private BufferedImage withoutUnusedAlpha() throws IIOException {
        if (!image.getColorModel().hasAlpha() || (usedBits & header.masks()[3]) != 0) {
            return image;
        }
        WritableRaster colours = image.getRaster()
                .createWritableChild(0, 0, image.getWidth(), image.getHeight(), 0, 0, new int[] {0, 1, 2});
        return new BufferedImage(maskedModel(header.masks(), false), colours, false, null);
    }

    private void readRows(int stride) {
        for (int y = 0, at = header.pixelsAt(); y < image.getHeight(); y++, at += stride) {
            for (int x = 0; x < row.length; x++) {
                row[x] = pixel(at, x);
                usedBits |= row[x];
            }
            store(y);
        }
    }

    /** One of the pixels that are packed from {@code at} on. */
    private int pixel(int at, int index) {
        if (bits < 8) {
            int perByte = 8 / bits;
            return file[at + index / perByte] >> 8 - bits * (index % perByte + 1) & (1 << bits) - 1;
        }
        int pixel = 0;
        for (int shift = 0, from = at + index * (bits / 8); shift < bits; shift += 8) {
            pixel |= (file[from++] & 255) << shift;
        }
        return pixel;
    }

    /** Pixels that the runs pass over are 0, and those past the end of a row are dropped. */
    private void readRuns() {
        int at = header.pixelsAt();
        int last = image.getHeight() - 1;
        int x = 0;
        int y = 0;
        while (y < last || (y == last && x < row.length)) {
            int count = file[at++] & 255;
            int escape = file[at] & 255;
            if (count > 0) {
                for (int i = 0; i < count && x < row.length; i++) {
                    row[x++] = pixel(at, bits == 4 ? i % 2 : 0);
                }
                at += (bits + 7) / 8;
            } else if (escape == END_OF_PICTURE) {
                break;
            } else if (escape == END_OF_ROW || escape == JUMP) {
                int down = escape == JUMP ? file[at + 2] & 255 : 1;
                x = escape == JUMP ? Math.min(row.length, x + (file[at + 1] & 255)) : 0;
                at += escape == JUMP ? 3 : 1;
                if (down > 0) {
                    store(y);
                    Arrays.fill(row, 0);
                    y += down;
                }
            } else {
                for (int i = 0; i < escape && x < row.length; i++) {
                    row[x++] = pixel(at + 1, i);
                }
                at += 1 + (escape * bits + 15) / 16 * 2;
            }
        }
        if (y <= last) {
            store(y);
        }
    }

    private void store(int storedRow) {
        int y = header.isTopDown() ? storedRow : image.getHeight() - 1 - storedRow;
        if (bits <= 8) {
            image.getRaster().setSamples(0, y, row.length, 1, 0, row);
        } else {
            image.getRaster().setDataElements(0, y, row.length, 1, row);
        }
    }
}
