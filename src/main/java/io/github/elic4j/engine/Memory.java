package io.github.elic4j.engine;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Hands out slices of a few large arrays. G1 starts a large array at the start of a region, which is the one way for
 * Java code to get vectors that do not straddle cache lines. Freed slices come back newest first, while still in cache.
 */
final class Memory {
    /** The floats in a cache line, and in the widest vector. Every count of channels is padded to a multiple. */
    static final int LINE = 16;

    /** Each array has a line of zeros here, just past its 16-byte header, for reads outside a picture. */
    static final int ZEROS = 12;

    /** And a line here for writes outside a picture. */
    static final int TRASH = ZEROS + LINE;

    /** An offset so low that clamping any sum with it leads to one of those two lines. */
    static final int OUTSIDE = -(1 << 30);

    static final int SLAB = (1 << 21) - LINE;
    private static final int FIRST = TRASH + LINE;

    private final int slabLength;
    private final List<Slab> slabs = new ArrayList<>();
    private final Map<Integer, Deque<Slice>> freed = new HashMap<>();

    private final List<Lines> lines = new ArrayList<>();
    private int linesInUse;

    Memory(int slabLength) {
        this.slabLength = slabLength;
    }

    static int padded(int channels) {
        return (channels + LINE - 1) & -LINE;
    }

    /** A slice with arbitrary contents. Reading up to a line past its end is harmless. */
    synchronized Slice allocate(int length) {
        Deque<Slice> sameLength = freed.get(length);
        if (sameLength != null && !sameLength.isEmpty()) {
            return sameLength.pop();
        }
        int needed = padded(length);
        for (Slab slab : slabs) {
            if (slab.data.length - slab.used >= needed + LINE) {
                return slab.take(needed);
            }
        }
        Slab slab = new Slab(Math.max(slabLength, FIRST + needed + LINE));
        slabs.add(slab);
        return slab.take(needed);
    }

    synchronized void free(Slice slice, int length) {
        freed.computeIfAbsent(length, unused -> new ArrayDeque<>()).push(slice);
    }

    /** Scratch for one thread of the portable kernels. */
    synchronized Lines lines() {
        if (linesInUse == lines.size()) {
            lines.add(new Lines());
        }
        return lines.get(linesInUse++);
    }

    /** Takes back every slice, and lets go of what only an unusually large picture needed. */
    synchronized void reset(int slabsToKeep) {
        freed.clear();
        linesInUse = 0;
        slabs.removeIf(slab -> slab.data.length != slabLength);
        slabs.subList(Math.min(slabsToKeep, slabs.size()), slabs.size()).clear();
        slabs.forEach(slab -> slab.used = FIRST);
    }

    private static final class Slab {
        private final float[] data;
        private int used = FIRST;

        Slab(int length) {
            data = new float[length];
        }

        Slice take(int length) {
            used += length;
            return new Slice(data, used - length);
        }
    }
}
