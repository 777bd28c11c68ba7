package io.github.elic4j;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.elic4j.rate.Metrics;
import io.github.elic4j.testing.Fixtures;
import io.github.elic4j.testing.Pictures;
import io.github.elic4j.testing.Samples;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real files, header included, against PyTorch's estimated bits and PSNR. */
class KodakTest {
    private static final ElicCodec COMPACT =
            ElicCodec.builder().model(ElicModel.bundled()).build();

    @ParameterizedTest
    @ValueSource(ints = {0, 50, 100})
    void sizesAndPsnrsMatchTheReference(int quality) throws IOException {
        Path folder = Fixtures.outsideImages("kodak");
        DoubleSummaryStatistics sizeRatios = new DoubleSummaryStatistics();
        DoubleSummaryStatistics psnrGains = new DoubleSummaryStatistics();
        for (String line : Files.readAllLines(Path.of("testdata/vectors/kodak-reference.tsv"))) {
            String[] fields = line.split("\t");
            if (fields[1].equals(Integer.toString(quality))) {
                BufferedImage image = Samples.read(folder.resolve(fields[0]));
                byte[] file =
                        COMPACT.encode(image, EncodeOptions.quality(quality).withQuantiser(Quantiser.ROUNDING));
                assertThat(Elic.info(file).coding()).as(fields[0]).isEqualTo(ImageInfo.Coding.NETWORK);
                sizeRatios.accept(8.0 * file.length / Double.parseDouble(fields[2]));
                psnrGains.accept(Metrics.psnr(image, Elic.decode(file)) - Double.parseDouble(fields[3]));
            }
        }
        System.out.printf(
                "Kodak at quality %d: mean size ratio %.4f, worst PSNR %+.3f dB%n",
                quality, sizeRatios.getAverage(), psnrGains.getMin());
        assertThat(sizeRatios.getCount()).isEqualTo(24);
        assertThat(sizeRatios.getAverage()).isLessThanOrEqualTo(1.01);
        assertThat(psnrGains.getMin()).isGreaterThanOrEqualTo(-0.05);
    }

    @ParameterizedTest
    @ValueSource(ints = {20, 80})
    void anOverlaysSizesAndScoresMatchTheReference(int quality) throws IOException {
        Path folder = Fixtures.outsideImages("kodak");
        ElicCodec codec = ElicCodec.builder()
                .model(Fixtures.model(Fixtures.referenceOverlay()))
                .build();
        int pictures = 0;
        for (String line : Files.readAllLines(Path.of("testdata/vectors/kodak-perceptual.tsv"))) {
            String[] fields = line.split("\t");
            if (fields[1].equals(Integer.toString(quality))) {
                BufferedImage image = Samples.read(folder.resolve(fields[0]));
                byte[] file = codec.encode(
                        image,
                        EncodeOptions.quality(quality)
                                .withQuantiser(Quantiser.ROUNDING)
                                .withNetworkOnly(true));
                assertThat(8.0 * file.length / Double.parseDouble(fields[2]))
                        .as(fields[0])
                        .isBetween(0.99, 1.01);
                // The reference blurs with a plain Gaussian, which scores a little lower than the original program.
                assertThat(Metrics.ssimulacra2(image, codec.decode(file)) - Double.parseDouble(fields[4]))
                        .as(fields[0])
                        .isBetween(-0.2, 0.5);
                pictures++;
            }
        }
        assertThat(pictures).isEqualTo(24);
    }

    @Test
    void byDefaultEveryPictureScoresAtLeast73() throws IOException {
        for (Path file : Pictures.filesIn(Fixtures.outsideImages("kodak"))) {
            BufferedImage image = Samples.read(file);
            assertThat(Metrics.ssimulacra2(image, Elic.decode(Elic.encode(image))))
                    .as(file.toString())
                    .isGreaterThanOrEqualTo(73);
        }
    }
}
