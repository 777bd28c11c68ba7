package io.github.elic4j.model;

import static io.github.elic4j.model.Safetensors.bad;

import io.github.elic4j.ElicException;
import io.github.elic4j.model.Architecture.Group;
import io.github.elic4j.model.Layer.Attention;
import io.github.elic4j.model.Layer.Conv;
import io.github.elic4j.model.Layer.Kind;
import io.github.elic4j.model.Layer.Residual;
import io.github.elic4j.model.Layer.Sequence;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Works out the layers from tensors' names and shapes, and names the tensor that does not fit. */
final class ArchitectureReader {
    private static final int RGB = 3;
    private static final int ANY = -1;
    private static final int MAX_KERNEL = 7;
    private static final int RESAMPLINGS = 4;
    private static final int ATTENTION_UNITS = 3;

    private final NavigableMap<String, Tensor> tensors;

    private ArchitectureReader(Map<String, Tensor> tensors) {
        this.tensors = new TreeMap<>(tensors);
    }

    static Architecture read(Map<String, Tensor> tensors) throws ElicException {
        ArchitectureReader reader = new ArchitectureReader(tensors);
        Architecture architecture = reader.architecture();
        reader.checkEveryTensor(architecture);
        return architecture;
    }

    private Architecture architecture() throws ElicException {
        Sequence analysis = transform(Names.ANALYSIS, Kind.PLAIN, RGB, ANY);
        int latents = outputs(analysis);
        Sequence synthesis = transform(Names.SYNTHESIS, Kind.TRANSPOSED, latents, RGB);
        Sequence hyperAnalysis = chain(Names.HYPER_ANALYSIS, Kind.PLAIN, latents, ANY, ANY, 1, 2, 2);
        int hyper = outputs(hyperAnalysis);
        Sequence hyperSynthesis = chain(Names.HYPER_SYNTHESIS, Kind.TRANSPOSED, hyper, ANY, ANY, 2, 2, 1);
        int features = outputs(hyperSynthesis);
        List<Group> groups = new ArrayList<>();
        for (int start = 0; start < latents; ) {
            int k = groups.size();
            String spatialName = Names.spatialContext(k);
            int size = Math.min(weightShape(spatialName)[1], latents - start);
            refuseChandelier(groups, start, features == 2 * latents && hyper != latents);
            Conv spatial = conv(spatialName, Kind.CHECKERBOARD, size, ANY, ANY, 1, false);
            Sequence channel = k == 0 ? null : chain(Names.channelContext(k), Kind.PLAIN, start, ANY, ANY, 1, 1, 1);
            int inputs = spatial.out() + (channel == null ? 0 : outputs(channel)) + features;
            Sequence aggregation = chain(Names.aggregation(k), Kind.PLAIN, inputs, 2 * size, 1, 1, 1, 1);
            groups.add(new Group(start, size, channel, spatial, aggregation));
            start += size;
        }
        return new Architecture(analysis, synthesis, hyperAnalysis, hyperSynthesis, groups);
    }

    /** That model shares every name with ours, so only its widths give it away. */
    private void refuseChandelier(List<Group> earlier, int start, boolean hasItsHyperWidth) throws ElicException {
        int k = earlier.size();
        int firstAndLatest =
                k < 2 ? start : earlier.get(0).size() + earlier.get(k - 1).size();
        if (hasItsHyperWidth
                || (firstAndLatest != start && weightShape(Names.channelContext(k) + 0)[1] == firstAndLatest)) {
            throw bad("this is an Elic2022Chandelier checkpoint; only Elic2022Official's semantics are supported");
        }
    }

    private Sequence transform(String prefix, Kind kind, int in, int out) throws ElicException {
        List<Layer> layers = new ArrayList<>();
        int channels = in;
        int resamplings = 0;
        for (int i = 0; resamplings < RESAMPLINGS || hasAny(prefix + i + "."); i++) {
            String name = prefix + i;
            if (hasAny(name + ".conv_")) {
                layers.add(attention(name, channels));
            } else if (hasAny(name + ".conv")) {
                layers.add(residual(name + ".conv1", name + ".conv2", name + ".conv3", channels, false));
            } else if (++resamplings <= RESAMPLINGS) {
                Conv conv = conv(name, kind, channels, resamplings == RESAMPLINGS ? out : ANY, ANY, 2, false);
                layers.add(conv);
                channels = conv.out();
            } else {
                throw bad("tensor " + name + ".weight would change the resolution a fifth time");
            }
        }
        int outermost = kind == Kind.PLAIN ? 0 : layers.size() - 1;
        if (!(layers.get(outermost) instanceof Conv)) {
            throw bad("tensor " + prefix + outermost + ".weight is missing: a convolution must touch the picture");
        }
        return new Sequence(layers);
    }

