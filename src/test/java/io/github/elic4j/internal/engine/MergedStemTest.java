package io.github.elic4j.internal.engine;

import static io.github.elic4j.testing.Fixtures.relativeError;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.elic4j.internal.engine.kernel.BothKernels;
import io.github.elic4j.internal.model.BuiltIn;
import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.model.Quality;
import io.github.elic4j.internal.model.Tensor;
import io.github.elic4j.internal.pixels.Rect;
import io.github.elic4j.internal.pixels.RgbSource;
import io.github.elic4j.internal.runtime.Workers;
import io.github.elic4j.testing.Fixtures;
import java.io.IOException;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The merged first layers against the plain ones, on noise, where a wrong edge shows most. */
class MergedStemTest {
    private static final Rect SMALL = Rect.ofSize(1, 1);
    private static final Rect LARGE = Rect.ofSize(4096, 4096);

    private static final RgbSource NOISE = (left, y, count, rgb) -> {
        for (int i = 0; i < 3 * count; i++) {
            rgb[i] = (byte) new SplittableRandom(y * 100_000L + 3 * left + i).nextInt();
        }
    };

    @ParameterizedTest
    @CsvSource({"1, 1", "16, 50", "50, 16", "97, 130"})
    void givesThePlainLayersValuesAndAlwaysTheSameBits(int width, int height) throws IOException {
        Network network = BuiltIn.PERCEPTUAL.network();
        Engine engine = new Engine(network, null, 0, BothKernels.VECTOR);
        Rect pixels = Rect.ofSize(width, height);
        float[] merged = y(engine, 60, 1, LARGE, pixels);
        assertThat(relativeError(merged, y(engine, 60, 1, SMALL, pixels)))
                .isPositive()
                .isLessThan(2e-5);
        assertThat(y(engine, 60, 7, LARGE, pixels)).isEqualTo(merged);
        assertThat(y(new Engine(network, null, 1, BothKernels.PORTABLE), 60, 2, LARGE, pixels))
                .isEqualTo(merged);
    }

    @Test
    void followsTheQualityInEveryLayerWhateverItsWidth() throws IOException {
        Map<String, Tensor> tensors = new TreeMap<>(Fixtures.awkward(5).tensors());
        Map<String, int[]> wider = Map.of(
                "g_a.0", new int[] {41, 3, 5, 5},
                "g_a.1.conv1", new int[] {7, 41, 1, 1},
                "g_a.1.conv2", new int[] {5, 7, 3, 3},
                "g_a.1.conv3", new int[] {41, 5, 1, 1},
                "g_a.2", new int[] {9, 41, 5, 5});
        wider.forEach((name, shape) -> {
            tensors.put(name + ".weight", Fixtures.generated(name + ".weight", shape));
            tensors.put(name + ".bias", Fixtures.generated(name + ".bias", shape[0]));
            tensors.put(name + ".log_gain", Fixtures.generated(name + ".log_gain", 2, shape[0]));
        });
        Engine engine = new Engine(Network.of(tensors, Fixtures.awkward(5).settings()), null, 0, BothKernels.VECTOR);
        Rect pixels = Rect.ofSize(40, 40);
        for (int quality : new int[] {0, 100, 0}) {
            assertThat(relativeError(y(engine, quality, 2, LARGE, pixels), y(engine, quality, 2, SMALL, pixels)))
                    .isPositive()
                    .isLessThan(2e-5);
        }
    }

    @Test
    void aStripHasTheBitsOfTheWholePicture() throws IOException {
        Network network = BuiltIn.COMPACT.network();
        int margin = Analysis.margin(network.architecture());
        Rect latents = Rect.ofSize(2 * margin + 12, 2);
        Rect strip = new Rect(4, 0, 2 * margin + 4, 2);
        try (Session session = new Engine(network, null).open(Quality.of(60), new Workers(Runnable::run, 1))) {
            FeatureMap whole = new Analysis(session, LARGE, latents.times(16), NOISE).rows(0, 2);
            FeatureMap part = new Analysis(session, LARGE, strip.times(16), NOISE).rows(0, 2);
            assertThat(Maps.planar(4, 2, 320, (x, y, c) -> part.get(4 + margin + x, y, c)))
                    .isEqualTo(Maps.planar(4, 2, 320, (x, y, c) -> whole.get(4 + margin + x, y, c)));
        }
    }

    private static float[] y(Engine engine, int quality, int threads, Rect whole, Rect pixels) {
        try (Workers workers = new Workers(Workers.daemonExecutor(), threads);
                Session session = engine.open(Quality.of(quality), workers)) {
            Rect latents = pixels.cells(16);
            FeatureMap y = new Analysis(session, whole, pixels, NOISE).rows(0, latents.height());
            return Maps.planar(latents.width(), latents.height(), y.channels(), y::get);
        }
    }
}
