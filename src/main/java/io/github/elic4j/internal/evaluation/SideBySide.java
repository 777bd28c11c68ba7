package io.github.elic4j.internal.evaluation;

import io.github.elic4j.ElicException;
import io.github.elic4j.internal.pixels.PixelReader;
import io.github.elic4j.rate.Coder;
import io.github.elic4j.rate.Metrics;
import java.awt.Rectangle;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.util.function.DoubleFunction;

/** The same part of a picture in the original and through several codecs, from files of one size. */
public final class SideBySide {
    private static final int SEARCH_STEPS = 9;
    private static final int BLOCK = 16;

    /** The figures are those of the whole picture. */
    public record Crop(String setting, long bytes, double psnr, double ssimulacra2, BufferedImage image) {}

    private final BufferedImage picture;
    private final Rectangle part;

    /** Shows the busiest square of this side. */
    public SideBySide(BufferedImage picture, int side) {
        this.picture = PlainPicture.of(picture);
        this.part = busiestPart(this.picture, side);
    }

    public SideBySide(BufferedImage picture, Rectangle part) {
        this.picture = PlainPicture.of(picture);
        this.part = part;
    }

    public BufferedImage original() {
        return copy(picture, part);
    }

    public Crop through(Coder coder) throws IOException {
        byte[] file = coder.encode(picture);
        BufferedImage decoded = coder.decode(file);
        return new Crop(
                coder.name(),
                file.length,
                Metrics.psnr(picture, decoded),
                Measurement.ssimulacra2(picture, decoded),
                copy(decoded, part));
    }

    /** Through the same codec as this coder, at the setting that gives about this size, if it has such a setting. */
    public Crop atSize(Coder coder, long bytes) throws IOException {
        if (coder instanceof JpegCoder) {
            return ofAtLeast(bytes, Coder::jpeg);
        }
        if (coder instanceof ElicCoder elic && elic.codec().model().hasQualitySetting()) {
            try {
                return through(new ElicCoder(elic.codec(), elic.options().withTargetBytes(bytes)));
            } catch (ElicException e) {
                if (e.reason() != ElicException.Reason.TARGET_UNREACHABLE) {
                    throw e;
                }
            }
        }
        return through(coder);
    }

    /** At the lowest quality from 0 to 100 whose file is no smaller, or else at the highest. */
    public Crop ofAtLeast(long bytes, DoubleFunction<Coder> atQuality) throws IOException {
        double low = 0;
        double high = 100;
        for (int step = 0; step < SEARCH_STEPS; step++) {
            double middle = (low + high) / 2;
            if (atQuality.apply(middle).encode(picture).length >= bytes) {
                high = middle;
            } else {
                low = middle;
            }
        }
        return through(atQuality.apply(high));
    }

    /** A sub-image would keep the whole picture in memory. */
    private static BufferedImage copy(BufferedImage image, Rectangle part) {
        BufferedImage view = image.getSubimage(part.x, part.y, part.width, part.height);
        var raster = view.copyData(view.getRaster().createCompatibleWritableRaster());
        return new BufferedImage(view.getColorModel(), raster, view.isAlphaPremultiplied(), null);
    }

    /** The square with the most detail, where codecs differ most. */
    private static Rectangle busiestPart(BufferedImage picture, int side) {
        int columns = picture.getWidth() / BLOCK;
        int rows = picture.getHeight() / BLOCK;
        long[][] detail = new long[rows][columns];
        PixelReader reader = PixelReader.of(picture);
        byte[] rgb = new byte[3 * picture.getWidth()];
        for (int y = 0; y < rows * BLOCK; y += 4) {
            reader.readRgb(0, y, picture.getWidth(), rgb);
            for (int x = 1; x < columns * BLOCK; x++) {
                detail[y / BLOCK][x / BLOCK] += Math.abs((rgb[3 * x + 1] & 255) - (rgb[3 * x - 2] & 255));
            }
        }
        Rectangle best = new Rectangle(Math.min(side, picture.getWidth()), Math.min(side, picture.getHeight()));
        long most = -1;
        for (int top = 0; top * BLOCK + best.height <= picture.getHeight(); top++) {
            for (int left = 0; left * BLOCK + best.width <= picture.getWidth(); left++) {
                long sum = 0;
                for (int row = top; row < top + best.height / BLOCK; row++) {
                    for (int column = left; column < left + best.width / BLOCK; column++) {
                        sum += detail[row][column];
                    }
                }
                if (sum > most) {
                    most = sum;
                    best.setLocation(left * BLOCK, top * BLOCK);
                }
            }
        }
        return best;
    }
}
