package io.github.elic4j.internal.evaluation;

import io.github.elic4j.internal.pixels.PixelReader;
import io.github.elic4j.rate.Coder;
import io.github.elic4j.rate.Metrics;
import java.awt.Rectangle;
import java.awt.image.BufferedImage;
import java.io.IOException;

/** The same part of a picture in the original, through a coder, and in a JPEG file of the same size. */
public record SideBySide(BufferedImage original, Crop coded, Crop jpeg) {
    private static final int SEARCH_STEPS = 9;
    private static final int BLOCK = 16;

    /** The size and PSNR are those of the whole picture. */
    public record Crop(String setting, long bytes, double psnr, BufferedImage image) {}

    /** Where JPEG cannot match the size exactly, its file is the larger one, unless its best quality is smaller. */
    public static SideBySide of(BufferedImage picture, Coder coder, int side) throws IOException {
        BufferedImage plain = PlainPicture.of(picture);
        Rectangle part = busiestPart(plain, side);
        byte[] file = coder.encode(plain);
        Coder jpeg = jpegOfAtLeast(file.length, plain);
        return new SideBySide(
                copy(plain, part), crop(coder, file, plain, part), crop(jpeg, jpeg.encode(plain), plain, part));
    }

    private static Coder jpegOfAtLeast(int bytes, BufferedImage picture) throws IOException {
        double low = 0;
        double high = 100;
        for (int step = 0; step < SEARCH_STEPS; step++) {
            double middle = (low + high) / 2;
            if (Coder.jpeg(middle).encode(picture).length >= bytes) {
                high = middle;
            } else {
                low = middle;
            }
        }
        return Coder.jpeg(high);
    }

    private static Crop crop(Coder coder, byte[] file, BufferedImage picture, Rectangle part) throws IOException {
        BufferedImage decoded = coder.decode(file);
        return new Crop(coder.name(), file.length, Metrics.psnr(picture, decoded), copy(decoded, part));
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
