package io.github.elic4j.engine;

import io.github.elic4j.model.Layer.Conv;
import io.github.elic4j.model.Names;
import io.github.elic4j.model.Network;
import java.lang.ref.SoftReference;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/** Runs one network. It keeps the packed weights between calls. Thread-safe. */
public final class Engine {
    /** The network's weights are packed, and given up when the heap runs short, in these parts. */
    enum Part {
        ENCODER,
        ENTROPY_MODEL,
        DECODER;

        static Part of(Conv conv) {
            return Names.isEncoderOnly(conv.name())
                    ? ENCODER
                    : conv.name().startsWith(Names.SYNTHESIS) ? DECODER : ENTROPY_MODEL;
        }
    }

    private static final AtomicBoolean PRIMED = new AtomicBoolean();

    private final Network network;
    private final Function<Memory, Kernels> kernels;
    private final int bandBlocks;
    private final Map<Part, SoftReference<PackedWeights>> weights = new EnumMap<>(Part.class);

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

    /** Has the JIT compile the kernels in the background, while a model loads. Until then they are 100 times slower. */
    public static void prime() {
        if (!PRIMED.getAndSet(true)) {
            Thread thread = new Thread(() -> Jvm.KERNELS.apply(new Memory(0)).prime(), "elic4j-primer");
            thread.setDaemon(true);
            thread.start();
        }
    }

    public Network network() {
        return network;
    }

    /** Begins work at a rate from 0 to 1.  */
    public Session open(double rate, Workers workers) {
        prime();
        return new Session(this, rate, workers);
    }

    Kernels newKernels(Memory memory) {
        return kernels.apply(memory);
    }

    int bandBlocks() {
        return bandBlocks;
    }

    synchronized PackedWeights weights(Part part) {
        SoftReference<PackedWeights> reference = weights.get(part);
        PackedWeights packed = reference == null ? null : reference.get();
        if (packed == null) {
            packed = new PackedWeights(network);
            weights.put(part, new SoftReference<>(packed));
        }
        return packed;
    }
}