    private Attention attention(String name, int channels) throws ElicException {
        List<Layer> gate = units(name + ".conv_b.", channels);
        gate.add(conv(name + ".conv_b." + ATTENTION_UNITS, Kind.PLAIN, channels, channels, 1, 1, false));
        return new Attention(new Sequence(units(name + ".conv_a.", channels)), new Sequence(gate));
    }

    private List<Layer> units(String prefix, int channels) throws ElicException {
        List<Layer> units = new ArrayList<>();
        for (int i = 0; i < ATTENTION_UNITS; i++) {
            String unit = prefix + i + ".conv.";
            units.add(residual(unit + 0, unit + 2, unit + 4, channels, true));
        }
        return units;
    }

    private Residual residual(String first, String second, String third, int channels, boolean relu)
            throws ElicException {
        Conv reduce = conv(first, Kind.PLAIN, channels, ANY, 1, 1, true);
        Conv middle = conv(second, Kind.PLAIN, reduce.out(), ANY, 3, 1, true);
        return new Residual(reduce, middle, conv(third, Kind.PLAIN, middle.out(), channels, 1, 1, false), relu);
    }

    /** Convolutions 0, 2 and 4, with a ReLU between them. */
    private Sequence chain(String prefix, Kind kind, int in, int out, int kernel, int... strides) throws ElicException {
        Conv first = conv(prefix + 0, kind, in, ANY, kernel, strides[0], true);
        Conv second = conv(prefix + 2, kind, first.out(), ANY, kernel, strides[1], true);
        return Sequence.of(first, second, conv(prefix + 4, kind, second.out(), out, kernel, strides[2], false));
    }

    private Conv conv(String name, Kind kind, int in, int out, int kernel, int stride, boolean relu)
            throws ElicException {
        int[] shape = weightShape(name);
        int storedOut = shape[kind == Kind.TRANSPOSED ? 1 : 0];
        Conv conv =
                new Conv(name, kind, in, out == ANY ? storedOut : out, kernel == ANY ? shape[2] : kernel, stride, relu);
        checkShape(conv.weight(), conv.weightShape());
        int smallest = stride > 1 || kind == Kind.CHECKERBOARD ? 3 : 1;
        if (conv.kernel() % 2 == 0 || conv.kernel() < smallest || conv.kernel() > MAX_KERNEL) {
            throw bad("tensor " + conv.weight() + " needs an odd kernel of " + smallest + " to " + MAX_KERNEL);
        }
        return conv;
    }

    private int[] weightShape(String conv) throws ElicException {
        int[] shape = shape(conv + ".weight");
        if (shape.length != 4 || shape[0] == 0 || shape[1] == 0) {
            throw bad("tensor " + conv + ".weight has shape " + Arrays.toString(shape) + ", not a convolution's");
        }
        return shape;
    }

    private void checkEveryTensor(Architecture architecture) throws ElicException {
        Map<String, int[]> required = architecture.parameterShapes();
        for (Map.Entry<String, int[]> parameter : required.entrySet()) {
            checkShape(parameter.getKey(), parameter.getValue());
        }
        Map<String, Integer> rated = architecture.ratedChannels();
        for (String name : tensors.keySet()) {
            Integer channels = rated.get(name);
            if (channels != null) {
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
        Tensor tensor = tensors.get(name);
        if (tensor == null) {
            throw bad("tensor " + name + " is missing");
        }
        return tensor.shape();
    }

    private boolean hasAny(String prefix) {
        String next = tensors.ceilingKey(prefix);
        return next != null && next.startsWith(prefix);
    }

    private static int outputs(Sequence layers) {
        List<Conv> convs = layers.convs();
        return convs.get(convs.size() - 1).out();
    }
}
