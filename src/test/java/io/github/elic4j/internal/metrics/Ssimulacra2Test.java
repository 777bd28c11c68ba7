package io.github.elic4j.internal.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.github.elic4j.internal.pixels.PixelReader;
import io.github.elic4j.internal.pixels.Rect;
import io.github.elic4j.internal.runtime.Workers;
import io.github.elic4j.rate.Metrics;
import io.github.elic4j.testing.Fixtures;
import io.github.elic4j.testing.Samples;
import java.awt.image.BufferedImage;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class Ssimulacra2Test {
    private static final Workers ALONE = new Workers(Runnable::run, 1);

    /** These files declare a gamma of 2.2, which the original program obeys. So the test must too, where the API takes sRGB. */
    @ParameterizedTest
    @CsvSource({"kodim03, jpeg30, 50.37093195", "kodim13, jpeg60, 62.32418107", "kodim23, jpeg85, 83.68194223"})
    void matchesTheOriginalProgram(String name, String damage, double expected) {
        Path images = Fixtures.outsideImages("kodak");
        BufferedImage[] both = {
            Samples.read(images.resolve(name + ".png")).getSubimage(256, 128, 256, 192),
            Samples.read(images.resolve("../../vectors/" + name + "-" + damage + ".png"))
        };
        LinearRows rows = (x, y, planes) -> {
            for (int plane = 0; plane < planes.length; plane++) {
                for (int i = 0; i < planes[plane].length; i++) {
                    planes[plane][i] = (float) Math.pow(
                            (both[plane / 3].getRGB(x + i, y) >> 16 - 8 * (plane % 3) & 255) / 255.0, 1 / 0.45455);
                }
            }
        };
        assertThat(Ssimulacra2.score(rows, Rect.ofSize(256, 192), ALONE)).isCloseTo(expected, within(0.02));
    }

    /** The expected values are from the metric in PyTorch, on whole pictures. The larger sizes take several cells. */
    @ParameterizedTest
    @CsvSource({
        "1, 1, 89.036",
        "7, 3, 95.210",
        "161, 97, 87.581",
        "1100, 259, 85.286",
        "33, 2051, 85.843",
        "8203, 9, 91.239"
    })
    void matchesPyTorchAtAnySize(int width, int height, double expected) {
        BufferedImage original = Samples.photo(width, height);
        BufferedImage posterised = Samples.drawn(
                width, height, BufferedImage.TYPE_INT_RGB, (x, y) -> original.getRGB(x, y) & 0xf8f8f8 | 0x040404);
        double score = Metrics.ssimulacra2(original, posterised);
        assertThat(score).isCloseTo(expected, within(0.02));
        assertThat(Ssimulacra2.score(PixelReader.of(original), PixelReader.of(posterised), width, height, false, ALONE))
                .isEqualTo(score);
    }

    @Test
    void whatIsInvisibleDoesNotCount() {
        BufferedImage cutOut = Samples.drawn(
                90, 70, BufferedImage.TYPE_INT_ARGB, (x, y) -> Samples.photoPixel(x, y) & (x < 40 ? 0xffffff : -1));
        BufferedImage erased =
                Samples.drawn(90, 70, BufferedImage.TYPE_INT_ARGB, (x, y) -> x < 40 ? 0 : Samples.photoPixel(x, y));
        assertThat(Metrics.ssimulacra2(cutOut, erased)).isEqualTo(100);
        assertThat(Metrics.ssimulacra2(Samples.photo(90, 70), erased)).isLessThan(0);
    }
}
