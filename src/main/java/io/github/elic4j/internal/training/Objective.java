package io.github.elic4j.internal.training;

import static io.github.elic4j.internal.model.Architecture.LATENT_SIZE;

import io.github.elic4j.internal.model.Architecture;
import io.github.elic4j.internal.model.Names;
import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.training.data.Batch;
import io.github.elic4j.internal.training.graph.DeviceTensors;
import io.github.elic4j.internal.training.graph.Graph;
import io.github.elic4j.internal.training.graph.Layers;
import io.github.elic4j.internal.training.graph.NdArrays;
import io.github.elic4j.internal.training.graph.Program;
import io.github.elic4j.internal.training.graph.Value;
import io.github.elic4j.internal.training.loss.Distortion;
import io.github.elic4j.internal.training.loss.Likelihoods;
import io.github.elic4j.internal.training.loss.Scoring;
import io.github.elic4j.internal.training.optimiser.GradientNorm;
import io.github.elic4j.train.Bits;
import io.github.elic4j.train.Loop;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.nd4j.linalg.api.ndarray.INDArray;

/** One step's graph: crops through the whole network and a loop, to the loss and its gradients. */
final class Objective implements AutoCloseable {
    private static final int NOTCHES_PER_OCTAVE = 16;
    private static final int MAX_OCTAVES = 4;

    /** The size of a batch, and how its latents are treated. */
    record Shape(int crops, int height, int width, Loop loop, Bits bits) {}

    record Result(Scoring.Scores scores, double gradientNorm) {
        boolean isFinite() {
            return Double.isFinite(scores.loss()) && Double.isFinite(gradientNorm);
        }
    }

    private final Graph graph = new Graph();
    private final Map<Value, Function<Batch, float[]>> inputs = new LinkedHashMap<>();
    private final List<INDArray> owned = new ArrayList<>();
    private final Scoring scoring;
    private final Program program;

    private final GradientNorm norm;

    /**
     * @param network gives the layers, the settings and the medians; the values come from {@code weights}
     * @param gradients has a place for each parameter that is trained
     */
    Objective(Network network, DeviceTensors weights, DeviceTensors gradients, Distortion distortion, Shape shape) {
        Architecture architecture = network.architecture();
        int n = architecture.hyperChannels();
        float offset = network.settings().inputOffset();
        Value x = inputMap(Batch::pixels, shape, 1, 3);
        Layers layers = new Layers(graph, weights, gradients.names(), input(Batch::ts, shape.crops(), 1));

        Value y = layers.apply(architecture.analysis(), graph.add(x, -offset));
        Value z = layers.apply(architecture.hyperAnalysis(), y);
        Value zStep = layers.factors(Names.Z_LOG_STEP, n);
        Value zHat = StraightThrough.quantise(graph, z, graph.constant(network.medians(), 1, 1, 1, n), zStep);
        Value hyper = layers.apply(architecture.hyperSynthesis(), zHat);
        Value yStep = steps(layers, architecture, hyper);
        Predicted predicted = shape.loop() == Loop.OPEN
                ? OpenLoop.predict(layers, architecture, y, yStep, hyper)
                : ClosedLoop.predict(layers, architecture, y, yStep, hyper);
        Value decoded = graph.add(layers.apply(architecture.synthesis(), predicted.yHat()), offset);

        Value residuals =
                graph.div(graph.sub(shape.bits() == Bits.NOISE ? y : predicted.yHat(), predicted.means()), yStep);
        Value zAt = zHat;
        if (shape.bits() == Bits.NOISE) {
            residuals =
                    graph.add(residuals, inputMap(Batch::yNoise, shape, LATENT_SIZE, architecture.latentChannels()));
            zAt = graph.add(z, graph.mul(inputMap(Batch::zNoise, shape, Batch.CROP_UNIT, n), zStep));
        }
        Value bits = graph.add(
                Likelihoods.gaussianBits(graph, residuals, graph.div(predicted.scales(), yStep)),
                Likelihoods.priorBits(layers, zAt, zStep));
        scoring = new Scoring(graph, distortion, x, decoded, graph.mul(bits, 1.0 / shape.height() / shape.width()));

        Map<Value, Value> ofLoss = graph.gradients(scoring.loss());
        Map<Value, INDArray> destinations = new LinkedHashMap<>();
        gradients
                .names()
                .forEach(name -> destinations.put(
                        Objects.requireNonNull(ofLoss.get(layers.parameter(name)), name), gradients.get(name)));
        program = graph.compile(List.of(scoring.report()), destinations);
        norm = new GradientNorm(gradients);
    }

    /** Each latent's Δ. The step head reads only the features of z, so in neither loop does it make one group wait for another. */
    static Value steps(Layers layers, Architecture architecture, Value hyper) {
        Graph graph = layers.graph();
        Value ofChannels = layers.factors(Names.Y_LOG_STEP, architecture.latentChannels());
        if (architecture.stepHead() == null) {
            return ofChannels;
        }
        Value octaves = graph.clamp(layers.apply(architecture.stepHead(), hyper), -MAX_OCTAVES, MAX_OCTAVES);
        Value rounded = StraightThrough.quantise(
                graph,
                octaves,
                graph.filled(0, octaves.shape()),
                graph.filled(1.0 / NOTCHES_PER_OCTAVE, octaves.shape()));
        return graph.mul(graph.exp(graph.mul(rounded, Math.log(2))), ofChannels);
    }

    private Value inputMap(Function<Batch, float[]> values, Shape shape, int reduction, int channels) {
        return input(values, shape.crops(), shape.height() / reduction, shape.width() / reduction, channels);
    }

    private Value input(Function<Batch, float[]> values, long... shape) {
        INDArray array = NdArrays.zeros(shape);
        owned.add(array);
        Value input = graph.bind(array, false);
        inputs.put(input, values);
        return input;
    }

    /** Runs forward and backward, and leaves the gradients in their places. */
    Result evaluate(Batch batch) {
        inputs.forEach((input, values) -> NdArrays.write(values.apply(batch), program.array(input)));
        Scoring.Scores scores = scoring.run(program, batch.ts());
        return new Result(scores, norm.measure());
    }

    @Override
    public void close() {
        program.close();
        scoring.close();
        norm.close();
        owned.forEach(INDArray::close);
    }
}
