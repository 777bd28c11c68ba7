package io.github.elic4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.elic4j.rate.Metrics;
import io.github.elic4j.testing.Fixtures;
import io.github.elic4j.testing.HardPictures;
import io.github.elic4j.testing.Samples;
import io.github.elic4j.testing.TinyModel;
import java.awt.image.BufferedImage;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TargetTest {
    private static final ElicCodec COMPACT =
            ElicCodec.builder().model(ElicModel.bundled()).build();

    private final BufferedImage photo = Samples.photo(160, 128);

    @ParameterizedTest
    @ValueSource(ints = {900, 2000})
    void aSizeCountsTheWholeFile(int bytes) throws IOException {
        EncodeOptions options =
                EncodeOptions.targetBytes(bytes).withMetadata(Metadata.none().withExif(new byte[] {7, 1, 9, 4}));
        assertThat(Elic.encode(photo, options).length).isBetween((int) (0.97 * bytes), bytes);
    }

    @ParameterizedTest
    @ValueSource(doubles = {33, 39.5})
    void aPsnrIsMetClosely(double decibels) throws IOException {
        BufferedImage back = Elic.decode(Elic.encode(photo, EncodeOptions.targetPsnr(decibels)));
        assertThat(Metrics.psnr(photo, back)).isBetween(decibels, decibels + 0.1);
    }

    @ParameterizedTest
    @ValueSource(doubles = {55, 70, 84.5})
    void aScoreIsMetClosely(double score) throws IOException {
        // A smaller picture's score jumps by a point between neighbouring qualities.
        BufferedImage larger = Samples.photo(480, 320);
        BufferedImage back = Elic.decode(Elic.encode(larger, EncodeOptions.targetSsimulacra2(score)));
        assertThat(Metrics.ssimulacra2(larger, back)).isBetween(score, score + 0.5);
    }

    @Test
    void aScoreCountsAlphaAsTheMetricDoes() throws IOException {
        BufferedImage faded = Samples.drawn(
                480, 320, BufferedImage.TYPE_INT_ARGB, (x, y) -> Samples.photoPixel(x, y) & (x + y << 24 | 0xffffff));
        assertThat(Metrics.ssimulacra2(faded, Elic.decode(Elic.encode(faded, EncodeOptions.targetSsimulacra2(80)))))
                .isBetween(80.0, 80.5);
    }

    @Test
    void aPerfectScoreNeedsAnExactPicture() throws IOException {
        assertThat(unreachable(ElicCodec.defaults(), EncodeOptions.targetSsimulacra2(100)))
                .hasMessageContaining("at quality 100");
        byte[] lines = Elic.encode(HardPictures.LINES.picture(64, 64, 1), EncodeOptions.targetSsimulacra2(100));
        assertThat(Elic.info(lines).coding()).isEqualTo(ImageInfo.Coding.EXACT);
    }

    @Test
    void easyTargetsGiveTheEndsOfTheRange() throws IOException {
        byte[] best = Elic.encode(photo, EncodeOptions.quality(100));
        assertThat(Elic.encode(photo, EncodeOptions.targetBytes(best.length))).isEqualTo(best);
        assertThat(Elic.encode(photo, EncodeOptions.targetBytes(Long.MAX_VALUE)))
                .isEqualTo(best);
        assertThat(Elic.encode(photo, EncodeOptions.targetPsnr(5)))
                .isEqualTo(COMPACT.encode(photo, EncodeOptions.quality(0)));
    }

    @Test
    void anUnreachableTargetNamesTheNearestResult() throws IOException {
        int smallest = Elic.encode(photo, EncodeOptions.quality(0)).length;
        assertThat(unreachable(ElicCodec.defaults(), EncodeOptions.targetBytes(50)))
                .hasMessageContaining("is " + smallest + " bytes, at quality 0");
        double best = Metrics.psnr(photo, Elic.decode(COMPACT.encode(photo, EncodeOptions.quality(100))));
        assertThat(unreachable(ElicCodec.defaults(), EncodeOptions.targetPsnr(70)))
                .hasMessageContainingAll("is " + Math.floor(best * 10) / 10, "quality 100");
    }

    @Test
    void aSingleRateModelHasOneTry() throws IOException {
        ElicCodec codec = ElicCodec.builder()
                .model(Fixtures.model(TinyModel.create(false)))
                .build();
        byte[] file = codec.encode(photo);
        assertThat(codec.encode(photo, EncodeOptions.targetBytes(file.length))).isEqualTo(file);
        assertThat(unreachable(codec, EncodeOptions.targetBytes(file.length - 1)))
                .hasMessageContaining("single rate");
    }

    @Test
    void targetsHoldWhereCorrectionsAndExactStorageBendTheCurve() throws IOException {
        BufferedImage patched = HardPictures.patched(Samples.photo(128, 64), 3);
        assertThat(Metrics.psnr(patched, Elic.decode(Elic.encode(patched, EncodeOptions.targetPsnr(31)))))
                .isBetween(31.0, 31.3);
        BufferedImage lines = HardPictures.LINES.picture(64, 64, 1);
        assertThat(Elic.encode(lines, EncodeOptions.targetPsnr(70)))
                .isEqualTo(Elic.encode(lines, EncodeOptions.targetBytes(200)));
    }

    private ElicException unreachable(ElicCodec codec, EncodeOptions options) {
        ElicException refusal = assertThrows(ElicException.class, () -> codec.encode(photo, options));
        assertThat(refusal.reason()).isEqualTo(ElicException.Reason.TARGET_UNREACHABLE);
        return refusal;
    }
}
