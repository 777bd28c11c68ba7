package io.github.elic4j.internal.training;

import io.github.elic4j.internal.metrics.Psnr;
import io.github.elic4j.internal.model.Architecture;
import io.github.elic4j.internal.model.Names;
import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.model.Settings;
import io.github.elic4j.internal.training.data.Batch;
import io.github.elic4j.internal.training.graph.DeviceTensors;
import io.github.elic4j.internal.training.graph.Graph;
import io.github.elic4j.internal.training.graph.Layers;
import io.github.elic4j.internal.training.graph.NdArrays;
import io.github.elic4j.internal.training.graph.Program;
import io.github.elic4j.internal.training.graph.Value;
import io.github.elic4j.train.Bits;
import io.github.elic4j.train.Loop;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.nd4j.linalg.api.ndarray.INDArray;

/** L = R + λD over a batch of crops, and its gradients. */
final class Objective implements AutoCloseable {

    private static final double PEAK_SQUARED = 255 * 255;
    /** The loss grows about as λ^0.45 over the range; dividing by that keeps high qualities from drowning low ones. */
    private static final double QUALITY_BALANCE = -0.45;

    /** The size of a batch. */
    record Shape(int crops, int height, int width) {}

    /** Means over a batch. Only {@code loss} weighs the crops by their quality. */
    record Result(double loss, double bitsPerPixel, double mse, double psnr, double gradientNorm) {
        boolean isFinite() {
            return Double.isFinite(loss) && Double.isFinite(gradientNorm);
        }
    }

    private final Settings settings;
    private final Graph graph = new Graph();
    private final List<INDArray> inputs = new ArrayList<>();
    private final Value x;
    private final Value ts;
    private final Value yNoise;
    private final Value zNoise;
    private final Value rateWeights;
    private final Value distortionWeights;
    private final Value bitsPerPixel;
    private final Value mse;
    private final Value loss;
    private final Value squaredNorm;
    private final Map<String, Value> gradients = new TreeMap<>();
    private final Program program;

    /** @param network gives the layers, the settings and the medians; the values come from {@code weights} */
    Objective(Network network, DeviceTensors weights, Set<String> trained, Shape shape, Loop loop, Bits bits) {
        settings = network.settings();
        Architecture architecture = network.architecture();
        int m = architecture.latentChannels();
        int n = architecture.hyperChannels();
        x = inputMap(shape, 1, 3);
        ts = input(shape.crops(), 1);
        yNoise = inputMap(shape, Architecture.LATENT_SIZE, m);
        zNoise = inputMap(shape, Batch.CROP_UNIT, n);
        rateWeights = input(shape.crops(), 1, 1, 1);
        distortionWeights = input(shape.crops(), 1, 1, 1);
        Layers layers = new Layers(graph, weights, trained, ts);

        Value centred = graph.add(x, -settings.inputOffset());
        Value y = layers.apply(architecture.analysis(), centred);
        Value z = layers.apply(architecture.hyperAnalysis(), y);
        Value zStep = layers.factors(Names.Z_LOG_STEP, n);
        Value zHat = StraightThrough.quantise(graph, z, graph.constant(network.medians(), 1, 1, 1, n), zStep);
        Value hyper = layers.apply(architecture.hyperSynthesis(), zHat);
        Value yStep = layers.factors(Names.Y_LOG_STEP, m);
        Predicted predicted = loop == Loop.OPEN
                ? OpenLoop.predict(layers, architecture, y, yStep, hyper)
                : ClosedLoop.predict(layers, architecture, y, yStep, hyper);
        Value error = graph.sub(layers.apply(architecture.synthesis(), predicted.yHat()), centred);

        Value residuals = bits == Bits.NOISE
                ? graph.add(graph.div(graph.sub(y, predicted.means()), yStep), yNoise)
                : graph.div(graph.sub(predicted.yHat(), predicted.means()), yStep);
        Value yBits = Likelihoods.gaussianBits(graph, residuals, graph.div(predicted.scales(), yStep));
        Value zAt = bits == Bits.NOISE ? graph.add(z, graph.mul(zNoise, zStep)) : zHat;
        Value zBits = Likelihoods.priorBits(layers, zAt, zStep);

        double pixels = (double) shape.height() * shape.width();
        bitsPerPixel = graph.mul(graph.add(yBits, zBits), 1 / pixels);
        mse = graph.mul(graph.sum(graph.mul(error, error), 1, 2, 3), 1 / (3 * pixels));
        loss = graph.add(graph.mul(bitsPerPixel, rateWeights), graph.mul(mse, distortionWeights));

        Map<Value, Value> ofLoss = graph.gradients(loss);
        trained.forEach(name -> gradients.put(name, Objects.requireNonNull(ofLoss.get(layers.parameter(name)), name)));
        squaredNorm = graph.squaredNorm(gradients.values());
        List<Value> outputs = new ArrayList<>(List.of(bitsPerPixel, mse, loss, squaredNorm));
        outputs.addAll(gradients.values());
        program = graph.compile(outputs);
    }

    private Value inputMap(Shape shape, int reduction, int channels) {
        return input(shape.crops(), shape.height() / reduction, shape.width() / reduction, channels);
    }

    private Value input(long... shape) {
        INDArray array = NdArrays.zeros(shape);
        inputs.add(array);
        return graph.bind(array, false);
    }

    /** How much a crop at this t counts: 1 in the middle of the range. */
    static double weight(Settings settings, double t) {
        return Math.pow(settings.lambda(t) / settings.lambda(0.5), QUALITY_BALANCE);
    }

    /** The weighted loss of one picture. */
    static double loss(Settings settings, double t, double bitsPerPixel, double mse) {
        return weight(settings, t) * (bitsPerPixel + settings.lambda(t) * PEAK_SQUARED * mse);
    }

    /** Runs forward and backward, and leaves the gradients in {@link #gradient}. */
    Result evaluate(Batch batch) {
        int crops = batch.ts().length;
        float[] ofRate = new float[crops];
        float[] ofDistortion = new float[crops];
        for (int i = 0; i < crops; i++) {
            ofRate[i] = (float) (loss(settings, batch.ts()[i], 1, 0) / crops);
            ofDistortion[i] = (float) (loss(settings, batch.ts()[i], 0, 1) / crops);
        }
        NdArrays.write(batch.pixels(), program.array(x));
        NdArrays.write(batch.ts(), program.array(ts));
        NdArrays.write(batch.yNoise(), program.array(yNoise));
        NdArrays.write(batch.zNoise(), program.array(zNoise));
        NdArrays.write(ofRate, program.array(rateWeights));
        NdArrays.write(ofDistortion, program.array(distortionWeights));
        program.run();
        double decibels = 0;
        for (float error : NdArrays.read(program.array(mse))) {
            decibels += Psnr.decibels(error);
        }
        return new Result(
                total(loss),
                total(bitsPerPixel) / crops,
                total(mse) / crops,
                decibels / crops,
                Math.sqrt(total(squaredNorm)));
    }

    private double total(Value value) {
        double total = 0;
        for (float term : NdArrays.read(program.array(value))) {
            total += term;
        }
        return total;
    }

    INDArray gradient(String parameter) {
        return program.array(Objects.requireNonNull(gradients.get(parameter), parameter));
    }

    @Override
    public void close() {
        program.close();
        inputs.forEach(INDArray::close);
    }
}
