package io.github.elic4j.rate;

import static io.github.elic4j.rate.junit.RateAssertions.assertPayloadMatchesEstimate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.github.elic4j.Elic;
import io.github.elic4j.ElicCodec;
import io.github.elic4j.ElicException;
import io.github.elic4j.ElicModel;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.Quantiser;
import io.github.elic4j.internal.model.Tensor;
import io.github.elic4j.rate.junit.Tolerance;
import io.github.elic4j.testing.Fixtures;
import io.github.elic4j.testing.Samples;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class RateEstimatorTest {
    private static final RateEstimator BUNDLED = RateEstimator.of(ElicModel.bundled());

    @Test
    void matchesPyTorch() throws IOException {
        Map<String, Tensor> expected = Fixtures.vectors("compact-forward");
        double z = expected.get("z_bits").floats()[0];
        RateEstimate estimate = BUNDLED.estimate(picture(expected.get("x")), rounded(60));
        assertThat(estimate.parts().get(0).serialBits()).isCloseTo(z, withinPercentage(0.01));
        assertThat(estimate.serialBits()).isCloseTo(z + expected.get("y_bits").floats()[0], withinPercentage(0.01));
        assertThat(estimate.proxyBits())
                .isCloseTo(z + expected.get("open_y_bits").floats()[0], withinPercentage(0.01));
    }

    private static EncodeOptions rounded(double quality) {
        return EncodeOptions.quality(quality).withQuantiser(Quantiser.ROUNDING);
    }

    @Test
    void aModelWithAStepHeadMatchesPyTorch() throws IOException {
        Map<String, Tensor> expected = Fixtures.vectors("perceptual-forward");
        RateEstimate estimate = RateEstimator.of(Fixtures.model(Fixtures.referenceOverlay()))
                .estimate(picture(expected.get("x")), rounded(60));
        assertThat(estimate.serialBits()).isCloseTo(expected.get("bits").floats()[0], withinPercentage(0.05));
    }

    @ParameterizedTest
    @EnumSource
    void anEstimateFollowsTheQuantiser(Quantiser quantiser) throws IOException {
        BufferedImage photo = Samples.photo(320, 240);
        EncodeOptions options =
                EncodeOptions.quality(70).withQuantiser(quantiser).withNetworkOnly(true);
        RateEstimate estimate = RateEstimator.of(ElicCodec.defaults()).estimate(photo, options);
        assertThat(estimate.fileBytes()).isEqualTo(Elic.encode(photo, options).length);
        assertPayloadMatchesEstimate(estimate, RateEstimate::serialBits, Tolerance.around(0.5, 8));
    }

    @ParameterizedTest
    @CsvSource({"0, 33, 5.2", "50, 15, 0.9", "100, 8, 0.4"})
    void kodakPayloadsAreWithinHalfAPerCent(double quality, double proxyExcess, double parallelExcess)
            throws IOException {
        List<NamedPicture> kodak = NamedPicture.in(Fixtures.outsideImages("kodak"));
        double proxy = 0;
        double parallel = 0;
        for (NamedPicture picture : kodak) {
            RateEstimate estimate = BUNDLED.estimate(picture.image(), rounded(quality));
            assertPayloadMatchesEstimate(estimate, RateEstimate::serialBits, Tolerance.around(0.5, 8));
            proxy += 100 * (estimate.proxyBits() / estimate.serialBits() - 1);
            parallel += 100 * (estimate.parallelBits() / estimate.serialBits() - 1);
        }
        assertThat(proxy / kodak.size()).isCloseTo(proxyExcess, within(1.0));
        assertThat(parallel / kodak.size()).isCloseTo(parallelExcess, within(0.1));
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 50, 100})
    void noiseAndFlatColourStayUnderTwoPerCent(double quality) throws IOException {
        SplittableRandom random = new SplittableRandom(4);
        for (IntSupplier colours : List.<IntSupplier>of(
                random::nextInt,
                () -> random.nextBoolean() ? 0 : 0xffffff,
                () -> 0,
                () -> 0x808080,
                () -> 0xffffff,
                () -> 0xff2000)) {
            assertPayloadMatchesEstimate(Coder.atQuality(quality), filled(384, 256, colours));
        }
    }

    @Test
    void sizesAreThoseOfTheRealFileAcrossTiles() throws IOException {
        BufferedImage coffee =
                NamedPicture.of(Path.of("testdata/photos/coffee.png")).image();
        BufferedImage wide = new BufferedImage(1041, 70, BufferedImage.TYPE_3BYTE_BGR);
        wide.createGraphics().drawImage(coffee, 0, -150, 1041, 400, null);
        RateEstimate estimate = RateEstimator.of(ElicCodec.defaults()).estimate(wide, 40);
        byte[] file = Elic.encode(wide, EncodeOptions.quality(40).withNetworkOnly(true));

        assertThat(Elic.info(file).tiles()).isEqualTo(2);
        assertThat(estimate.fileBytes()).isEqualTo(file.length);
        assertThat(estimate.payloadBytes()).isEqualTo(Elic.info(file).payloadBytes());
        assertThat(estimate.parts())
                .hasSize(11)
                .allSatisfy(part -> assertThat((double) part.payloadBytes())
                        .as(part.name())
                        .isCloseTo(part.serialBits() / 8, within(5 + 0.05 * part.serialBits() / 8)));
    }

    @Test
    void theMapAddsUpAndShowsWhereTheDetailIs() throws IOException {
        BufferedImage picture = filled(200, 100, () -> 0x808080);
        picture.createGraphics().drawImage(filled(16, 16, new SplittableRandom(1)::nextInt), 160, 32, null);
        RateEstimate estimate = BUNDLED.estimate(picture, 80);
        BitMap map = estimate.map();
        double sum = 0;
        for (int row = 0; row < map.rows(); row++) {
            for (int column = 0; column < map.columns(); column++) {
                sum += map.bits(column, row);
                assertThat(map.bits(column, row)).isLessThanOrEqualTo(map.bits(10, 2));
            }
        }
        assertThat(sum).isCloseTo(estimate.serialBits(), withinPercentage(1e-6));
    }

    @Test
    void threadsDoNotChangeTheEstimate() throws IOException {
        BufferedImage noise = filled(90, 70, new SplittableRandom(2)::nextInt);
        assertThat(RateEstimator.of(ElicCodec.builder().threads(3).build())
                        .estimate(noise)
                        .toJson())
                .isEqualTo(RateEstimator.of(ElicCodec.builder().threads(1).build())
                        .estimate(noise)
                        .toJson());
    }

    @Test
    void aSingleRateModelMatchesCompressAiAndTakesNoQuality() throws IOException {
        RateEstimator official = RateEstimator.of(Fixtures.model(Fixtures.official()));
        Map<String, Tensor> expected = Fixtures.vectors("official-forward");
        BufferedImage picture = picture(expected.get("x"));
        assertThat(official.estimate(picture, EncodeOptions.defaults().withQuantiser(Quantiser.ROUNDING))
                        .serialBits())
                .isCloseTo(
                        expected.get("y_bits").floats()[0]
                                + expected.get("z_bits").floats()[0],
                        withinPercentage(0.1));
        assertThatThrownBy(() -> official.estimate(picture, 50)).isInstanceOf(ElicException.class);
    }

    private static BufferedImage filled(int width, int height, IntSupplier colours) {
        BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        for (int i = 0; i < width * height; i++) {
            image.setRGB(i % width, i / width, colours.getAsInt());
        }
        return image;
    }

    private static BufferedImage picture(Tensor x) {
        int height = x.shape()[2];
        int width = x.shape()[3];
        float[] samples = x.floats();
        BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        for (int i = 0; i < samples.length; i++) {
            image.getRaster()
                    .setSample(i % width, i / width % height, i / width / height, Math.round(255 * samples[i]));
        }
        return image;
    }
}
