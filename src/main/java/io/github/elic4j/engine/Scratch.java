package io.github.elic4j.engine;

/** A buffer that only grows. All steps use the same few, so they stay in cache. */
final class Scratch {
    private final Memory memory;
    private Slice slice;
    private int length = Memory.LINE;

    Scratch(Memory memory) {
        this.memory = memory;
        this.slice = memory.allocate(length);
    }

    /** The buffer, whose contents are lost if it has to grow. */
    Slice reserve(int needed) {
        if (needed > length) {
            memory.free(slice, length);
            slice = memory.allocate(needed);
            length = needed;
        }
        return slice;
    }
}
