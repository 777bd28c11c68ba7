package io.github.elic4j.internal.training;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.github.elic4j.ElicException;
import io.github.elic4j.internal.model.BuiltIn;
import io.github.elic4j.internal.model.Names;
import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.model.Settings;
import io.github.elic4j.internal.training.graph.DeviceTensors;
import io.github.elic4j.internal.training.graph.Graph;
import io.github.elic4j.internal.training.graph.Layers;
import io.github.elic4j.internal.training.graph.NdArrays;
import io.github.elic4j.internal.training.graph.Program;
import io.github.elic4j.internal.training.graph.Value;
import io.github.elic4j.internal.training.loss.Likelihoods;
import io.github.elic4j.testing.Fixtures;
import io.github.elic4j.train.Preset;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class NetworksTest {
    private static final Recipe PLAIN = Recipe.forNewModel("tiny");

    @Test
    void compactHasTheBundledModelsTensors() throws ElicException {
        Network compact = Networks.fresh(Preset.COMPACT.blueprint(), PLAIN);
        assertSameShapes(compact, BuiltIn.COMPACT.network());
        assertThat(compact.settings()).isEqualTo(BuiltIn.COMPACT.network().settings());
    }

    @Test
    void aSingleRateElicHasCompressAisTensors() throws IOException {
        Network elic = Networks.fresh(Preset.ELIC.blueprint(), PLAIN.with(Map.of(Recipe.LAMBDA, "0.015")));
        assertSameShapes(elic, Fixtures.official());
        assertThat(elic.settings()).isEqualTo(new Settings(0, 0.015, 0.015));
    }

    private static void assertSameShapes(Network actual, Network expected) {
        assertThat(actual.tensors().keySet()).isEqualTo(expected.tensors().keySet());
        actual.tensors()
                .forEach((name, tensor) -> assertThat(tensor.shape())
                        .as(name)
                        .isEqualTo(expected.tensors().get(name).shape()));
    }

    @Test
    void theOuterQuantilesCutOffThePriorsTails() throws ElicException {
        Network solved = Networks.withSolvedQuantiles(BuiltIn.COMPACT.network());
        assertThat(solved.hash()).isEqualTo(BuiltIn.COMPACT.hash());
        float[] quantiles = solved.values(Names.QUANTILES);
        int channels = quantiles.length / 3;
        float[] outer = new float[2 * channels];
        for (int c = 0; c < channels; c++) {
            outer[c] = quantiles[3 * c];
            outer[channels + c] = quantiles[3 * c + 2];
        }
        // The graph's prior is written apart from the one that was solved.
        Graph graph = new Graph();
        try (DeviceTensors weights = new DeviceTensors(solved.tensors())) {
            Layers layers = new Layers(graph, weights, Set.of(), graph.filled(0, 1, 1));
            Value logits = Likelihoods.logits(layers, graph.constant(outer, 1, 1, 2, channels));
            try (Program program = graph.compile(List.of(logits), Map.of())) {
                program.run();
                float[] found = NdArrays.read(program.array(logits));
                float target = (float) Math.log(2 / 1e-9 - 1);
                for (int i = 0; i < found.length; i++) {
                    assertThat(found[i]).isCloseTo(i < channels ? -target : target, withinPercentage(0.1));
                }
            }
        }
    }

    @Test
    void oneLambdaKeepsARatedModelsFactorsAtThatRate() throws ElicException {
        Network rated = BuiltIn.COMPACT.network();
        String lambda = Double.toString(rated.settings().lambda(0.3));
        Network single = Networks.toFineTune(rated, null, PLAIN.with(Map.of(Recipe.LAMBDA, lambda)));
        assertThat(single.hasQualitySetting()).isFalse();
        assertThat(Fixtures.relativeError(
                        single.factors(Names.Y_LOG_STEP, 320, 0), rated.factors(Names.Y_LOG_STEP, 320, 0.3)))
                .isLessThan(1e-6);
    }

    @Test
    void refusesWhatCannotBeTrained() throws ElicException {
        Recipe encoderAtOneRate = PLAIN.with(Map.of(Recipe.ENCODER_ONLY, "true", Recipe.LAMBDA, "0.01"));
        assertThatThrownBy(() -> Networks.fresh(Preset.TINY.blueprint(), encoderAtOneRate))
                .hasMessageContaining("trained model");
        assertThatThrownBy(() -> Networks.toFineTune(BuiltIn.COMPACT.network(), null, encoderAtOneRate))
                .hasMessageContaining("give no lambda");
        Network unlabelled = Network.of(BuiltIn.COMPACT.network().tensors(), new Settings(0, 0, 0));
        assertThatThrownBy(() -> Networks.toFineTune(unlabelled, null, PLAIN))
                .hasMessageContaining("record its lambda");
    }
}
