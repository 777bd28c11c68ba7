package io.github.elic4j.engine;

import io.github.elic4j.model.Architecture.Group;
import io.github.elic4j.model.Layer.Conv;
import io.github.elic4j.model.Network;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Function;

/** A network's weights, packed for this machine's kernels as each is first used. Thread-safe. */
public final class Engine {
    private static final int KEPT_SLABS = 16;

    /** Working memory between calls, shared by all engines and given up when the heap runs short. */
    private static final Deque<SoftReference<Memory>> IDLE = new ConcurrentLinkedDeque<>();

    private final Network network;
    private final Function<Memory, Kernels> kernels;
    private final int bandBlocks;
    private final Memory packed = new Memory(Memory.SLAB);
    private final Map<String, WinogradFilter> filters = new ConcurrentHashMap<>();
    private final Map<String, List<Matrix>> matrices = new ConcurrentHashMap<>();
    private final Map<String, float[]> biases = new ConcurrentHashMap<>();

    public Engine(Network network) {
        this(network, Integer.getInteger("elic4j.bandBlocks", 0));
    }

    /** With bands of this many 4x4 blocks, or 0 for the default. The size changes speed and memory, never a result. */
    public Engine(Network network, int bandBlocks) {
        this(network, bandBlocks, memory -> Jvm.KERNELS.apply(memory));
    }

    Engine(Network network, int bandBlocks, Function<Memory, Kernels> kernels) {
        this.network = network;
        this.bandBlocks = bandBlocks;
        this.kernels = kernels;
    }

    /** Has the JIT compile the kernels in the background. Call it before loading a model that will be run. */
    public static void prime() {
        Primer.start();
    }

    public Network network() {
        return network;
    }

    /** Begins one call's work at a rate from 0 to 1. */
    public Session open(double rate, Workers workers) {
        prime();
        Memory memory = null;
        for (SoftReference<Memory> idle; memory == null && (idle = IDLE.poll()) != null; ) {
            memory = idle.get();
        }
        return new Session(this, rate, workers, memory == null ? new Memory(Memory.SLAB) : memory);
    }

    static void recycle(Memory memory) {
        memory.reset(KEPT_SLABS);
        IDLE.push(new SoftReference<>(memory));
    }

    Kernels newKernels(Memory memory) {
        return kernels.apply(memory);
    }

    int bandBlocks() {
        return bandBlocks;
    }

    /** The convolution, or {@link Weights#folded} of it if it is the first or last of the network. */
    WinogradFilter filter(Conv conv, Kernels packer) {
        return filters.computeIfAbsent(conv.name(), name -> {
            Weights weights = new Weights(conv, network.weights(conv));
            return new WinogradFilter(touchesPicture(conv) ? weights.folded() : weights, packer, packed);
        });
    }

    /** A 1x1 convolution. An aggregation's first comes in two: from the spatial context, and from the rest. */
    List<Matrix> matrices(Conv conv, Kernels packer) {
        return matrices.computeIfAbsent(conv.name(), name -> {
            Weights weights = new Weights(conv, network.weights(conv));
            int outputs = Memory.padded(conv.out());
            List<Matrix> parts = new ArrayList<>();
            int first = 0;
            for (Group group : network.architecture().groups()) {
                if (conv == group.aggregation().layers().get(0)) {
                    first = group.spatialContext().out();
                    parts.add(weights.source(0, 0, 0, first).pack(0, outputs, packer, packed));
                }
            }
            parts.add(weights.source(0, 0, first, conv.in() - first).pack(0, outputs, packer, packed));
            return parts;
        });
    }

    boolean isPacked(Conv conv) {
        return filters.containsKey(conv.name()) || matrices.containsKey(conv.name());
    }

    void pack(Conv conv, Kernels packer) {
        if (conv.kernel() == 1) {
            matrices(conv, packer);
        } else {
            filter(conv, packer);
        }
    }

    float[] bias(Conv conv) {
        return biases.computeIfAbsent(conv.name(), name -> perOutput(conv, network.values(conv.bias())));
    }

    /** One value for each padded output, repeated for the four pixels of a folded last layer. */
    float[] perOutput(Conv conv, float[] values) {
        int outputs = touchesPicture(conv) ? Weights.folded(conv).out() : conv.out();
        float[] padded = new float[Memory.padded(outputs)];
        for (int i = 0; i < outputs; i++) {
            padded[i] = values[i % values.length];
        }
        return padded;
    }

    private boolean touchesPicture(Conv conv) {
        var synthesis = network.architecture().synthesis().layers();
        return conv == network.architecture().analysis().layers().get(0) || conv == synthesis.get(synthesis.size() - 1);
    }
}
