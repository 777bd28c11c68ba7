package io.github.elic4j.internal.engine;

import io.github.elic4j.internal.engine.kernel.Arena;
import io.github.elic4j.internal.engine.kernel.Finish;
import io.github.elic4j.internal.engine.kernel.Kernels;
import io.github.elic4j.internal.engine.kernel.Matrix;
import io.github.elic4j.internal.engine.kernel.Scratch;
import io.github.elic4j.internal.engine.kernel.Slice;
import io.github.elic4j.internal.engine.weights.MergedStem;
import io.github.elic4j.internal.engine.weights.PackedWeights;
import io.github.elic4j.internal.engine.weights.WinogradFilter;
import io.github.elic4j.internal.model.Layer;
import io.github.elic4j.internal.model.Layer.Conv;
import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.model.Quality;
import io.github.elic4j.internal.model.Role;
import io.github.elic4j.internal.pixels.Rect;
import io.github.elic4j.internal.runtime.Workers;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;

/** One call's use of an {@link Engine}: its quality, threads and working memory. Its maps are void once it is closed. */
public final class Session implements AutoCloseable {
    /** Arenas between calls, with the portable kernels' scratch, given up when the heap runs short. */
    private static final Deque<SoftReference<Arena>> IDLE = new ConcurrentLinkedDeque<>();

    private final Engine engine;
    private final Quality quality;
    private final Workers workers;
    private final Arena arena;
    private final Kernels[] kernels;
    private final Map<Engine, Map<Role.Part, PackedWeights>> weights = new IdentityHashMap<>();
    private final Scratch[] scratch;
    private final Scratch[] shared;

    Session(Engine engine, Quality quality, Workers workers) {
        this.engine = engine;
        this.quality = quality;
        this.workers = workers;
        this.arena = idleArena();
        this.kernels = new Kernels[workers.threads()];
        this.scratch = new Scratch[workers.threads()];
        for (int worker = 0; worker < kernels.length; worker++) {
            kernels[worker] = engine.newKernels(arena);
            scratch[worker] = new Scratch(arena);
        }
        this.shared = new Scratch[] {new Scratch(arena), new Scratch(arena)};
    }

    private static Arena idleArena() {
        for (SoftReference<Arena> idle = IDLE.poll(); idle != null; idle = IDLE.poll()) {
            Arena arena = idle.get();
            if (arena != null) {
                return arena;
            }
        }
        return new Arena(Arena.SLAB);
    }

    public Network network() {
        return engine.network();
    }

    public Quality quality() {
        return quality;
    }

    public Workers workers() {
        return workers;
    }

    /** Runs work in a session like this one on those threads, which is this one if they are its own. */
    public void on(Workers others, Consumer<Session> work) {
        if (others == workers) {
            work.accept(this);
            return;
        }
        try (Session own = engine.open(quality, others)) {
            work.accept(own);
        }
    }

    /** A whole map with arbitrary contents. */
    public FeatureMap newMap(int width, int height, int channels) {
        FeatureMap map = new FeatureMap(Rect.ofSize(width, height), channels, arena);
        map.extendTo(map.patchRows());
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
        arena.reset();
        IDLE.push(new SoftReference<>(arena));
    }

    private PackedWeights weights(Conv conv) {
        return weights(engine.ownerOf(conv), conv.role().part());
    }

    /** Holding them here keeps the collector from taking them in the middle of a call. */
    private PackedWeights weights(Engine owner, Role.Part part) {
        return weights.computeIfAbsent(owner, first -> new EnumMap<>(Role.Part.class))
                .computeIfAbsent(part, owner::weights);
    }

    WinogradFilter filter(Conv conv) {
        return weights(conv).filter(conv, kernels[0]);
    }

    List<Matrix> matrices(Conv conv) {
        return weights(conv).matrices(conv, kernels[0]);
    }

    Finish finish(Conv conv, boolean relu) {
        return weights(engine, conv.role().part()).finish(conv, quality, relu);
    }

    /** @param added whether the convolution's result is added to another map, before any ReLU */
    PackedWeights.Pointwise pointwise(Conv conv, boolean added, boolean relu) {
        return added && network().has(conv.logGain())
                ? weights(engine, conv.role().part()).withGainInWeights(conv, quality, relu, kernels[0])
                : new PackedWeights.Pointwise(matrices(conv).getFirst(), finish(conv, relu));
    }

    MergedStem stem() {
        return weights(engine, Role.Part.ENCODER).stem(quality, kernels[0]);
    }

    int bandPatches() {
        return engine.bandPatches();
    }

    Arena arena() {
        return arena;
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
