package io.github.elic4j.train;

import io.github.elic4j.model.Architecture;
import io.github.elic4j.model.Names;
import io.github.elic4j.model.Network;
import io.github.elic4j.model.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.nd4j.linalg.api.ndarray.INDArray;

/** L = R + λD over a batch of crops, and its gradients. */
final class Objective implements AutoCloseable {
    /** The sides of a crop are multiples of this, so that neither the picture nor y needs padding. */
    static final int CROP_UNIT = Architecture.LATENT_SIZE * Architecture.HYPER_SIZE;

    private static final double PEAK_SQUARED = 255 * 255;
    /** The loss grows about as λ^0.45 over the range; dividing by that keeps high rates from drowning low ones. */
    private static final double RATE_BALANCE = -0.45;

    /** The size of a batch. */
    record Shape(int crops, int height, int width) {}

    /** Means over a batch. Only {@code loss} weighs the crops by their rate. */
    record Result(double loss, double bitsPerPixel, double mse, double psnr, double gradientNorm) {
        boolean isFinite() {
            return Double.isFinite(loss) && Double.isFinite(gradientNorm);
        }
    }

    private final Settings settings;
    private final Graph graph = new Graph();
    private final List<INDArray> inputs = new ArrayList<>();
    private final Value x;
    private final Value rates;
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
        rates = input(shape.crops(), 1);
        yNoise = inputMap(shape, Architecture.LATENT_SIZE, m);
        zNoise = inputMap(shape, CROP_UNIT, n);
        rateWeights = input(shape.crops(), 1, 1, 1);
        distortionWeights = input(shape.crops(), 1, 1, 1);
        Layers layers = new Layers(graph, weights, trained, rates);

        Value centred = graph.add(x, -settings.inputOffset());
        Value y = layers.apply(architecture.analysis(), centred);
        Value z = layers.apply(architecture.hyperAnalysis(), y);
        Value zStep = layers.rated(Names.Z_LOG_STEP, n);
        Value zHat = Contexts.quantise(graph, z, graph.constant(network.medians(), 1, 1, 1, n), zStep);
        Value hyper = layers.apply(architecture.hyperSynthesis(), zHat);
        Contexts contexts = Contexts.of(layers, architecture, loop, y, hyper);
        Value error = graph.sub(layers.apply(architecture.synthesis(), contexts.yHat()), centred);

        Value yStep = layers.rated(Names.Y_LOG_STEP, m);
        Value residuals = bits == Bits.NOISE
                ? graph.add(graph.div(graph.sub(y, contexts.means()), yStep), yNoise)
                : graph.div(graph.sub(contexts.yHat(), contexts.means()), yStep);
        Value yBits = Likelihoods.gaussianBits(graph, residuals, graph.div(contexts.scales(), yStep));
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

    /** How much a crop at this rate counts: 1 in the middle of the range. */
    static double weight(Settings settings, double rate) {
        return Math.pow(settings.lambda(rate) / settings.lambda(0.5), RATE_BALANCE);
    }

    /** The weighted loss of one picture. */
    static double loss(Settings settings, double rate, double bitsPerPixel, double mse) {
        return weight(settings, rate) * (bitsPerPixel + settings.lambda(rate) * PEAK_SQUARED * mse);
    }

    /** Runs forward and backward, and leaves the gradients in {@link #gradient}. */
    Result evaluate(Batch batch) {
        int crops = batch.rates().length;
        float[] ofRate = new float[crops];
        float[] ofDistortion = new float[crops];
        for (int i = 0; i < crops; i++) {
            ofRate[i] = (float) (loss(settings, batch.rates()[i], 1, 0) / crops);
            ofDistortion[i] = (float) (loss(settings, batch.rates()[i], 0, 1) / crops);
        }
        NdArrays.write(batch.pixels(), program.array(x));
        NdArrays.write(batch.rates(), program.array(rates));
        NdArrays.write(batch.yNoise(), program.array(yNoise));
        NdArrays.write(batch.zNoise(), program.array(zNoise));
        NdArrays.write(ofRate, program.array(rateWeights));
        NdArrays.write(ofDistortion, program.array(distortionWeights));
        program.run();
        double logs = 0;
        for (float error : NdArrays.read(program.array(mse))) {
            logs += Math.log10(error);
        }
        return new Result(
                total(loss),
                total(bitsPerPixel) / crops,
                total(mse) / crops,
                -10 * logs / crops,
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
