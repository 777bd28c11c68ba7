package io.github.elic4j.files;

import static io.github.elic4j.testing.Pictures.assertRefused;
import static io.github.elic4j.testing.Pictures.read;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.testing.Pictures;
import io.github.elic4j.testing.Samples;
import io.github.elic4j.testing.TiffBuilder;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.SplittableRandom;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeepSamplesTest {
    private static final String FLATTENED = "8 bits would leave";

    /** A photograph's sample from 0 to 1, with detail finer than 8 bits. */
    private static double photo(int index, int bands) {
        int pixel = index / bands;
        int rgb = Samples.photoPixel(pixel % TiffBuilder.WIDTH * 9, pixel / TiffBuilder.WIDTH * 9);
        return ((rgb >> 8 * (index % bands) & 255) + new SplittableRandom(index).nextDouble()) / 256;
    }

    private static byte[] tiff(int bands, int bits, double black, double white) {
        return new TiffBuilder(bands, bits, i -> black + (white - black) * photo(i, bands)).bytes();
    }

    @ParameterizedTest
    @CsvSource({
        "1, 16, 0, 4095",
        "3, 16, 0, 4095",
        "1, 16, 0, 16383",
        "1, 16, 29000, 31000",
        "1, 16, 0, 2",
        "1, 32, 0, 65535",
        "3, 32, 0, 255",
        "1, -32, 0, 0.001",
        "1, -64, 0.5, 0.52"
    })
    void contentInASliverOfTheRangeIsRefused(int bands, int bits, double black, double white) {
        assertRefused(tiff(bands, bits, black, white), Reason.UNSUPPORTED, FLATTENED);
    }

    @Test
    void soIsAPngOfTwelveBitsWithHotPixels() throws IOException {
        BufferedImage image = new BufferedImage(40, 30, BufferedImage.TYPE_USHORT_GRAY);
        for (int i = 0; i < 40 * 30; i++) {
            image.getRaster().setSample(i % 40, i / 40, 0, i % 100 == 0 ? 65535 - 40 * i : 4095 * photo(i, 1));
        }
        ByteArrayOutputStream png = new ByteArrayOutputStream();
        ImageIO.write(image, "png", png);
        assertRefused(png.toByteArray(), Reason.UNSUPPORTED, FLATTENED);
    }

    @ParameterizedTest
    @ValueSource(doubles = {255, 1.1, -0.1, Double.NaN, Double.POSITIVE_INFINITY})
    void oneFloatOutOfRangeIsRefused(double stray) {
        for (int bits : new int[] {-32, -64}) {
            byte[] file = new TiffBuilder(3, bits, i -> i == 3500 ? stray : photo(i, 3)).bytes();
            assertRefused(file, Reason.UNSUPPORTED, "outside 0 to 1");
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 16, 65535, 1", "3, 16, 65535, 1", "3, 16, 65535, 0.12", "1, 32, 4294967295, 1", "3, -32, 1, 1"})
    void aPhotographIsRoundedEvenIfItIsDark(int bands, int bits, double full, double exposure) throws IOException {
        byte[] rgb = Pictures.rgb(read(tiff(bands, bits, 0, full * exposure)));
        for (int i = 0; i < rgb.length; i++) {
            double expected = 255 * exposure * photo(i * bands / 3, bands);
            assertThat(Math.abs((rgb[i] & 255) - expected)).isLessThan(0.51);
        }
    }

    @Test
    void soIsALowKeyOneInGrey() throws IOException {
        // Nine pixels in ten lie in the lowest 12 bits.
        byte[] file = new TiffBuilder(1, 16, i -> (i < 120 ? 550 * i : 4095 * photo(i, 1))).bytes();
        assertThat(Pictures.rgb(read(file))[3 * 119] & 255).isEqualTo(255);
    }

    @Test
    void aDrawingOfFewColoursIsNotTakenForFlattened() throws IOException {
        byte[] flat = new TiffBuilder(3, 16, i -> 2560 + 20 * (i % 3)).bytes();
        assertThat(Pictures.rgb(read(flat))).containsOnly(10);
        byte[] unevenlyRounded = new TiffBuilder(1, 16, i -> 257 * 50 * (i % 3) + i % 2).bytes();
        assertThat(Pictures.rgb(read(unevenlyRounded))).containsOnly(0, 50, 100);
    }
}
