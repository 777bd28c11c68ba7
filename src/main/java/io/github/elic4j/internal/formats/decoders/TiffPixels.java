package io.github.elic4j.internal.formats.decoders;

import io.github.elic4j.internal.metadata.Ifd;
import io.github.elic4j.internal.metadata.Ifd.Entry;
import java.awt.image.BufferedImage;
import java.awt.image.Raster;
import java.awt.image.WritableRaster;
import java.io.IOException;
import java.util.Arrays;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;

/** Gets a TIFF page's true samples from TwelveMonkeys. */
public final class TiffPixels {
    private TiffPixels() {}

    /** The file to hand to the reader. */
    public static byte[] input(byte[] file, TiffPage page) {
        byte[] alone = page.alone(file);
        boolean unpacked = (page.photometric() == TiffTags.YCBCR && !page.isJpeg())
                || (page.bits() > 4 && page.bits() % Byte.SIZE != 0);
        Entry width = Ifd.first(alone).entry(TiffTags.WIDTH);
        if (page.isTiled() && unpacked && width != null) {
            // The reader unpacks such tiles as if they ended with the picture.
            width.set(((page.width() - 1L) / page.pieceWidth() + 1) * page.pieceWidth());
        }
        return alone;
    }

    public static BufferedImage read(ImageReader reader, ImageReadParam param, TiffPage page) throws IOException {
        BufferedImage image = reader.getRawImageType(0).createBufferedImage(reader.getWidth(0), reader.getHeight(0));
        if (page.photometric() > TiffTags.RGB || page.isJpeg()) {
            param.setDestination(image);
            reader.read(0, param);
        } else {
            // Asked for an image, it would clip floats unseen, and invert alpha along with the greys.
            param.setDestination(new Uncopied(image));
            reader.readRaster(0, param);
            if (page.ifd().number(TiffTags.PHOTOMETRIC, TiffTags.GREY) == TiffTags.WHITE_IS_ZERO && page.bits() > 1) {
                invertGreys(image.getRaster(), page);
            }
        }
        return image.getWidth() == page.width() ? image : image.getSubimage(0, 0, page.width(), page.height());
    }

    /** For one bit, the reader's palette does it. */
    private static void invertGreys(WritableRaster raster, TiffPage page) {
        // 32-bit samples lie in signed ints, where all ones is -1.
        double white = page.isFloat() ? 1 : (int) ((1L << page.bits()) - 1);
        double[] row = new double[raster.getWidth()];
        for (int y = 0; y < raster.getHeight(); y++) {
            raster.getSamples(0, y, row.length, 1, 0, row);
            Arrays.setAll(row, x -> white - row[x]);
            raster.setSamples(0, y, row.length, 1, 0, row);
        }
    }

    /** {@code readRaster} ends by asking for a copy of the whole picture. */
    private static final class Uncopied extends BufferedImage {
        Uncopied(BufferedImage image) {
            super(image.getColorModel(), image.getRaster(), image.isAlphaPremultiplied(), null);
        }

        @Override
        public Raster getData() {
            return getRaster();
        }
    }
}
