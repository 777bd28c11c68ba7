package io.github.elic4j.internal.training.optimiser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.github.elic4j.internal.model.Tensor;
import io.github.elic4j.internal.training.graph.NdArrays;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class AdamTest {
    @Test
    void followsThePapersFormulaAndClipsASpike() {
        Map<String, Tensor> start = Map.of("w", Tensor.of(new float[] {1, 1}, 2));
        double[] gradients = {0.5, -0.5, 100};
        double[] clipped = {0.5, -0.5, 1};
        double weight = 1;
        double mean = 0;
        double square = 0;
        try (Adam adam = new Adam(start, Map.of("w", 1.0), Adam.State.fresh(start, start.keySet(), false))) {
            for (int t = 1; t <= gradients.length; t++) {
                NdArrays.write(
                        new float[] {(float) gradients[t - 1], 0},
                        adam.gradients().get("w"));
                adam.update(0.1 * t, Math.abs(gradients[t - 1]));
                mean = 0.9 * mean + 0.1 * clipped[t - 1];
                square = 0.99 * square + 0.01 * clipped[t - 1] * clipped[t - 1];
                weight -= 0.1 * t * mean / (1 - Math.pow(0.9, t)) / Math.sqrt(square / (1 - Math.pow(0.99, t)));
                assertThat(NdArrays.read(adam.weights().get("w")))
                        .containsExactly(new float[] {(float) weight, 1}, within(1e-5f));
            }
        }
    }

    /** A bowl that is a thousand times steeper one way than another, and lies askew to the weights' own axes. */
    @Test
    void soapFindsTheFloorOfASlantedValleySooner() {
        assertThat(heightAfterDescent(true)).isLessThan(heightAfterDescent(false) / 4);
    }

    private static double heightAfterDescent(boolean soap) {
        Map<String, Tensor> start = Map.of("w", Tensor.of(new float[] {3, -2, 2, -3}, 2, 2, 1, 1));
        SplittableRandom noise = new SplittableRandom(1);
        double height = 0;
        try (Adam adam = new Adam(start, Map.of("w", 1.0), Adam.State.fresh(start, start.keySet(), soap))) {
            for (int step = 0; step < 150; step++) {
                float[] w = NdArrays.read(adam.weights().get("w"));
                float[] gradient = new float[4];
                height = 0;
                for (int i = 0; i < 4; i += 2) {
                    double across = 1000 * (w[i] + w[i + 1] + 0.1 * noise.nextGaussian());
                    double along = w[i] - w[i + 1];
                    gradient[i] = (float) (across + along);
                    gradient[i + 1] = (float) (across - along);
                    height += along * along;
                }
                NdArrays.write(gradient, adam.gradients().get("w"));
                adam.update(0.05, 1);
            }
        }
        return height;
    }
}
