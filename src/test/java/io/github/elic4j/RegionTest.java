package io.github.elic4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.elic4j.ImageInfo.Coding;
import io.github.elic4j.testing.HardPictures;
import io.github.elic4j.testing.Samples;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RegionTest {
    @ParameterizedTest
    @CsvSource({"NETWORK,1100,140", "CORRECTED,1100,140", "CORRECTED,70,1100", "EXACT,1100,1100"})
    void regionsAndSubsamplingGiveThePixelsOfAFullDecode(Coding coding, int width, int height) throws IOException {
        BufferedImage colour = switch (coding) {
            case NETWORK -> Samples.photo(width, height);
            case CORRECTED -> HardPictures.patched(Samples.photo(width, height), 1);
            case EXACT -> HardPictures.LINES.picture(width, height, 1);
        };
        BufferedImage image = Samples.drawn(
                width,
                height,
                BufferedImage.TYPE_INT_ARGB,
                (x, y) -> (x + 3 * y) << 24 | colour.getRGB(x, y) & 0xffffff);
        byte[] file = Elic.encode(image);
        assertThat(Elic.info(file).coding()).isEqualTo(coding);
        BufferedImage full = Elic.decode(file);

        SplittableRandom random = new SplittableRandom(2);
        for (int i = 0; i < 6; i++) {
            int x = Math.max(0, width - 1 - random.nextInt(150));
            int y = Math.max(0, height - 1 - random.nextInt(150));
            int w = i % 2 == 0 ? width - x : 1 + random.nextInt(width - x);
            int h = i % 2 == 0 ? height - y : 1 + random.nextInt(height - y);
            int nx = 1 + i;
            int ny = 1 + i / 2;
            BufferedImage part = Elic.decode(
                    file, DecodeOptions.defaults().withRegion(x, y, w, h).withSubsampling(nx, ny));
            BufferedImage expected = Samples.drawn(
                    (w + nx - 1) / nx,
                    (h + ny - 1) / ny,
                    BufferedImage.TYPE_INT_ARGB,
                    (u, v) -> full.getRGB(x + u * nx, y + v * ny));
            assertThat(pixels(part)).isEqualTo(pixels(expected));
        }
    }

    private static int[] pixels(BufferedImage image) {
        return image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth());
    }

    @Test
    void aRegionNeedsOnlyTheTilesAroundIt() throws IOException {
        byte[] file = Elic.encode(Samples.photo(1100, 20));
        DecodeOptions far = DecodeOptions.defaults().withRegion(0, 0, 100, 20);
        int[] expected = pixels(Elic.decode(file, far));
        file[file.length - 10] ^= 1;
        assertThat(pixels(Elic.decode(file, far))).isEqualTo(expected);
        // This one ends in the sound tile, but g_s reads across the border.
        assertThatThrownBy(() -> Elic.decode(file, far.withRegion(1000, 0, 20, 20)))
                .isInstanceOf(ElicException.class)
                .hasMessageContaining("tile 1");
    }
}
