package io.github.elic4j.rate.junit;

import java.util.Locale;

/**
 * How far a real size may lie from an estimate: a percentage of the estimate plus some bytes.
 *
 * @param twoSided whether a size that far below the estimate fails too
 */
public record Tolerance(double percent, long bytes, boolean twoSided) {
    /**
     * At most 2% and 8 bytes above. Any amount below passes: the estimate charges a very unlikely symbol up to 30 bits,
     * and the coder's escape can cost less.
     */
    public static final Tolerance DEFAULT = above(2, 8);

    public Tolerance {
        if (!(percent >= 0 && bytes >= 0)) {
            throw new IllegalArgumentException(
                    "a tolerance cannot be negative: " + percent + "% and " + bytes + " bytes");
        }
    }

    public static Tolerance above(double percent, long bytes) {
        return new Tolerance(percent, bytes, false);
    }

    public static Tolerance around(double percent, long bytes) {
        return new Tolerance(percent, bytes, true);
    }

    boolean allows(double estimatedBytes, long realBytes) {
        double excess = realBytes - estimatedBytes;
        return (twoSided ? Math.abs(excess) : excess) <= estimatedBytes * percent / 100 + bytes;
    }

    @Override
    public String toString() {
        return String.format(Locale.ROOT, "%s%% plus %d bytes %s", percent, bytes, twoSided ? "either way" : "above");
    }
}
