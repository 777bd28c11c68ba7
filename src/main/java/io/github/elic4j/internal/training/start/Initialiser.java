package io.github.elic4j.internal.training.start;

import io.github.elic4j.ElicException;
import io.github.elic4j.internal.model.Architecture;
import io.github.elic4j.internal.model.Architecture.Group;
import io.github.elic4j.internal.model.Layer;
import io.github.elic4j.internal.model.Layer.Attention;
import io.github.elic4j.internal.model.Layer.Conv;
import io.github.elic4j.internal.model.Layer.Kind;
import io.github.elic4j.internal.model.Layer.Residual;
import io.github.elic4j.internal.model.Layer.Sequence;
import io.github.elic4j.internal.model.Names;
import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.model.Role;
import io.github.elic4j.internal.model.Settings;
import io.github.elic4j.internal.model.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;

/** A new network's weights: g_a and g_s start near a block DCT, with every other branch turned down. */
public final class Initialiser {
    private static final int QUALITY_POINTS = 5;
    private static final int STEP_HEAD_WIDTH = 32;
    private static final double QUIET = 0.1;
    private static final float CLOSED_GATE = -4;

    private final Architecture architecture;
    private final Settings settings;
    private final SplittableRandom random;
    private final Map<String, int[]> shapes;
    private final Map<String, float[]> values = new HashMap<>();

    private Initialiser(Architecture architecture, Settings settings, long seed) {
        this.architecture = architecture;
        this.settings = settings;
        random = new SplittableRandom(seed);
        shapes = new LinkedHashMap<>(architecture.parameterShapes());
    }

    public static Network create(Architecture architecture, Settings settings, long seed) throws ElicException {
        Initialiser initialiser = new Initialiser(architecture, settings, seed);
        initialiser.randomise();
        initialiser.quieten(Sequence.of(architecture.analysis(), architecture.synthesis()));
        initialiser.fitEntropyModel(initialiser.addTransform());
        initialiser.spreadPrior();
        if (settings.lambdaMin() < settings.lambdaMax()) {
            initialiser.addQualityTables();
        }
        return Network.of(initialiser.tensors(), settings);
    }

    /** A step head that changes no step yet. */
    public static Map<String, Tensor> stepHead(Architecture architecture, Settings settings, long seed) {
        List<String> names = Names.chain(Names.STEP_HEAD);
        Conv hidden = new Conv(
                names.get(0),
                Role.STEP_HEAD,
                Kind.PLAIN,
                architecture.hyperSynthesis().last().out(),
                STEP_HEAD_WIDTH,
                1,
                1,
                true);
        Conv output = new Conv(
                names.get(1), Role.STEP_HEAD, Kind.PLAIN, STEP_HEAD_WIDTH, architecture.latentChannels(), 1, 1, false);
        Initialiser initialiser = new Initialiser(architecture, settings, seed);
        initialiser.shapes.clear();
        for (Conv conv : List.of(hidden, output)) {
            initialiser.shapes.put(conv.weight(), conv.weightShape());
            initialiser.shapes.put(conv.bias(), new int[] {conv.out()});
        }
        if (settings.lambdaMin() < settings.lambdaMax()) {
            initialiser.shapes.put(hidden.logGain(), new int[] {QUALITY_POINTS, hidden.out()});
        }
        initialiser.fillUniformly(initialiser.get(hidden.weight()), Math.sqrt(3.0 / fanIn(hidden)));
        return initialiser.tensors();
    }

    private Map<String, Tensor> tensors() {
        Map<String, Tensor> tensors = new HashMap<>();
        shapes.forEach((name, shape) -> tensors.put(name, Tensor.of(get(name), shape)));
        return tensors;
    }

    /** How many inputs meet in one output. */
    public static int fanIn(Conv conv) {
        int taps = conv.in() * conv.kernel() * conv.kernel();
        return conv.kind() == Kind.TRANSPOSED ? taps / (conv.stride() * conv.stride()) : taps;
    }

    private float[] get(String name) {
        return values.computeIfAbsent(
                name,
                key -> new float
                        [Arrays.stream(Objects.requireNonNull(shapes.get(name))).reduce(1, Math::multiplyExact)]);
    }

    private void randomise() {
        for (Conv conv : architecture.convs()) {
            fillUniformly(get(conv.weight()), Math.sqrt(3.0 / fanIn(conv)));
        }
    }

    private void fillUniformly(float[] array, double reach) {
        for (int i = 0; i < array.length; i++) {
            array[i] = (float) random.nextDouble(-reach, reach);
        }
    }

    /** Makes blocks and attention nearly the identity, and leaves the resampling layers nearly empty. */
    private void quieten(Layer layer) {
        if (layer instanceof Sequence sequence) {
            sequence.layers().forEach(this::quieten);
        } else if (layer instanceof Residual block) {
            quieten(block.expand());
        } else if (layer instanceof Attention attention) {
            quieten(Sequence.of(attention.trunk(), attention.gate()));
            Arrays.fill(get(attention.gate().last().bias()), CLOSED_GATE);
        } else {
            Conv conv = (Conv) layer;
            float[] weights = get(conv.weight());
            for (int i = 0; i < weights.length; i++) {
                weights[i] *= (float) (conv.stride() > 1 ? QUIET * QUIET : QUIET);
            }
        }
    }

