package io.github.elic4j.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.files.Picture;
import io.github.elic4j.internal.pixels.PixelReader;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.imageio.ImageIO;

/** The files of testdata/pictures, and how far apart two pictures look. */
public final class Pictures {
    public static final Path FOLDER = Path.of("testdata/pictures");

    private Pictures() {}

    public static Path readable(String name) {
        return FOLDER.resolve("readable").resolve(name);
    }

    public static List<Path> readable() throws IOException {
        return filesIn(FOLDER.resolve("readable"));
    }

    public static List<Path> filesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        }
    }

    /** How ImageMagick shows a readable file. */
    public static BufferedImage expected(Path file) throws IOException {
        return ImageIO.read(
                FOLDER.resolve("expected/" + file.getFileName() + ".png").toFile());
    }

    /** A small file's samples. */
    public static BufferedImage read(byte[] file) throws IOException {
        return Picture.read(file, 1 << 20).samples();
    }

    public static void assertRefused(byte[] file, Reason reason, String cause) {
        assertThatThrownBy(() -> read(file))
                .hasMessageContaining(cause)
                .isInstanceOfSatisfying(
                        ElicException.class, e -> assertThat(e.reason()).isEqualTo(reason));
    }

    public static byte[] profile(String name) {
        try {
            return Files.readAllBytes(FOLDER.resolve(name + ".icc"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Part of a photograph, with its own raster. */
    public static BufferedImage photo(int width, int height, int type) throws IOException {
        BufferedImage image = new BufferedImage(width, height, type);
        image.createGraphics()
                .drawImage(ImageIO.read(Path.of("testdata/photos/coffee.png").toFile()), -200, -100, null);
        return image;
    }

    public static byte[] rgb(BufferedImage image) {
        return PixelReader.of(image).readRgb();
    }

    public static byte[] alpha(BufferedImage image) {
        PixelReader reader = PixelReader.of(image);
        byte[] alpha = new byte[reader.width() * reader.height()];
        byte[] row = new byte[reader.width()];
        for (int y = 0; y < reader.height(); y++) {
            reader.readAlpha(0, y, row.length, row);
            System.arraycopy(row, 0, alpha, y * row.length, row.length);
        }
        return alpha;
    }

    /** The root mean square difference of the colours, each pixel weighted by its alpha in {@code expected}. */
    public static double distance(BufferedImage actual, BufferedImage expected) {
        if (actual.getWidth() != expected.getWidth() || actual.getHeight() != expected.getHeight()) {
            throw new AssertionError(actual.getWidth() + "x" + actual.getHeight() + " in place of "
                    + expected.getWidth() + "x" + expected.getHeight());
        }
        byte[] one = rgb(actual);
        byte[] other = rgb(expected);
        byte[] alpha = alpha(expected);
        double sum = 0;
        for (int i = 0; i < one.length; i++) {
            sum += Math.pow(((one[i] & 255) - (other[i] & 255)) * (alpha[i / 3] & 255) / 255.0, 2);
        }
        return Math.sqrt(sum / one.length);
    }
}
