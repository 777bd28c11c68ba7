package io.github.elic4j.internal.runtime;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;

/**
 * The JVM's one budget, and every decision that depends on the size of the heap. They change speed, or refuse work, and never change a
 * result. A call takes its part through {@link Claim}.
 */
public final class MemoryBudget {
    private static final long HEAP = Runtime.getRuntime().maxMemory();

    /** In a heap this small, the engine trades a few percent of speed for lower bands and fewer kept weights. */
    public static final boolean TIGHT = HEAP < 400 << 20;

    /** The portable kernels are quickest on long loops, and those need tall bands. */
    public static final boolean ROOMY = HEAP >= 1 << 30;

    /** What the portable kernels may take, beside the budget, for arrays that start on a cache line. */
    public static final long ALIGNED_BYTES = HEAP / 32;

    /** Each thread has scratch and a share of every band. */
    private static final long BYTES_PER_THREAD = 128 << 20;

    /** What the application chose, or 0. */
    private static volatile long chosen = Math.max(0, Long.getLong("elic4j.memoryBudget", 0));

    static final MemoryQueue QUEUE = new MemoryQueue(budgetFor(chosen));

    private MemoryBudget() {}

    /** A small heap gets fewer threads than a call asks for, though always two. */
    public static int threads(int wanted) {
        return (int) Math.min(wanted, Math.max(2, HEAP / BYTES_PER_THREAD));
    }

    /** By default half of the heap stays with the application and the collector. */
    private static long budgetFor(long wanted) {
        return wanted > 0 ? Math.min(wanted, HEAP) : HEAP / 2;
    }

    /** What all calls together may hold. */
    public static long bytes() {
        return QUEUE.budget();
    }

    /** 0 restores the default. */
    public static synchronized void set(long bytes) {
        chosen = bytes;
        QUEUE.setBudget(budgetFor(bytes));
    }

    /** The width of the strips that a very wide picture is coded in. */
    public static int stripLatents() {
        return TIGHT ? 128 : 256;
    }

    /** What an encoder may spend on keeping latents, to save decoding them again when it checks its result. */
    public static long keptLatentBytes() {
        return bytes() / 8;
    }

    /** A model's file lies outside the heap, where by default the JVM allows as much as inside. */
    public static int largestModelFile() {
        return (int) Math.min(Integer.MAX_VALUE - 16, HEAP);
    }

    /** With up to four loaders at 4 bytes a pixel, and their copies, this leaves most of the heap to training. */
    public static long largestTrainingPicture() {
        return HEAP / 48;
    }

    /** Refuses work that cannot fit, before anything is allocated for it. */
    public static void require(long bytes, String work) throws ElicException {
        if (bytes > HEAP) {
            throw tooSmall(work + " needs about " + (bytes >> 20) + " MB");
        }
    }

    /** A call that is larger than the default budget may still run, alone. A budget that the application chose binds every call. */
    static void require(Need need) throws ElicException {
        require(need.least(), need.work());
        if (chosen > 0 && need.mostWithShared() > bytes()) {
            throw new ElicException(
                    Reason.TOO_LARGE,
                    "too large for the memory budget of " + (bytes() >> 20) + " MB: " + need.work() + " may take "
                            + (need.mostWithShared() >> 20) + " MB");
        }
    }

    /** How much of the heap the application itself holds cannot be known beforehand. */
    public static ElicException exhausted(OutOfMemoryError error) {
        ElicException refusal = tooSmall("too little memory was free");
        refusal.addSuppressed(error);
        return refusal;
    }

    private static ElicException tooSmall(String why) {
        return new ElicException(
                Reason.TOO_LARGE, "too large for the heap of " + (HEAP >> 20) + " MB: " + why + "; raise -Xmx");
    }
}
