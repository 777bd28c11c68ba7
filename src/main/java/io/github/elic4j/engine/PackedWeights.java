package io.github.elic4j.engine;

import io.github.elic4j.model.Architecture;
import io.github.elic4j.model.Architecture.Group;
import io.github.elic4j.model.Layer;
import io.github.elic4j.model.Layer.Conv;
import io.github.elic4j.model.Network;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Weights laid out for one kind of kernels, each convolution as it is first used. Thread-safe. */
final class PackedWeights {
    private final Network network;
    private final Memory memory = new Memory(Memory.SLAB / 2 - Memory.LINE);
    private final Map<String, WinogradFilter> filters = new ConcurrentHashMap<>();
    private final Map<String, List<Matrix>> matrices = new ConcurrentHashMap<>();
    private final Map<String, float[]> biases = new ConcurrentHashMap<>();

    PackedWeights(Network network) {
        this.network = network;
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
            return new WinogradFilter(touchesPicture(conv) ? weights.folded() : weights, kernels, memory);
        });
    }

    /** A 1x1 convolution. An aggregation's first comes in two: from the spatial context, and from the rest. */
    List<Matrix> matrices(Conv conv, Kernels kernels) {
        return matrices.computeIfAbsent(conv.name(), name -> {
            Weights weights = new Weights(conv, network.weights(conv));
            int outputs = Memory.padded(conv.out());
            List<Matrix> parts = new ArrayList<>();
            int first = 0;
            for (Group group : network.architecture().groups()) {
                if (conv == group.aggregation().layers().get(0)) {
                    first = group.spatialContext().out();
                    parts.add(weights.source(0, 0, 0, first).pack(0, outputs, kernels, memory));
                }
            }
            parts.add(weights.source(0, 0, first, conv.in() - first).pack(0, outputs, kernels, memory));
            return parts;
        });
    }

    Finish finish(Conv conv, double rate, boolean relu) {
        float[] bias = biases.computeIfAbsent(conv.name(), name -> perOutput(conv, network.values(conv.bias())));
        return Finish.of(bias, perOutput(conv, network.rated(conv.logGain(), conv.out(), rate)), relu);
    }

    /** One value for each padded output, repeated for the four pixels of a folded last layer. */
    private float[] perOutput(Conv conv, float[] values) {
        int outputs = touchesPicture(conv) ? Weights.folded(conv).out() : conv.out();
        float[] padded = new float[Memory.padded(outputs)];
        for (int first = 0; first < outputs; first += values.length) {
            System.arraycopy(values, 0, padded, first, values.length);
        }
        return padded;
    }

    private boolean touchesPicture(Conv conv) {
        Architecture architecture = network.architecture();
        List<Layer> synthesis = architecture.synthesis().layers();
        return conv == architecture.analysis().layers().get(0) || conv == synthesis.get(synthesis.size() - 1);
    }
}
