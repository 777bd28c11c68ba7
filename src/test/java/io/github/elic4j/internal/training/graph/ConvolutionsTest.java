package io.github.elic4j.internal.training.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConvolutionsTest {
    /** The way that a card takes, run here on whichever device there is. */
    @ParameterizedTest
    @CsvSource({"false, 3, 1", "false, 5, 2", "true, 3, 1", "true, 5, 2"})
    void windowsGiveTheValuesAndGradientsOfNd4jsOwn(boolean transposed, int k, int stride) {
        List<float[]> expected = run(false, transposed, k, stride);
        List<float[]> actual = run(true, transposed, k, stride);
        for (int i = 0; i < expected.size(); i++) {
            assertThat(actual.get(i)).as("array %d", i).containsExactly(expected.get(i), within(1e-3f));
        }
    }

    private static List<float[]> run(boolean byWindows, boolean transposed, int k, int stride) {
        SplittableRandom random = new SplittableRandom(k);
        Graph graph = new Graph();
        Value x = trained(graph, random, 2, 4, 6, 3);
        Value weights = transposed ? trained(graph, random, k, k, 5, 3) : trained(graph, random, k, k, 3, 5);
        Value bias = trained(graph, random, 5);
        Convolutions convolutions = new Convolutions(graph, byWindows);
        Value y = transposed
                ? convolutions.transposed(x, weights, bias, stride)
                : convolutions.plain(x, weights, bias, stride);
        Map<Value, Value> gradients = graph.gradients(graph.square(y));
        List<Value> outputs = List.of(y, gradients.get(x), gradients.get(weights), gradients.get(bias));
        try (Program program = graph.compile(outputs, Map.of())) {
            program.run();
            return outputs.stream()
                    .map(output -> NdArrays.read(program.array(output).dup()))
                    .toList();
        }
    }

    private static Value trained(Graph graph, SplittableRandom random, long... shape) {
        float[] values = new float[(int) Arrays.stream(shape).reduce(1, Math::multiplyExact)];
        for (int i = 0; i < values.length; i++) {
            values[i] = random.nextFloat() - 0.5f;
        }
        return graph.bind(NdArrays.of(values, shape), true);
    }
}