    /** The step of an orthonormal transform that minimises R + λD at high rates, where D is step² / 12. */
    private double bestStep(double t) {
        return Math.sqrt(18 / (Math.log(2) * settings.lambda(t))) / 255;
    }

    /** Returns the transform that y starts as, in units of the best step at the middle quality. */
    private BlockDct addTransform() {
        List<Conv> downs = resamplings(architecture.analysis());
        List<Conv> ups = resamplings(architecture.synthesis());
        double gain = StrictMath.pow(bestStep(0.5), -1.0 / downs.size());
        float grey = 0.5f - settings.inputOffset();
        BlockDct fine = BlockDct.PIXELS;
        for (int level = 0; level < downs.size(); level++) {
            Conv down = downs.get(level);
            float[] forward = get(down.weight());
            float[] back = get(ups.get(ups.size() - 1 - level).weight());
            BlockDct coarse = fine.doubled(down.out());
            int k = down.kernel();
            for (int out = 0; out < coarse.count(); out++) {
                for (int i = 0; i < 4 * fine.count(); i++) {
                    int in = i / 4;
                    int row = i / 2 % 2;
                    int column = i % 2;
                    double weight = coarse.weight(out, fine, in, row, column);
                    int at = ((out * down.in() + in) * k + k / 2 + row) * k + k / 2 + column;
                    forward[at] += (float) (weight * gain);
                    back[at] += (float) (weight / gain);
                    get(down.bias())[out] -= level == 0 ? (float) (grey * weight * gain) : 0;
                }
            }
            fine = coarse;
        }
        Arrays.fill(get(architecture.synthesis().last().bias()), grey);
        return fine;
    }

    /** Starts each σ near its coefficient's deviation, and scales what reads y so that no channel dominates. */
    private void fitEntropyModel(BlockDct transform) {
        double[] deviations = new double[architecture.latentChannels()];
        Arrays.setAll(deviations, channel -> transform.deviation(channel) / bestStep(0.5));
        normaliseInputs(architecture.hyperAnalysis(), deviations, 0);
        for (Group group : architecture.groups()) {
            normaliseInputs(group.spatialContext(), deviations, group.start());
            if (group.channelContext() != null) {
                normaliseInputs(group.channelContext(), deviations, 0);
            }
            Conv output = group.aggregation().last();
            quieten(output);
            for (int c = 0; c < group.size(); c++) {
                get(output.bias())[c] = (float) deviations[group.start() + c];
            }
        }
    }

    private void normaliseInputs(Layer reader, double[] deviations, int firstChannel) {
        Conv conv = reader.convs().get(0);
        float[] weights = get(conv.weight());
        for (int i = 0; i < weights.length; i++) {
            int in = i / (conv.kernel() * conv.kernel()) % conv.in();
            weights[i] /= (float) Math.max(1, deviations[firstChannel + in]);
        }
    }

    /** Each channel of z starts as a logistic distribution of scale 1. */
    private void spreadPrior() {
        for (int i = 0; i < Names.PRIOR_LAYERS; i++) {
            float[] biases = get(Names.priorBias(i));
            double units = (double) biases.length / architecture.hyperChannels();
            Arrays.fill(get(Names.priorMatrix(i)), (float) StrictMath.log(StrictMath.expm1(1 / units)));
            fillUniformly(biases, QUIET);
        }
    }

    private void addQualityTables() {
        List<Conv> gained = new ArrayList<>(resamplings(architecture.analysis()));
        gained.addAll(resamplings(architecture.synthesis()));
        gained.remove(architecture.synthesis().last());
        gained.add(architecture.hyperAnalysis().convs().get(0));
        gained.add(architecture.hyperSynthesis().last());
        architecture
                .groups()
                .forEach(group -> gained.add(group.aggregation().convs().get(0)));
        gained.forEach(conv -> shapes.put(conv.logGain(), new int[] {QUALITY_POINTS, conv.out()}));
        shapes.put(Names.Z_LOG_STEP, new int[] {QUALITY_POINTS, architecture.hyperChannels()});
        int channels = architecture.latentChannels();
        shapes.put(Names.Y_LOG_STEP, new int[] {QUALITY_POINTS, channels});
        for (int point = 0; point < QUALITY_POINTS; point++) {
            double step = bestStep(point / (QUALITY_POINTS - 1.0)) / bestStep(0.5);
            Arrays.fill(get(Names.Y_LOG_STEP), point * channels, (point + 1) * channels, (float) StrictMath.log(step));
        }
    }

    private static List<Conv> resamplings(Sequence transform) {
        return transform.convs().stream().filter(conv -> conv.stride() > 1).toList();
    }
}
