package io.github.elic4j.internal.model;

import static io.github.elic4j.internal.model.Architecture.RGB;
import static io.github.elic4j.internal.model.Safetensors.bad;

import io.github.elic4j.ElicException;
import io.github.elic4j.internal.model.Architecture.Group;
import io.github.elic4j.internal.model.Layer.Attention;
import io.github.elic4j.internal.model.Layer.Conv;
import io.github.elic4j.internal.model.Layer.Kind;
import io.github.elic4j.internal.model.Layer.Residual;
import io.github.elic4j.internal.model.Layer.Sequence;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Works out a network's layers from the names and shapes of its weights, since a model file says nothing else about them.
 *
 * <p>It walks the network from input to output. A layer's input width is known from the layer before, and most of its other
 * sizes are whatever the file has. So the first weight that contradicts the layers before it is the one named in the error.
 */
public final class ArchitectureReader {

    /** In place of a width or a kernel size: the file decides. */
    private static final int ANY = -1;

    private static final int MAX_KERNEL = 7;

    /** g_a halves the resolution this often, and g_s doubles it. */
    private static final int RESAMPLINGS = 4;

    private final NavigableMap<String, int[]> shapes;

    private ArchitectureReader(Map<String, int[]> shapes) {
        this.shapes = new TreeMap<>(shapes);
    }

    /** From the shapes of the convolutions' weights alone. */
    public static Architecture ofWeights(Map<String, int[]> shapes) throws ElicException {
        return new ArchitectureReader(shapes).architecture();
    }

    /** From a whole model, which must have every parameter that its layers need and no other. */
    static Architecture ofModel(Map<String, Tensor> tensors) throws ElicException {
        Map<String, int[]> shapes = new HashMap<>();
        for (Map.Entry<String, Tensor> tensor : tensors.entrySet()) {
            shapes.put(tensor.getKey(), tensor.getValue().shape());
        }
        ArchitectureReader reader = new ArchitectureReader(shapes);
        Architecture architecture = reader.architecture();
        reader.checkEveryTensor(architecture);
        return architecture;
    }

    private Architecture architecture() throws ElicException {
        Sequence analysis = transform(Names.ANALYSIS, Role.ANALYSIS, RGB);
        int latents = analysis.last().out();
        Sequence synthesis = transform(Names.SYNTHESIS, Role.SYNTHESIS, latents);
        Sequence hyperAnalysis = chain(Names.HYPER_ANALYSIS, Role.HYPER_ANALYSIS, Kind.PLAIN, latents, 1, 2, 2);
        int hyper = hyperAnalysis.last().out();
        Sequence hyperSynthesis = chain(Names.HYPER_SYNTHESIS, Role.HYPER_SYNTHESIS, Kind.TRANSPOSED, hyper, 2, 2, 1);
        int features = hyperSynthesis.last().out();

        // Groups follow each other until they have used up the channels of y.
        List<Group> groups = new ArrayList<>();
        for (int start = 0; start < latents; start += groups.getLast().size()) {
            int size = Math.min(weightShape(Names.spatialContext(groups.size()))[1], latents - start);
            refuseChandelier(groups, start, features == 2 * latents && hyper != latents);
            groups.add(group(groups.size(), start, size, features));
        }
        return new Architecture(
                analysis, synthesis, hyperAnalysis, hyperSynthesis, stepHead(features, latents), groups);
    }

    private @Nullable Sequence stepHead(int features, int latents) throws ElicException {
        if (!hasAny(Names.STEP_HEAD)) {
            return null;
        }
        List<String> names = Names.chain(Names.STEP_HEAD);
        Conv hidden = pointwise(names.get(0), Role.STEP_HEAD, features, ANY, true);
        return Sequence.of(hidden, pointwise(names.get(1), Role.STEP_HEAD, hidden.out(), latents, false));
    }

