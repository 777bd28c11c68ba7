package io.github.elic4j.internal.engine.weights;

import io.github.elic4j.internal.engine.kernel.Arena;
import io.github.elic4j.internal.engine.kernel.Finish;
import io.github.elic4j.internal.engine.kernel.Kernels;
import io.github.elic4j.internal.engine.kernel.Matrix;
import io.github.elic4j.internal.model.Architecture;
import io.github.elic4j.internal.model.Layer;
import io.github.elic4j.internal.model.Layer.Attention;
import io.github.elic4j.internal.model.Layer.Conv;
import io.github.elic4j.internal.model.Layer.Residual;
import io.github.elic4j.internal.model.Layer.Sequence;
import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.model.Quality;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Weights laid out for one kind of kernels, each convolution as it is first used. Thread-safe. */
public final class PackedWeights {
    private final Network network;
    private final Arena arena = new Arena(Arena.SMALL_SLAB);
    private final Map<String, WinogradFilter> filters = new ConcurrentHashMap<>();
    private final Map<String, List<Matrix>> matrices = new ConcurrentHashMap<>();
    private final Latest<Finish> finishes = new Latest<>();
    private final Latest<Pointwise> gained = new Latest<>();
    private final Latest<MergedStem> stems = new Latest<>();

    /** The names of the convolutions whose inputs come from a ReLU. */
    private final Set<String> afterRelu = new HashSet<>();

    public record Pointwise(Matrix weights, Finish finish) {}

    /** Things that depend on the quality, by name. Most programs keep to one quality, so that of the last call is kept. */
    private static final class Latest<T> {
        private final Map<String, Map.Entry<Quality, T>> kept = new ConcurrentHashMap<>();

        T at(String name, Quality quality, Supplier<T> maker) {
            Map.Entry<Quality, T> latest = kept.get(name);
            if (latest == null || !latest.getKey().equals(quality)) {
                latest = Map.entry(quality, maker.get());
                kept.put(name, latest);
            }
            return latest.getValue();
        }
    }

    public PackedWeights(Network network) {
        this.network = network;
        Architecture architecture = network.architecture();
        findAfterRelu(architecture.analysis(), false);
        findAfterRelu(architecture.synthesis(), false);
        findAfterRelu(architecture.entropyModel(), false);
    }

    /** Takes whether the layer's input comes from a ReLU, and returns whether its output does. */
    private boolean findAfterRelu(Layer layer, boolean rectified) {
        return switch (layer) {
            case Conv conv -> {
                if (rectified) {
                    afterRelu.add(conv.name());
                }
                yield conv.relu();
            }
            case Sequence sequence -> {
                boolean last = rectified;
                for (Layer inner : sequence.layers()) {
                    last = findAfterRelu(inner, last);
                }
                yield last;
            }
            case Residual residual -> {
                findAfterRelu(Sequence.of(residual.reduce(), residual.middle(), residual.expand()), rectified);
                yield residual.relu();
            }
            case Attention attention -> {
                findAfterRelu(attention.trunk(), rectified);
                findAfterRelu(attention.gate(), rectified);
                yield false;
            }
        };
    }

    public boolean has(Conv conv) {
        return filters.containsKey(conv.name()) || matrices.containsKey(conv.name());
    }

    public void pack(Conv conv, Kernels kernels) {
        if (conv.kernel() == 1) {
            matrices(conv, kernels);
        } else {
            filter(conv, kernels);
        }
    }

    /** The convolution, or {@link Weights#folded} of it if it touches the picture. */
    public WinogradFilter filter(Conv conv, Kernels kernels) {
        return filters.computeIfAbsent(conv.name(), name -> {
            Weights weights = new Weights(conv, network.weights(conv));
            return new WinogradFilter(conv.role().touchesPicture() ? weights.folded() : weights, kernels, arena);
        });
    }

    /** A 1x1 convolution. An aggregation's first comes in two: from the spatial context, and from the rest. */
    public List<Matrix> matrices(Conv conv, Kernels kernels) {
        return matrices.computeIfAbsent(conv.name(), name -> {
            Weights weights = new Weights(conv, network.weights(conv));
            List<Matrix> parts = new ArrayList<>();
            int first = conv.spatialInputs();
            if (first > 0) {
                parts.add(weights.source(0, 0, 0, first).pack(false, kernels, arena));
            }
            parts.add(weights.source(0, 0, first, conv.in() - first).pack(afterRelu.contains(name), kernels, arena));
            return parts;
        });
    }

    public Finish finish(Conv conv, Quality quality, boolean relu) {
        return finishes.at(conv.name(), quality, () -> {
            float[] gain = network.factors(conv.logGain(), conv.out(), quality.t());
            return Finish.of(perOutput(conv, network.values(conv.bias())), perOutput(conv, gain), relu);
        });
    }

    /** A 1x1 convolution with its gain in its weights. A finish would apply the gain to a residual's input too. */
    public Pointwise withGainInWeights(Conv conv, Quality quality, boolean relu, Kernels kernels) {
        return gained.at(conv.name(), quality, () -> {
            Linear linear = Linear.of(conv, network, quality);
            return new Pointwise(linear.packed(kernels, new Arena(0)), linear.finish(new float[0], relu));
        });
    }

    public MergedStem stem(Quality quality, Kernels kernels) {
        return stems.at("", quality, () -> new MergedStem(network, quality, kernels));
    }

    /** One value for each padded output, repeated for the four pixels of a folded last layer. */
    private float[] perOutput(Conv conv, float[] values) {
        int outputs = conv.role().touchesPicture() ? Weights.folded(conv).out() : conv.out();
        float[] padded = new float[Arena.padded(outputs)];
        for (int first = 0; first < outputs; first += values.length) {
            System.arraycopy(values, 0, padded, first, values.length);
        }
        return padded;
    }
}
