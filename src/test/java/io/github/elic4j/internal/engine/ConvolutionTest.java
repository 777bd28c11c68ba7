package io.github.elic4j.internal.engine;

import static io.github.elic4j.testing.Fixtures.relativeError;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.elic4j.internal.engine.kernel.Arena;
import io.github.elic4j.internal.engine.kernel.BothKernels;
import io.github.elic4j.internal.engine.kernel.Kernels;
import io.github.elic4j.internal.model.Layer.Conv;
import io.github.elic4j.internal.model.Layer.Kind;
import io.github.elic4j.internal.model.Layer.Residual;
import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.model.Quality;
import io.github.elic4j.internal.model.Tensor;
import io.github.elic4j.internal.pixels.Rect;
import io.github.elic4j.internal.runtime.Workers;
import io.github.elic4j.testing.Fixtures;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every convolution of a network with awkward widths and kernels, on both kernels, against the definition. */
class ConvolutionTest {
    @ParameterizedTest
    @CsvSource({"1, 1, 5", "3, 9, 3", "13, 6, 7", "17, 18, 5"})
    void bothKernelsGiveTheSameBitsAndTheRightValues(int width, int height, int kernel) throws IOException {
        Network network = Fixtures.awkward(kernel);
        Random random = new Random(width);
        for (Conv conv : network.architecture().convs()) {
            // The two that touch the picture and the aggregations' first have other entrances.
            if (conv.role().touchesPicture() || conv.spatialInputs() > 0) {
                continue;
            }
            FeatureMap input = Maps.of(width, height, conv.in(), (x, y, c) -> (float) random.nextGaussian());
            float[] portable = run(network, conv, input, BothKernels.PORTABLE);
            assertThat(run(network, conv, input, BothKernels.VECTOR))
                    .as(conv.name())
                    .isEqualTo(portable);
            float[] weights = network.weights(conv);
            float[] bias = network.values(conv.bias());
            float[] expected = values(conv, input, (x, y, c) -> definition(conv, weights, bias, input, x, y, c));
            assertThat(relativeError(portable, expected)).as(conv.name()).isLessThan(3e-5);
        }
    }

    @Test
    void aGainInAResidualLeavesItsInputAlone() throws IOException {
        Network plain = Fixtures.awkward(5);
        Residual residual = (Residual) plain.architecture().analysis().layers().get(1);
        int channels = residual.expand().out();
        float[] doubling = new float[2 * channels];
        Arrays.fill(doubling, (float) Math.log(2));
        Map<String, Tensor> tensors = new TreeMap<>(plain.tensors());
        tensors.put(residual.expand().logGain(), Tensor.of(doubling, 2, channels));
        Maps.Values input = (x, y, c) -> (float) Math.sin(x + 7 * y + 50 * c);
        try (Session without = open(plain);
                Session with = open(Network.of(tensors, plain.settings()))) {
            FeatureMap once = without.run(residual, Maps.of(5, 5, channels, input));
            FeatureMap twice = with.run(residual, Maps.of(5, 5, channels, input));
            float[] expected = Maps.planar(5, 5, channels, (x, y, c) -> 2 * once.get(x, y, c) - input.get(x, y, c));
            assertThat(relativeError(Maps.planar(5, 5, channels, twice::get), expected))
                    .isLessThan(3e-5);
        }
    }

    private static Session open(Network network) {
        return new Engine(network, null).open(Quality.of(50), new Workers(Runnable::run, 1));
    }

    private static float[] run(Network network, Conv conv, FeatureMap input, Function<Arena, Kernels> kernels) {
        try (Session session =
                new Engine(network, null, 0, kernels).open(Quality.SINGLE_RATE, new Workers(Runnable::run, 1))) {
            return values(conv, input, session.run(conv, input)::get);
        }
    }

    /** A checkerboard has no output at the anchors; those count as 1. */
    private static float[] values(Conv conv, FeatureMap input, Maps.Values output) {
        Rect area = conv.kind() == Kind.TRANSPOSED
                ? input.area().times(conv.stride())
                : input.area().cells(conv.stride());
        return Maps.planar(
                area.width(),
                area.height(),
                conv.out(),
                (x, y, c) -> conv.kind() == Kind.CHECKERBOARD && (x + y) % 2 == 0 ? 1 : output.get(x, y, c));
    }

    private static float definition(Conv conv, float[] weights, float[] bias, FeatureMap in, int x, int y, int out) {
        int k = conv.kernel();
        boolean transposed = conv.kind() == Kind.TRANSPOSED;
        double sum = bias[out];
        for (int tap = 0; tap < k * k; tap++) {
            int dx = tap % k - k / 2;
            int dy = tap / k - k / 2;
            if (transposed && ((x - dx) % conv.stride() != 0 || (y - dy) % conv.stride() != 0)) {
                continue;
            }
            int inX = transposed ? (x - dx) / conv.stride() : x * conv.stride() + dx;
            int inY = transposed ? (y - dy) / conv.stride() : y * conv.stride() + dy;
            for (int c = 0; c < conv.in() && inX >= 0 && inY >= 0 && inX < in.width() && inY < in.height(); c++) {
                int pair = transposed ? c * conv.out() + out : out * conv.in() + c;
                sum += (double) weights[pair * k * k + tap] * in.get(inX, inY, c);
            }
        }
        return (float) (conv.relu() ? Math.max(0, sum) : sum);
    }
}