    private Group group(int index, int start, int size, int features) throws ElicException {
        Conv spatial =
                conv(Names.spatialContext(index), Role.SPATIAL_CONTEXT, Kind.CHECKERBOARD, size, ANY, ANY, 1, false);
        Sequence channel = index == 0
                ? null
                : chain(Names.channelContext(index), Role.CHANNEL_CONTEXT, Kind.PLAIN, start, 1, 1, 1);
        int inputs = spatial.out() + (channel == null ? 0 : channel.last().out()) + features;
        List<String> names = Names.chain(Names.aggregation(index));
        Conv first = pointwise(names.get(0), Role.AGGREGATION, inputs, ANY, true);
        Conv second = pointwise(names.get(1), Role.AGGREGATION, first.out(), ANY, true);
        // A σ and a μ for each channel.
        Conv third = pointwise(names.get(2), Role.AGGREGATION, second.out(), 2 * size, false);
        return new Group(
                start, size, channel, spatial, Sequence.of(first.withSpatialInputs(spatial.out()), second, third));
    }

    /**
     * CompressAI's Elic2022Chandelier has all our names and other meanings. Two widths give it away: its h_s has two outputs
     * for each channel of y, and its channel contexts read only the first group and the latest.
     */
    private void refuseChandelier(List<Group> earlier, int start, boolean hasItsHyperWidth) throws ElicException {
        int index = earlier.size();
        int firstAndLatest = index < 2
                ? start
                : earlier.get(0).size() + earlier.get(index - 1).size();
        if (hasItsHyperWidth
                || (firstAndLatest != start
                        && weightShape(Names.chain(Names.channelContext(index)).get(0))[1] == firstAndLatest)) {
            throw bad("this is an Elic2022Chandelier checkpoint; only Elic2022Official's semantics are supported");
        }
    }

    /** g_a or g_s: numbered layers, each an attention, a bottleneck, or a convolution that changes the resolution. */
    private Sequence transform(String prefix, Role role, int in) throws ElicException {
        boolean down = role == Role.ANALYSIS;
        List<Layer> layers = new ArrayList<>();
        int channels = in;
        int resamplings = 0;
        for (int i = 0; resamplings < RESAMPLINGS || hasAny(prefix + i + "."); i++) {
            String name = prefix + i;
            if (hasAny(name + Names.TRUNK) || hasAny(name + Names.GATE)) {
                layers.add(attention(name, role, channels));
            } else if (hasAny(Names.bottleneck(name))) {
                layers.add(residual(Names.bottleneck(name), role, channels, false));
            } else if (++resamplings <= RESAMPLINGS) {
                Role own = down && resamplings == 1
                        ? Role.READS_PICTURE
                        : !down && resamplings == RESAMPLINGS ? Role.WRITES_PICTURE : role;
                int out = own == Role.WRITES_PICTURE ? RGB : ANY;
                Conv conv = conv(name, own, down ? Kind.PLAIN : Kind.TRANSPOSED, channels, out, ANY, 2, false);
                layers.add(conv);
                channels = conv.out();
            } else {
                throw bad("tensor " + Names.weight(name) + " would change the resolution a fifth time");
            }
        }
        int outermost = down ? 0 : layers.size() - 1;
        if (!(layers.get(outermost) instanceof Conv)) {
            throw bad(
                    "tensor " + Names.weight(prefix + outermost) + " is missing: a convolution must touch the picture");
        }
        return new Sequence(layers);
    }

    private Attention attention(String name, Role role, int channels) throws ElicException {
        List<Layer> gate = units(name, Names.GATE, role, channels);
        gate.add(pointwise(Names.gateOutput(name), role, channels, channels, false));
        return new Attention(new Sequence(units(name, Names.TRUNK, role, channels)), new Sequence(gate));
    }

    private List<Layer> units(String attention, String branch, Role role, int channels) throws ElicException {
        List<Layer> units = new ArrayList<>();
        for (int unit = 0; unit < Names.UNITS; unit++) {
            units.add(residual(Names.unit(attention, branch, unit), role, channels, true));
        }
        return units;
    }

