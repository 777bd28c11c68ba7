package io.github.elic4j.internal.engine;

import io.github.elic4j.internal.engine.kernel.Arena;
import io.github.elic4j.internal.engine.kernel.Jvm;
import io.github.elic4j.internal.engine.kernel.Kernels;
import io.github.elic4j.internal.engine.weights.PackedWeights;
import io.github.elic4j.internal.model.Layer.Conv;
import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.model.Quality;
import io.github.elic4j.internal.model.Role;
import io.github.elic4j.internal.runtime.Workers;
import java.lang.ref.SoftReference;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs one network. It keeps the packed weights between calls. Thread-safe. */
public final class Engine {

    private static final AtomicBoolean PRIMED = new AtomicBoolean();

    private final Network network;
    private final @Nullable Engine base;
    private final Function<Arena, Kernels> kernels;
    private final int bandPatches;

    /** The weights are packed, and given up when the heap runs short, a part at a time. */
    private final Map<Role.Part, SoftReference<PackedWeights>> weights = new EnumMap<>(Role.Part.class);

    /** @param base the engine of the model that this one is an overlay on, which packs the weights that they share */
    public Engine(Network network, @Nullable Engine base) {
        this(network, base, Integer.getInteger("elic4j.bandPatches", 0), arena -> Jvm.newKernels(arena));
    }

    /** With bands of this many patches, or 0 for the default. The size changes speed and memory, never a result. */
    public Engine(Network network, int bandPatches) {
        this(network, null, bandPatches, arena -> Jvm.newKernels(arena));
    }

    Engine(Network network, @Nullable Engine base, int bandPatches, Function<Arena, Kernels> kernels) {
        this.network = network;
        this.base = base;
        this.bandPatches = bandPatches;
        this.kernels = kernels;
    }

    /** Has the JIT compile the kernels in the background, while a model loads. Until then they are 100 times slower. */
    public static void prime() {
        if (!PRIMED.getAndSet(true)) {
            Thread thread = new Thread(() -> Jvm.newKernels(new Arena(0)).prime(), "elic4j-primer");
            thread.setDaemon(true);
            thread.start();
        }
    }

    /**
     * {@link #prime} for a command that has not read its options yet, and so may never run the network. It does nothing without the vector
     * module, since the choice of the portable kernels is logged.
     */
    public static void primeEarly() {
        if (ModuleLayer.boot().findModule(Jvm.VECTOR_MODULE).isPresent()) {
            prime();
        }
    }

    public Network network() {
        return network;
    }

    /** Begins one call's work. */
    public Session open(Quality quality, Workers workers) {
        prime();
        return new Session(this, quality, workers);
    }

    Kernels newKernels(Arena arena) {
        return kernels.apply(arena);
    }

    int bandPatches() {
        return bandPatches;
    }

    /** The engine that packs this convolution's weights. */
    Engine ownerOf(Conv conv) {
        return base != null && network.isFromBase(conv.weight()) ? base.ownerOf(conv) : this;
    }

    synchronized PackedWeights weights(Role.Part part) {
        SoftReference<PackedWeights> reference = weights.get(part);
        PackedWeights packed = reference == null ? null : reference.get();
        if (packed == null) {
            packed = new PackedWeights(network);
            weights.put(part, new SoftReference<>(packed));
        }
        return packed;
    }
}
