package io.github.elic4j.rate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.github.elic4j.Elic;
import io.github.elic4j.ElicCodec;
import io.github.elic4j.ElicModel;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.Quantiser;
import io.github.elic4j.internal.model.Tensor;
import io.github.elic4j.testing.Fixtures;
import io.github.elic4j.testing.Pictures;
import io.github.elic4j.testing.Samples;
import io.github.elic4j.train.Loop;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class LatentsTest {
    private static final RateEstimator ESTIMATOR = RateEstimator.of(ElicCodec.defaults());
    private static final EncodeOptions OPTIONS = EncodeOptions.quality(40).withNetworkOnly(true);

    /** The last spans two tiles. */
    @ParameterizedTest
    @CsvSource({"150, 97, TRELLIS", "150, 97, ROUNDING", "1, 1, TRELLIS", "1100, 40, TRELLIS"})
    void theyAddUpToTheEstimateAndGiveTheDecodersPixels(int width, int height, Quantiser quantiser) throws IOException {
        BufferedImage photo = Samples.photo(width, height);
        EncodeOptions options = OPTIONS.withQuantiser(quantiser);
        RateEstimate estimate = ESTIMATOR.estimate(photo, options);
        Latents closed = ESTIMATOR.latents(photo, options, Loop.CLOSED);
        assertThat(closed.bits()).isCloseTo(estimate.serialBits(), withinPercentage(1e-4));
        assertThat(ESTIMATOR.latents(photo, options, Loop.OPEN).bits())
                .isCloseTo(estimate.proxyBits(), withinPercentage(1e-4));
        assertThat(Pictures.rgb(closed.picture(closed.get(Latents.Part.Y_HAT))))
                .isEqualTo(Pictures.rgb(Elic.decode(Elic.encode(photo, options))));
    }

    @Test
    void aGreyPictureStaysGrey() throws IOException {
        BufferedImage grey = Samples.drawn(
                70, 50, BufferedImage.TYPE_INT_RGB, (x, y) -> (Samples.photoPixel(x, y) >> 8 & 255) * 0x010101);
        Latents latents = ESTIMATOR.latents(grey, OPTIONS, Loop.CLOSED);
        assertThat(Pictures.rgb(latents.picture(latents.get(Latents.Part.Y_HAT))))
                .isEqualTo(Pictures.rgb(Elic.decode(Elic.encode(grey, OPTIONS))));
    }

    @ParameterizedTest
    @EnumSource(Loop.class)
    void theyArePyTorchs(Loop loop) throws IOException {
        Map<String, Tensor> expected = Fixtures.vectors("compact-forward");
        float[] x = expected.get("x").floats();
        BufferedImage crop = Samples.drawn(
                112,
                80,
                BufferedImage.TYPE_INT_RGB,
                (column, row) -> IntStream.range(0, 3)
                        .reduce(0, (rgb, c) -> rgb << 8 | Math.round(255 * x[(c * 80 + row) * 112 + column])));
        Latents latents = RateEstimator.of(ElicModel.bundled())
                .latents(crop, EncodeOptions.quality(60).withQuantiser(Quantiser.ROUNDING), loop);
        String prefix = loop == Loop.OPEN ? "open_" : "";
        Map.of(
                        Latents.Part.Y,
                        "y",
                        Latents.Part.Z,
                        "z",
                        Latents.Part.Z_HAT,
                        "z_hat",
                        Latents.Part.Y_HAT,
                        prefix + "y_hat",
                        Latents.Part.MEANS,
                        prefix + "means",
                        Latents.Part.SCALES,
                        prefix + "scales")
                .forEach((part, name) -> assertThat(Fixtures.relativeError(
                                latents.get(part).toArray(), expected.get(name).floats()))
                        .as(name)
                        .isLessThan(1e-4));
        float[] symbols = latents.get(Latents.Part.SYMBOLS).toArray();
        float[] steps = latents.get(Latents.Part.STEPS).toArray();
        float[] rebuilt = loop == Loop.OPEN
                ? new float[symbols.length]
                : latents.get(Latents.Part.MEANS).toArray();
        IntStream.range(0, symbols.length).forEach(i -> rebuilt[i] += symbols[i] * steps[i]);
        assertThat(rebuilt).containsExactly(latents.get(Latents.Part.Y_HAT).toArray(), within(1e-6f));
    }

    @Test
    void anEditShowsWhereItWasMadeAndLeavesTheLatentsAlone() throws IOException {
        Latents latents = ESTIMATOR.latents(Samples.photo(400, 48), OPTIONS, Loop.CLOSED);
        LatentMap yHat = latents.get(Latents.Part.Y_HAT);
        IntStream.range(0, yHat.channels()).forEach(channel -> yHat.set(channel, 1, 2, 0));
        BufferedImage edited = latents.picture(yHat);
        BufferedImage plain = latents.picture(latents.get(Latents.Part.Y_HAT));
        assertThat(Metrics.psnr(plain.getSubimage(32, 16, 16, 16), edited.getSubimage(32, 16, 16, 16)))
                .isLessThan(25);
        assertThat(Metrics.psnr(plain.getSubimage(200, 0, 200, 48), edited.getSubimage(200, 0, 200, 48)))
                .isGreaterThan(60);
        assertThatThrownBy(() -> latents.picture(latents.get(Latents.Part.Z_HAT)))
                .hasMessageContaining("[1, 320, 3, 25]");
        assertThatThrownBy(() -> yHat.set(0, 0, 0, Float.NaN)).isInstanceOf(IllegalArgumentException.class);
    }
}
