package io.github.elic4j.codec;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;

/** Refuses work that cannot fit, before anything is allocated for it. */
public final class Heap {
    private Heap() {}

    public static void require(long bytes, String work) throws ElicException {
        if (bytes > Runtime.getRuntime().maxMemory()) {
            throw tooSmall(work + " needs about " + (bytes >> 20) + " MB");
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
                Reason.TOO_LARGE,
                "too large for the heap of " + (Runtime.getRuntime().maxMemory() >> 20) + " MB: " + why
                        + "; raise -Xmx");
    }
}
