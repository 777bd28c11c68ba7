package io.github.elic4j.internal.engine.kernel;

import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;

/**
 * Hands out slices of a few large arrays. G1 starts a large array at the start of a region, which is the one way for
 * Java code to get vectors that do not straddle cache lines. Freed slices come back newest first, while still in cache.
 */
public final class Arena {
    /** The floats in a cache line, and in the widest vector. Every count of channels is padded to a multiple. */
    public static final int LINE = 16;

    /** The first index of a large array that starts a cache line. */
    static final int ALIGNED = LINE - Jvm.arrayHeaderBytes() / Float.BYTES;

    /** Each array has a line here for writes outside a picture. */
    static final int TRASH = ALIGNED;

    /** An offset so low that any sum with it is negative. */
    public static final int OUTSIDE = -(1 << 30);

    /** To G1 an array is large from half a region on, and a large heap has regions of up to 32 MB. */
    public static final int SLAB = Math.max(1 << 21, Jvm.regionBytes() / Float.BYTES) - LINE;

    /** The least that does the same, for what is kept for long. */
    public static final int SMALL_SLAB = Math.max(1 << 20, Jvm.regionBytes() / Float.BYTES) - LINE;

    private static final int FIRST = TRASH + LINE;

    /** Slabs between calls, given up when the heap runs short. A call takes them one by one, and so holds no more than it needs. */
    private static final Deque<SoftReference<float[]>> IDLE = new ConcurrentLinkedDeque<>();

    private final int slabLength;
    private final List<float[]> slabs = new ArrayList<>();
    /** The free parts of the slabs, the most recently freed last. */
    private final List<Gap> gaps = new ArrayList<>();

    private final List<Lines> lines = new ArrayList<>();
    private int linesInUse;

    public Arena(int slabLength) {
        this.slabLength = slabLength;
    }

    public static int padded(int channels) {
        return (channels + LINE - 1) & -LINE;
    }

    /** A slice with arbitrary contents. Reading up to a line past its end is harmless. */
    public synchronized Slice allocate(int length) {
        int needed = padded(length);
        int best = smallestGap(needed);
        if (best < 0) {
            joinGaps();
            best = smallestGap(needed);
        }
        Gap gap = best < 0 ? newSlab(needed) : gaps.remove(best);
        if (gap.length() > needed) {
            gaps.add(0, new Gap(gap.slab(), gap.at() + needed, gap.length() - needed));
        }
        return new Slice(slabs.get(gap.slab()), gap.at());
    }

    public synchronized void free(Slice slice, int length) {
        gaps.add(new Gap(slabs.indexOf(slice.data()), slice.at(), padded(length)));
    }

    private int smallestGap(int needed) {
        int best = -1;
        int bestLength = Integer.MAX_VALUE;
        for (int i = gaps.size() - 1; i >= 0 && bestLength > needed; i--) {
            int length = gaps.get(i).length();
            if (length >= needed && length < bestLength) {
                best = i;
                bestLength = length;
            }
        }
        return best;
    }

    private void joinGaps() {
        Collections.sort(gaps);
        for (int i = gaps.size() - 1; i > 0; i--) {
            Gap before = gaps.get(i - 1);
            if (before.slab() == gaps.get(i).slab()
                    && before.at() + before.length() == gaps.get(i).at()) {
                gaps.set(
                        i - 1,
                        new Gap(
                                before.slab(),
                                before.at(),
                                before.length() + gaps.remove(i).length()));
            }
        }
    }

    private Gap newSlab(int needed) {
        int length = Math.max(slabLength, FIRST + needed + LINE);
        slabs.add(length == SLAB ? idleSlab() : new float[length]);
        return whole(slabs.size() - 1);
    }

    private static float[] idleSlab() {
        for (SoftReference<float[]> idle = IDLE.poll(); idle != null; idle = IDLE.poll()) {
            float[] slab = idle.get();
            if (slab != null) {
                return slab;
            }
        }
        return new float[SLAB];
    }

    private Gap whole(int slab) {
        return new Gap(slab, FIRST, (slabs.get(slab).length - FIRST - LINE) & -LINE);
    }

    /** Scratch for one thread of the portable kernels. */
    synchronized Lines lines() {
        if (linesInUse == lines.size()) {
            lines.add(new Lines());
        }
        return lines.get(linesInUse++);
    }

    /** Takes back every slice, and leaves the slabs to other arenas. */
    public synchronized void reset() {
        for (int slab = slabs.size() - 1; slab >= 0; slab--) {
            if (slabs.get(slab).length == SLAB) {
                IDLE.push(new SoftReference<>(slabs.get(slab)));
            }
        }
        slabs.clear();
        gaps.clear();
        linesInUse = 0;
    }

    private record Gap(int slab, int at, int length) implements Comparable<Gap> {
        @Override
        public int compareTo(Gap other) {
            return slab != other.slab ? Integer.compare(slab, other.slab) : Integer.compare(at, other.at);
        }
    }
}
