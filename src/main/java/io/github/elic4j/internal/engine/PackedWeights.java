package io.github.elic4j.internal.engine;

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

/** Weights laid out for one kind of kernels, each convolution as it is first used. Thread-safe. */
final class PackedWeights {
    private final Network network;
    private final Arena arena = new Arena(Arena.SMALL_SLAB);
    private final Map<String, WinogradFilter> filters = new ConcurrentHashMap<>();
    private final Map<String, List<Matrix>> matrices = new ConcurrentHashMap<>();
    private final Map<String, Latest> finishes = new ConcurrentHashMap<>();

    /** The names of the convolutions whose inputs come from a ReLU. */
    private final Set<String> afterRelu = new HashSet<>();

    /** Most programs keep to one quality, so that of the last call is kept. */
    private record Latest(Quality quality, Finish finish) {}

    PackedWeights(Network network) {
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

    boolean has(Conv conv) {
        return filters.containsKey(conv.name()) || matrices.containsKey(conv.name());
    }

    void pack(Conv conv, Kernels kernels) {
        if (conv.kernel() == 1) {
            matrices(conv, kernels);
        } else {
            filter(conv, kernels);
        }
    }

    /** The convolution, or {@link Weights#folded} of it if it touches the picture. */
    WinogradFilter filter(Conv conv, Kernels kernels) {
        return filters.computeIfAbsent(conv.name(), name -> {
            Weights weights = new Weights(conv, network.weights(conv));
            return new WinogradFilter(conv.role().touchesPicture() ? weights.folded() : weights, kernels, arena);
        });
    }

    /** A 1x1 convolution. An aggregation's first comes in two: from the spatial context, and from the rest. */
    List<Matrix> matrices(Conv conv, Kernels kernels) {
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

    Finish finish(Conv conv, Quality quality, boolean relu) {
        Latest latest = finishes.get(conv.name());
        if (latest == null || !latest.quality().equals(quality)) {
            float[] gain = network.factors(conv.logGain(), conv.out(), quality.t());
            latest = new Latest(
                    quality, Finish.of(perOutput(conv, network.values(conv.bias())), perOutput(conv, gain), relu));
            finishes.put(conv.name(), latest);
        }
        return latest.finish();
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