    private Residual residual(List<String> names, Role role, int channels, boolean relu) throws ElicException {
        Conv reduce = pointwise(names.get(0), role, channels, ANY, true);
        Conv middle = conv(names.get(1), role, Kind.PLAIN, reduce.out(), ANY, 3, 1, true);
        return new Residual(reduce, middle, pointwise(names.get(2), role, middle.out(), channels, false), relu);
    }

    /** Three convolutions of any widths and kernels, with a ReLU between them. */
    private Sequence chain(String prefix, Role role, Kind kind, int in, int... strides) throws ElicException {
        List<Layer> layers = new ArrayList<>();
        int channels = in;
        for (String name : Names.chain(prefix)) {
            int index = layers.size();
            Conv conv = conv(name, role, kind, channels, ANY, ANY, strides[index], index < strides.length - 1);
            layers.add(conv);
            channels = conv.out();
        }
        return new Sequence(layers);
    }

    private Conv pointwise(String name, Role role, int in, int out, boolean relu) throws ElicException {
        return conv(name, role, Kind.PLAIN, in, out, 1, 1, relu);
    }

    private Conv conv(String name, Role role, Kind kind, int in, int out, int kernel, int stride, boolean relu)
            throws ElicException {
        int[] shape = weightShape(name);
        int storedOut = shape[kind == Kind.TRANSPOSED ? 1 : 0];
        Conv conv = new Conv(
                name, role, kind, in, out == ANY ? storedOut : out, kernel == ANY ? shape[2] : kernel, stride, relu);
        checkShape(conv.weight(), conv.weightShape());
        int smallest = stride > 1 || kind == Kind.CHECKERBOARD ? 3 : 1;
        if (conv.kernel() % 2 == 0 || conv.kernel() < smallest || conv.kernel() > MAX_KERNEL) {
            throw bad("tensor " + conv.weight() + " needs an odd kernel of " + smallest + " to " + MAX_KERNEL);
        }
        return conv;
    }

    private int[] weightShape(String conv) throws ElicException {
        int[] shape = shape(Names.weight(conv));
        if (shape.length != 4 || shape[0] == 0 || shape[1] == 0) {
            throw bad(
                    "tensor " + Names.weight(conv) + " has shape " + Arrays.toString(shape) + ", not a convolution's");
        }
        return shape;
    }

    private void checkEveryTensor(Architecture architecture) throws ElicException {
        Map<String, int[]> required = architecture.parameterShapes();
        for (Map.Entry<String, int[]> parameter : required.entrySet()) {
            checkShape(parameter.getKey(), parameter.getValue());
        }
        Map<String, Integer> tables = architecture.qualityTables();
        for (String name : shapes.keySet()) {
            Integer channels = tables.get(name);
            if (channels != null) {
                // Any number of rows will do, as long as there are two to interpolate between.
                int[] shape = shape(name);
                checkShape(name, new int[] {Math.max(2, shape.length == 2 ? shape[0] : 0), channels});
            } else if (!required.containsKey(name)) {
                throw bad("tensor " + name + " is not part of an ELIC network");
            }
        }
    }

    private void checkShape(String name, int[] expected) throws ElicException {
        if (!Arrays.equals(shape(name), expected)) {
            throw bad("tensor " + name + " has shape " + Arrays.toString(shape(name)) + ", but its place needs "
                    + Arrays.toString(expected));
        }
    }

    private int[] shape(String name) throws ElicException {
        int[] shape = shapes.get(name);
        if (shape == null) {
            throw bad("tensor " + name + " is missing");
        }
        return shape;
    }

    private boolean hasAny(List<String> prefixes) {
        for (String prefix : prefixes) {
            if (hasAny(prefix)) {
                return true;
            }
        }
        return false;
    }

    private boolean hasAny(String prefix) {
        String next = shapes.ceilingKey(prefix);
        return next != null && next.startsWith(prefix);
    }
}
