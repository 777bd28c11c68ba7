package io.github.elic4j.internal.training;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.elic4j.internal.model.BuiltIn;
import io.github.elic4j.internal.model.Names;
import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.model.Settings;
import io.github.elic4j.internal.model.Tensor;
import io.github.elic4j.internal.training.data.Batch;
import io.github.elic4j.internal.training.graph.DeviceTensors;
import io.github.elic4j.internal.training.graph.Graph;
import io.github.elic4j.internal.training.graph.NdArrays;
import io.github.elic4j.internal.training.graph.Program;
import io.github.elic4j.internal.training.graph.Value;
import io.github.elic4j.internal.training.loss.Distortion;
import io.github.elic4j.internal.training.loss.MsSsim;
import io.github.elic4j.internal.training.loss.Perceptual;
import io.github.elic4j.internal.training.loss.Scoring;
import io.github.elic4j.testing.Fixtures;
import io.github.elic4j.testing.Pictures;
import io.github.elic4j.testing.Samples;
import io.github.elic4j.train.Bits;
import io.github.elic4j.train.Loop;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.nd4j.linalg.api.ndarray.INDArray;

/** Each loss and its gradient against PyTorch's, on the crop that testdata/README.md describes. */
class LossesTest {
    private static final int SIDE = 192;
    private static final float[] TS = {0.6f};
    private static final int STORED_EVERY = 13;
    private static final Settings SETTINGS = BuiltIn.COMPACT.network().settings();
    private static final float[] ORIGINAL = crop();

    private static float[] crop() {
        byte[] rgb = Pictures.rgb(Samples.photo(SIDE, SIDE));
        float[] samples = new float[rgb.length];
        IntStream.range(0, rgb.length).forEach(i -> samples[i] = (rgb[i] & 255) / 255f);
        return samples;
    }

    /** With the aim that the vectors were made for. */
    private static Distortion perceptual(double floorWeight) {
        return new Perceptual(SETTINGS, new Perceptual.Goals(t -> 2.35 - 3.1 * t, floorWeight));
    }

    static Stream<Arguments> losses() {
        return Stream.of(
                Arguments.of("ms-ssim", new MsSsim(SETTINGS)),
                Arguments.of("perceptual", perceptual(0)),
                Arguments.of("floor", perceptual(4)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("losses")
    void aLossAndItsGradientMatch(String name, Distortion distortion) throws IOException {
        Map<String, Tensor> expected = Fixtures.vectors("losses");
        float[] spoilt = new float[ORIGINAL.length];
        for (int i = 0; i < spoilt.length; i++) {
            spoilt[i] = (float) (0.7 * ORIGINAL[i]
                    + 0.3 * ORIGINAL[(i + 3 * SIDE + 3) % spoilt.length]
                    + 0.02 * Math.sin(0.001 * i * i));
        }
        Graph graph = new Graph();
        try (INDArray samples = NdArrays.of(spoilt, 1, SIDE, SIDE, 3);
                INDArray rate = NdArrays.of(new float[] {0.7f}, 1, 1, 1, 1)) {
            Value decoded = graph.bind(samples, true);
            Value bits = graph.bind(rate, true);
            Scoring scoring = new Scoring(graph, distortion, graph.constant(ORIGINAL, 1, SIDE, SIDE, 3), decoded, bits);
            Map<Value, Value> gradients = graph.gradients(scoring.loss());
            try (scoring;
                    Program program = graph.compile(
                            List.of(scoring.report(), gradients.get(decoded), gradients.get(bits)), Map.of())) {
                assertClose(new float[] {(float) scoring.run(program, TS).loss()}, expected, name + ".loss");
                assertClose(NdArrays.read(program.array(gradients.get(bits))), expected, name + ".by_bits");
                float[] all = NdArrays.read(program.array(gradients.get(decoded)));
                float[] some = new float[(all.length + STORED_EVERY - 1) / STORED_EVERY];
                IntStream.range(0, some.length).forEach(i -> some[i] = all[i * STORED_EVERY]);
                assertClose(some, expected, name + ".by_samples");
            }
        }
    }

    @Test
    void soDoesAWholeStepWithAStepHead() throws IOException {
        Map<String, Tensor> expected = Fixtures.vectors("losses");
        Network network = Fixtures.referenceOverlay();
        Set<String> stored = Set.of(
                "g_a.0.weight",
                Names.Y_LOG_STEP,
                "latent_codec.y.step_head.0.log_gain",
                "latent_codec.y.step_head.2.bias");
        try (DeviceTensors weights = new DeviceTensors(network.tensors());
                DeviceTensors gradients = GraphMaps.placesFor(network, stored);
                Objective objective = new Objective(
                        network,
                        weights,
                        gradients,
                        perceptual(0),
                        new Objective.Shape(1, SIDE, SIDE, Loop.CLOSED, Bits.NOISE))) {
            Objective.Result result = objective.evaluate(new Batch(
                    ORIGINAL,
                    TS,
                    new float[12 * 12 * 320],
                    new float[3 * 3 * network.architecture().hyperChannels()]));
            assertClose(new float[] {(float) result.scores().loss()}, expected, "step.loss");
            gradients
                    .toTensors()
                    .forEach((name, gradient) -> assertClose(gradient.floats(), expected, "step.gradient." + name));
        }
    }

    private static void assertClose(float[] actual, Map<String, Tensor> expected, String name) {

        assertThat(Fixtures.relativeError(actual, expected.get(name).floats()))
                .as(name)
                .isLessThan(1e-3);
    }

    @Test
    void thePriceOfErrorsFollowsTheMissesOfItsOwnQuality() {
        Distortion distortion = perceptual(0);
        double low = distortion.weights(0)[0];
        double middle = distortion.weights(0.5)[0];
        double high = distortion.weights(1)[0];
        distortion.learn(new float[] {0, 1}, new float[] {-1, 1});
        assertThat(distortion.weights(0)[0]).isLessThan(low);
        assertThat(distortion.weights(0.5)[0]).isEqualTo(middle);
        assertThat(distortion.weights(1)[0]).isGreaterThan(high);
    }
}
