package io.github.elic4j.internal.training;

import static io.github.elic4j.testing.Fixtures.relativeError;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.github.elic4j.internal.model.Architecture;
import io.github.elic4j.internal.model.BuiltIn;
import io.github.elic4j.internal.model.Names;
import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.model.Tensor;
import io.github.elic4j.internal.training.data.Batch;
import io.github.elic4j.internal.training.graph.DeviceTensors;
import io.github.elic4j.internal.training.graph.Graph;
import io.github.elic4j.internal.training.graph.Layers;
import io.github.elic4j.internal.training.graph.NdArrays;
import io.github.elic4j.internal.training.graph.Program;
import io.github.elic4j.internal.training.graph.Value;
import io.github.elic4j.internal.training.loss.Likelihoods;
import io.github.elic4j.internal.training.loss.SquaredError;
import io.github.elic4j.testing.Fixtures;
import io.github.elic4j.train.Bits;
import io.github.elic4j.train.Loop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The graph against PyTorch's values. */
class ObjectiveTest {
    private static final double TENTH_OF_A_PERCENT = 0.1;

    /**
     * Two ReLUs get inputs of 2e-8 and 3e-7, which float32 may put on either side of zero. These are the norms that
     * move by more than 9e-4 when PyTorch, in float64 and the closed loop, is made to take the other side.
     */
    private static final Map<String, Double> ACROSS_A_TIE = Map.of(
            "g_s.6.conv_b.0.conv.4.bias", 0.0308848,
            "g_s.6.conv_b.1.conv.0.bias", 0.0149186,
            "g_s.6.conv_b.1.conv.0.weight", 0.0912041,
            "g_a.4.conv1.bias", 0.0173673);

    @ParameterizedTest
    @EnumSource(Loop.class)
    void lossAndGradientsMatchPyTorch(Loop loop) throws IOException {
        Map<String, Tensor> expected = Fixtures.vectors("compact-training");
        Map<String, Double> norms = new HashMap<>();
        List<String> lines = Files.readAllLines(Path.of("testdata/vectors/compact-gradient-norms.tsv"));
        for (String line : lines.subList(1, lines.size())) {
            String[] fields = line.split("\t");
            norms.put(fields[0], Double.parseDouble(fields[loop == Loop.OPEN ? 1 : 2]));
        }
        assertThat(norms).hasSize(358);
        Network compact = BuiltIn.COMPACT.network();
        Batch batch = new Batch(
                GraphMaps.channelsLast(expected.get("x")),
                new float[] {0.6f},
                GraphMaps.channelsLast(expected.get("y_noise")),
                GraphMaps.channelsLast(expected.get("z_noise")));
        // The vectors are of the unweighted loss.
        double weight = SquaredError.balance(compact.settings(), 0.6);
        String prefix = loop.name().toLowerCase(Locale.ROOT) + "_";
        try (DeviceTensors weights = new DeviceTensors(compact.tensors());
                DeviceTensors gradients = GraphMaps.placesFor(compact, norms.keySet());
                Objective objective = new Objective(
                        compact,
                        weights,
                        gradients,
                        new SquaredError(compact.settings()),
                        new Objective.Shape(1, 64, 128, loop, Bits.NOISE))) {
            // Twice, since a run must not depend on what the one before left in its arrays.
            objective.evaluate(batch);
            Objective.Result result = objective.evaluate(batch);
            assertClose(
                    result.scores().loss() / weight,
                    expected.get(prefix + "loss").floats()[0],
                    "loss");
            assertClose(
                    result.scores().bitsPerPixel(), expected.get(prefix + "bpp").floats()[0], "bpp");
            assertClose(result.scores().mse(), expected.get(prefix + "mse").floats()[0], "mse");
            double squares = norms.values().stream().mapToDouble(n -> n * n).sum();
            assertClose(result.gradientNorm() / weight, Math.sqrt(squares), "norm of all gradients");
            int whole = 0;
            Map<String, Tensor> found = gradients.toTensors();
            for (String name : norms.keySet()) {
                float[] gradient = found.get(name).floats();
                double sum = 0;
                for (int i = 0; i < gradient.length; i++) {
                    gradient[i] /= (float) weight;
                    sum += (double) gradient[i] * gradient[i];
                }
                double norm = Math.sqrt(sum);
                double usual = norms.get(name);
                double other = loop == Loop.CLOSED ? ACROSS_A_TIE.getOrDefault(name, usual) : usual;
                assertClose(norm, Math.abs(norm - other) < Math.abs(norm - usual) ? other : usual, name);
                Tensor stored = expected.get(prefix + "gradient." + name);
                if (stored != null) {
                    assertThat(relativeError(gradient, stored.floats()))
                            .as(name)
                            .isLessThan(1e-3);
                    whole++;
                }
            }
            assertThat(whole).isEqualTo(5);
        }
    }

    private static void assertClose(double actual, double expected, String what) {
        assertThat(actual).as(what).isCloseTo(expected, withinPercentage(TENTH_OF_A_PERCENT));
    }

    @Test
    void everyStageMatchesCompressAi() throws IOException {
        Map<String, Tensor> expected = Fixtures.vectors("official-forward");
        Network official = Fixtures.official();
        Architecture architecture = official.architecture();
        Graph graph = new Graph();
        Map<String, Value> stored = new HashMap<>();
        for (String name : List.of("x", "y", "z", "z_hat", "hyper", "y_hat")) {
            stored.put(name, GraphMaps.constant(graph, expected.get(name)));
        }
        try (DeviceTensors weights = new DeviceTensors(official.tensors())) {
            Layers layers = new Layers(graph, weights, Set.of(), graph.filled(0, 1, 1));
            Value zStep = layers.factors(Names.Z_LOG_STEP, 192);
            Value medians = graph.constant(official.medians(), 1, 1, 1, 192);
            Predicted contexts = ClosedLoop.predict(
                    layers, architecture, stored.get("y"), layers.factors(Names.Y_LOG_STEP, 320), stored.get("hyper"));
            Value residuals = graph.sub(contexts.yHat(), contexts.means());
            Map<String, Value> stages = Map.of(
                    "y", layers.apply(architecture.analysis(), stored.get("x")),
                    "z", layers.apply(architecture.hyperAnalysis(), stored.get("y")),
                    "z_hat", StraightThrough.quantise(graph, stored.get("z"), medians, zStep),
                    "hyper", layers.apply(architecture.hyperSynthesis(), stored.get("z_hat")),
                    "scales", contexts.scales(),
                    "means", contexts.means(),
                    "y_hat", contexts.yHat(),
                    "x_hat", layers.apply(architecture.synthesis(), stored.get("y_hat")),
                    "y_bits", Likelihoods.gaussianBits(graph, residuals, contexts.scales()),
                    "z_bits", Likelihoods.priorBits(layers, stored.get("z_hat"), zStep));
            try (Program program = graph.compile(stages.values(), Map.of())) {
                program.run();
                stages.forEach((name, value) -> {
                    Tensor tensor = expected.get(name);
                    float[] values = tensor.size() == 1 ? tensor.floats() : GraphMaps.channelsLast(tensor);
                    assertThat(relativeError(NdArrays.read(program.array(value)), values))
                            .as(name)
                            .isLessThan(1e-4);
                });
            }
        }
    }
}
