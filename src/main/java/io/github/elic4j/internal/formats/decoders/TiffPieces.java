package io.github.elic4j.internal.formats.decoders;

import io.github.elic4j.ElicException;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.metadata.Ifd.Entry;
import io.github.elic4j.internal.pixels.Cmyk;
import java.awt.Transparency;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.Raster;
import java.awt.image.WritableRaster;
import java.util.Arrays;
import javax.imageio.IIOException;

/** Puts together a TIFF page whose every strip or tile is a file of its own: a WebP, or a JPEG of one plane. */
public final class TiffPieces {
    /** Pieces share their tables and may share their data, but not so much that a small file takes hours. */
    public static final int MOST_READINGS = 256;

    /** A piece may be rounded up to whole blocks. */
    private static final int PADDING = 16;

    /** Gives a file's samples, unconverted. */
    public interface Decoder {
        Raster decode(byte[] file, long maxPixels) throws ElicException;
    }

    private TiffPieces() {}

    public static boolean suits(TiffPage page) {
        return page.compression() == TiffTags.WEBP || (page.compression() == TiffTags.JPEG && page.isPlanar());
    }

    public static BufferedImage decode(byte[] file, TiffPage page, Decoder decoder) throws ElicException, IIOException {
        Entry offsets = page.pieceOffsets();
        Entry lengths = page.pieceLengths();
        if (offsets == null || lengths == null) {
            throw new IIOException("it does not say where its pixels are");
        }
        byte[] tables = page.ifd().bytes(TiffTags.JPEG_TABLES);
        ColorModel model = model(page);
        WritableRaster whole = model.createCompatibleWritableRaster(page.width(), page.height());
        long maxPixels = ((long) page.pieceWidth() + PADDING) * ((long) page.pieceHeight() + PADDING);
        long allowance = (long) MOST_READINGS * file.length;
        int bands = page.isPlanar() ? 1 : page.samples();
        int index = 0;
        for (int band = 0; band < page.samples(); band += bands) {
            for (long y = 0; y < page.height(); y += page.pieceHeight()) {
                for (long x = 0; x < page.width(); x += page.pieceWidth(), index++) {
                    byte[] piece = Bytes.slice(file, offsets.get(index), lengths.get(index));
                    if (tables != null) {
                        // Both have a marker for their start and their end.
                        piece = Bytes.join(Bytes.slice(tables, 0, tables.length - 2), Bytes.from(piece, 2));
                    }
                    allowance -= piece.length;
                    if (allowance < 0) {
                        throw new IIOException("its strips or tiles overlap");
                    }
                    int width = (int) Math.min(page.pieceWidth(), page.width() - x);
                    int height = (int) Math.min(page.pieceHeight(), page.height() - y);
                    WritableRaster place = whole.createWritableChild((int) x, (int) y, width, height, 0, 0, null);
                    copy(decoder.decode(piece, maxPixels), place, band, bands);
                }
            }
        }
        return new BufferedImage(model, whole, model.isAlphaPremultiplied(), null);
    }

    private static ColorModel model(TiffPage page) {
        ColorSpace space = switch (page.colours()) {
            case 1 -> ColorSpace.getInstance(ColorSpace.CS_GRAY);
            case 3 -> ColorSpace.getInstance(ColorSpace.CS_sRGB);
            default -> Cmyk.model(null).getColorSpace();
        };
        return new ComponentColorModel(
                space,
                page.hasAlpha(),
                page.isPremultiplied(),
                page.hasAlpha() ? Transparency.TRANSLUCENT : Transparency.OPAQUE,
                DataBuffer.TYPE_BYTE);
    }

    private static void copy(Raster piece, WritableRaster place, int firstBand, int bands) throws IIOException {
        if (piece.getWidth() < place.getWidth() || piece.getHeight() < place.getHeight()) {
            throw new IIOException("a strip or tile is smaller than its place");
        }
        int[] row = new int[place.getWidth()];
        for (int band = 0; band < bands; band++) {
            Arrays.fill(row, 255); // An opaque WebP leaves its alpha out.
            for (int y = 0; y < place.getHeight(); y++) {
                if (band < piece.getNumBands()) {
                    piece.getSamples(0, y, row.length, 1, band, row);
                }
                place.setSamples(0, y, row.length, 1, firstBand + band, row);
            }
        }
    }
}
