package io.github.elic4j.engine;

import io.github.elic4j.model.Layer;
import io.github.elic4j.model.Layer.Conv;
import io.github.elic4j.model.Network;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;

/** One call's use of an {@link Engine}: its rate, threads and working memory. Its maps are void once it is closed. */
public final class Session implements AutoCloseable {
    /** Working memory between calls, given up when the heap runs short. */
    private static final Deque<SoftReference<Memory>> IDLE = new ConcurrentLinkedDeque<>();

    private static final int KEPT_SLABS = 16;

    private final Engine engine;
    private final double rate;
    private final Workers workers;
    private final Memory memory;
    private final Kernels[] kernels;
    private final Map<Engine.Part, PackedWeights> weights = new EnumMap<>(Engine.Part.class);
    private final Map<String, Finish> finishes = new HashMap<>();
    private final Scratch[] scratch;
    private final Scratch[] shared;

    Session(Engine engine, double rate, Workers workers) {
        this.engine = engine;
        this.rate = rate;
        this.workers = workers;
        this.memory = idleMemory();
        this.kernels = new Kernels[workers.threads()];
        this.scratch = new Scratch[workers.threads()];
        for (int worker = 0; worker < kernels.length; worker++) {
            kernels[worker] = engine.newKernels(memory);
            scratch[worker] = new Scratch(memory);
        }
        this.shared = new Scratch[] {new Scratch(memory), new Scratch(memory)};
    }

    private static Memory idleMemory() {
        for (SoftReference<Memory> idle = IDLE.poll(); idle != null; idle = IDLE.poll()) {
            Memory memory = idle.get();
            if (memory != null) {
                return memory;
            }
        }
        return new Memory(Memory.SLAB);
    }

    public Network network() {
        return engine.network();
    }

    public double rate() {
        return rate;
    }

    public Workers workers() {
        return workers;
    }

    /** A whole map with arbitrary contents. */
    public FeatureMap newMap(int width, int height, int channels) {
        FeatureMap map = new FeatureMap(Rect.ofSize(width, height), channels, memory);
        map.extendTo(map.blockRows());
        return map;
    }

    /** Runs a chain of convolutions over a whole map, of whose channels it reads the first. */
    public FeatureMap run(Layer layers, FeatureMap input) {
        pack(layers.convs());
        Pipeline pipeline = Pipeline.over(this, input);
        pipeline.add(layers);
        return pipeline.pull(Integer.MAX_VALUE);
    }

    /** Packs the weights that no earlier call has used, on all threads. */
    public void pack(List<Conv> convs) {
        List<Conv> missing = new ArrayList<>();
        for (Conv conv : convs) {
            if (!weights(conv).has(conv)) {
                missing.add(conv);
            }
        }
        workers.forEach(missing.size(), (i, worker) -> weights(missing.get(i)).pack(missing.get(i), kernels[worker]));
    }

    @Override
    public void close() {
        memory.reset(KEPT_SLABS);
        IDLE.push(new SoftReference<>(memory));
    }

    private PackedWeights weights(Conv conv) {
        return weights.computeIfAbsent(Engine.Part.of(conv), engine::weights);
    }

    WinogradFilter filter(Conv conv) {
        return weights(conv).filter(conv, kernels[0]);
    }

    List<Matrix> matrices(Conv conv) {
        return weights(conv).matrices(conv, kernels[0]);
    }

    Finish finish(Conv conv, boolean relu) {
        return finishes.computeIfAbsent(conv.name(), name -> weights(conv).finish(conv, rate, relu));
    }

    int bandBlocks() {
        return engine.bandBlocks();
    }

    Memory memory() {
        return memory;
    }

    Kernels kernels(int worker) {
        return kernels[worker];
    }

    /** Makes each worker's {@link #scratch} at least this long. */
    void reserveScratch(int length) {
        for (Scratch own : scratch) {
            own.reserve(length);
        }
    }

    Slice scratch(int worker) {
        return scratch[worker].reserve(0);
    }

    /** One of two buffers for what the workers share during a step. */
    Slice shared(int which, int length) {
        return shared[which].reserve(length);
    }
}
