package io.github.elic4j.internal.training;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.github.elic4j.internal.model.Tensor;
import io.github.elic4j.internal.training.graph.DeviceTensors;
import io.github.elic4j.internal.training.graph.NdArrays;
import io.github.elic4j.testing.Fixtures;
import io.github.elic4j.train.Loop;
import io.github.elic4j.train.Preset;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.nd4j.linalg.api.ndarray.INDArray;

class AdamTest {
    @Test
    void followsThePapersFormulaAndClipsASpike() {
        Map<String, Tensor> start = Map.of("w", Tensor.of(new float[] {1, 1}, 2));
        double[] gradients = {0.5, -0.5, 100};
        double[] clipped = {0.5, -0.5, 1};
        double weight = 1;
        double mean = 0;
        double square = 0;
        try (DeviceTensors weights = new DeviceTensors(start);
                INDArray gradient = NdArrays.zeros(2);
                Adam adam =
                        new Adam(Fixtures.layersOf(Preset.TINY), weights, Adam.State.fresh(start, start.keySet()))) {
            adam.follow(name -> gradient);
            for (int t = 1; t <= gradients.length; t++) {
                NdArrays.write(new float[] {(float) gradients[t - 1], 0}, gradient);
                adam.update(0.1 * t, Math.abs(gradients[t - 1]));
                mean = 0.9 * mean + 0.1 * clipped[t - 1];
                square = 0.99 * square + 0.01 * clipped[t - 1] * clipped[t - 1];
                weight -= 0.1 * t * mean / (1 - Math.pow(0.9, t)) / Math.sqrt(square / (1 - Math.pow(0.99, t)));
                assertThat(NdArrays.read(weights.get("w")))
                        .containsExactly(new float[] {(float) weight, 1}, within(1e-5f));
            }
        }
    }

    @Test
    void theScheduleWarmsUpDecaysAndClosesTheLoop() {
        Recipe recipe =
                NetworksTest.with(Map.of(Recipe.STEPS, "1000", Recipe.LEARNING_RATE, "1", Recipe.OPEN_SHARE, "0.25"));
        assertThat(recipe.learningRateAt(0)).isEqualTo(0.02);
        assertThat(recipe.learningRateAt(200)).isEqualTo(1);
        assertThat(recipe.learningRateAt(650)).isCloseTo(0.5, within(1e-9));
        assertThat(recipe.loopAt(249)).isEqualTo(Loop.OPEN);
        assertThat(recipe.loopAt(250)).isEqualTo(Loop.CLOSED);
    }
}
