package io.github.elic4j.engine;

import io.github.elic4j.model.Layer;
import io.github.elic4j.model.Layer.Conv;
import io.github.elic4j.model.Network;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One call's use of an {@link Engine}: its rate, threads and working memory. Its maps are void once it is closed. */
public final class Session implements AutoCloseable {
    private final Engine engine;
    private final double rate;
    private final Workers workers;
    private final Memory memory;
    private final Kernels[] kernels;
    private final Map<String, Finish> finishes = new HashMap<>();
    private final Scratch[] scratch;
private final Scratch[] shared = new Scratch[2];

    Session(Engine engine, double rate, Workers workers, Memory memory) {
        this.engine = engine;
        this.rate = rate;
        this.workers = workers;
        this.memory = memory;
        this.kernels = new Kernels[workers.threads()];
        this.scratch = new Scratch[workers.threads()];
        Arrays.setAll(kernels, worker -> engine.newKernels(memory));
        Arrays.setAll(scratch, worker -> new Scratch(memory));
Arrays.setAll(shared, which -> new Scratch(memory));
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
        List<Conv> missing = new ArrayList<>(convs);
        missing.removeIf(engine::isPacked);
        workers.forEach(missing.size(), (i, worker) -> engine.pack(missing.get(i), kernels[worker]));
    }

    @Override
    public void close() {
        Engine.recycle(memory);
    }

    Engine engine() {
        return engine;
    }

    Memory memory() {
        return memory;
    }

    Kernels kernels(int worker) {
        return kernels[worker];
    }

    /** Makes each worker's {@link #scratch} at least this long. */
void reserveScratch(int scratchLength) {
        for (int worker = 0; worker < scratch.length; worker++) {
            scratch[worker].reserve(scratchLength);
        }
        
    }

    Slice scratch(int worker) {
        return scratch[worker].slice;
    }

    /** One of two buffers for what the workers share during a step. */
    Slice shared(int which, int length) {
        return shared[which].reserve(length);
    }

    Finish finish(Conv conv, boolean relu) {
        return finishes.computeIfAbsent(conv.name(), name -> {
            float[] gain = network().rated(conv.logGain(), conv.out(), rate);
            return Finish.of(engine.bias(conv), engine.perOutput(conv, gain), relu);
        });
    }

    /** A buffer that only grows. All steps use the same few, so they stay in cache. */
    private static final class Scratch {
        private final Memory memory;
        private Slice slice;
        private int length = Memory.LINE;

        Scratch(Memory memory) {
            this.memory = memory;
            this.slice = memory.allocate(length);
        }

        Slice reserve(int needed) {
            if (needed > length) {
                memory.free(slice, length);
                length = needed;
                slice = memory.allocate(length);
            }
            return slice;
        }
    }
}
