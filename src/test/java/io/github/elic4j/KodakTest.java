package io.github.elic4j;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.elic4j.rate.Metrics;
import io.github.elic4j.testing.Fixtures;
import io.github.elic4j.testing.Samples;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real files, header included, against PyTorch's estimated bits and PSNR. */
class KodakTest {
    @ParameterizedTest
    @ValueSource(ints = {0, 25, 50, 75, 100})
    void sizesAndPsnrsMatchTheReference(int quality) throws IOException {
        Path folder = Fixtures.outsideImages("kodak");
        DoubleSummaryStatistics sizeRatios = new DoubleSummaryStatistics();
        DoubleSummaryStatistics psnrGains = new DoubleSummaryStatistics();
        for (String line : Files.readAllLines(Path.of("testdata/vectors/kodak-reference.tsv"))) {
            String[] fields = line.split("\t");
            if (fields[1].equals(Integer.toString(quality))) {
                BufferedImage image = Samples.read(folder.resolve(fields[0]));
                byte[] file = Elic.encode(image, EncodeOptions.quality(quality));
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
}
