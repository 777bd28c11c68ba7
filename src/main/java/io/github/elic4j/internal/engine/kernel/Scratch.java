package io.github.elic4j.internal.engine.kernel;

/** A buffer that only grows. All steps use the same few, so they stay in cache. */
public final class Scratch {
    private final Arena arena;
    private Slice slice;
    private int length = Arena.LINE;

    public Scratch(Arena arena) {
        this.arena = arena;
        this.slice = arena.allocate(length);
    }

    /** The buffer, whose contents are lost if it has to grow. */
    public Slice reserve(int needed) {
        if (needed > length) {
            arena.free(slice, length);
            slice = arena.allocate(needed);
            length = needed;
        }
        return slice;
    }
}
