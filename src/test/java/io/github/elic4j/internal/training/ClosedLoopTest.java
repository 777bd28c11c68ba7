package io.github.elic4j.internal.training;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.ElicModel;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.Quantiser;
import io.github.elic4j.internal.latent.LatentRun;
import io.github.elic4j.internal.latent.RunQuantiser;
import io.github.elic4j.internal.model.Architecture;
import io.github.elic4j.internal.model.BuiltIn;
import io.github.elic4j.internal.model.Names;
import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.training.graph.DeviceTensors;
import io.github.elic4j.internal.training.graph.Graph;
import io.github.elic4j.internal.training.graph.Layers;
import io.github.elic4j.internal.training.graph.NdArrays;
import io.github.elic4j.internal.training.graph.Program;
import io.github.elic4j.internal.training.graph.Value;
import io.github.elic4j.testing.DeafObserver;
import io.github.elic4j.testing.Fixtures;
import io.github.elic4j.testing.Pictures;
import io.github.elic4j.testing.Samples;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What the trainer learns on is what the coder does. */
class ClosedLoopTest {
    private static final int WIDTH = 128;
    private static final int HEIGHT = 64;

    @Test
    void itGivesTheSerialLoopsMeansScalesAndLatents() throws IOException {
        Network network = BuiltIn.COMPACT.network();
        Architecture architecture = network.architecture();
        int channels = architecture.latentChannels();
        BufferedImage picture = Samples.photo(WIDTH, HEIGHT);

        float[][] coded = new float[3][WIDTH / 16 * HEIGHT / 16 * channels];
        new DeafObserver() {
            @Override
            public void serialRun(LatentRun run, RunQuantiser quantiser, int streamBytes) {
                for (int i = 0; i < run.length(); i++) {
                    int position = run.y(i / run.channels) * WIDTH / 16 + run.x(i / run.channels);
                    int at = position * channels + run.firstChannel + i % run.channels;
                    coded[0][at] = run.means[i];
                    coded[1][at] = run.scales[i] * run.steps[i];
                    coded[2][at] = run.levels[i] * run.steps[i] + run.means[i];
                }
            }
        }.watch(
                picture,
                ElicCodec.builder().model(ElicModel.bundled()).build(),
                EncodeOptions.quality(60).withQuantiser(Quantiser.ROUNDING));

        byte[] rgb = Pictures.rgb(picture);
        float[] pixels = new float[rgb.length];
        for (int i = 0; i < pixels.length; i++) {
            pixels[i] = (rgb[i] & 255) / 255f - network.settings().inputOffset();
        }
        Graph graph = new Graph();
        try (DeviceTensors weights = new DeviceTensors(network.tensors())) {
            Layers layers = new Layers(graph, weights, Set.of(), graph.filled(0.6, 1, 1));
            Value y = layers.apply(architecture.analysis(), graph.constant(pixels, 1, HEIGHT, WIDTH, 3));
            Value zHat = StraightThrough.quantise(
                    graph,
                    layers.apply(architecture.hyperAnalysis(), y),
                    graph.constant(network.medians(), 1, 1, 1, architecture.hyperChannels()),
                    layers.factors(Names.Z_LOG_STEP, architecture.hyperChannels()));
            Value hyper = layers.apply(architecture.hyperSynthesis(), zHat);
            Value steps = layers.factors(Names.Y_LOG_STEP, channels);
            Predicted closed = ClosedLoop.predict(layers, architecture, y, steps, hyper);
            Predicted open = OpenLoop.predict(layers, architecture, y, steps, hyper);
            List<Value> outputs = List.of(closed.means(), closed.scales(), closed.yHat(), open.yHat());
            try (Program program = graph.compile(outputs, Map.of())) {
                program.run();
                for (int i = 0; i < coded.length; i++) {
                    assertThat(Fixtures.relativeError(NdArrays.read(program.array(outputs.get(i))), coded[i]))
                            .isLessThan(1e-4);
                }
                assertThat(Fixtures.relativeError(NdArrays.read(program.array(open.yHat())), coded[2]))
                        .isGreaterThan(1e-2);
            }
        }
    }
}
