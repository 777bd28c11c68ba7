package io.github.elic4j.testing;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.IntBinaryOperator;
import javax.imageio.ImageIO;

/** Pictures of any size, and the measure that the block floor is stated in. */
public final class Samples {
    private static final BufferedImage COFFEE = read(Path.of("testdata/photos/coffee.png"));

    private Samples() {}

    public static BufferedImage read(Path file) {
        try {
            return ImageIO.read(file.toFile());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A photograph, mirrored as often as the size needs. */
    public static BufferedImage photo(int width, int height) {
        return drawn(width, height, BufferedImage.TYPE_3BYTE_BGR, Samples::photoPixel);
    }

    public static int photoPixel(int x, int y) {
        return COFFEE.getRGB(mirrored(x + 200, COFFEE.getWidth()), mirrored(y + 100, COFFEE.getHeight()));
    }

    private static int mirrored(int at, int size) {
        return at / size % 2 == 0 ? at % size : size - 1 - at % size;
    }

    public static BufferedImage drawn(int width, int height, int type, IntBinaryOperator argb) {
        BufferedImage image = new BufferedImage(width, height, type);
        for (int y = 0; y < height; y++) {
            for (int x = 0; x < width; x++) {
                image.setRGB(x, y, argb.applyAsInt(x, y));
            }
        }
        return image;
    }

    public static double floor(double quality) {
        return 17 + 0.13 * quality;
    }

    public static double worstBlock(BufferedImage original, BufferedImage decoded) {
        return Arrays.stream(blockPsnrs(original, decoded)).min().orElseThrow();
    }

    /** Of each 16x16 block, row by row, over visible pixels. */
    public static double[] blockPsnrs(BufferedImage original, BufferedImage decoded) {
        byte[] wanted = Pictures.rgb(original);
        byte[] got = Pictures.rgb(decoded);
        byte[] alpha = Pictures.alpha(original);
        int width = original.getWidth();
        int columns = (width + 15) / 16;
        double[] errors = new double[columns * ((original.getHeight() + 15) / 16)];
        int[] counts = new int[errors.length];
        for (int i = 0; i < wanted.length; i++) {
            if (alpha[i / 3] != 0) {
                int block = i / 3 / width / 16 * columns + i / 3 % width / 16;
                int error = (wanted[i] & 255) - (got[i] & 255);
                errors[block] += error * error;
                counts[block]++;
            }
        }
        Arrays.setAll(errors, block -> 10 * Math.log10(255.0 * 255 * Math.max(1, counts[block]) / errors[block]));
        return errors;
    }
}
