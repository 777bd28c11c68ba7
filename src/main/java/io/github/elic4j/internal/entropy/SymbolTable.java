package io.github.elic4j.internal.entropy;

import static io.github.elic4j.internal.entropy.RangeEncoder.TOTAL;

import java.util.function.IntToDoubleFunction;

/** Integer probabilities for the symbols 0, -1, 1, -2, 2 and so on up to a reach, and an escape for all others. */
public final class SymbolTable {
    /** The largest magnitude that can be coded. */
    public static final int MAX_SYMBOL = 1 << 24;

    private static final int LENGTH_BITS = 5;
    private static final int BUCKET_SHIFT = 8;

    private final int[] starts;
    private final int escape;
    /** The slot at the start of each 256th of the total, where a search begins. */
    private final char[] buckets = new char[TOTAL >> BUCKET_SHIFT];

    /** Quantises a distribution that is negligible outside {@code [-reach, reach]}. */
    public SymbolTable(int reach, IntToDoubleFunction probability) {
        escape = 2 * reach + 1;
        starts = new int[escape + 2];
        // Every slot gets one unit, so that it can be coded; the rest is shared out by the running sum.
        int shared = TOTAL - escape - 1;
        double sum = 0;
        for (int slot = 0; slot < escape; slot++) {
            double p = probability.applyAsDouble(symbolOf(slot));
            sum += p > 0 ? p : 0;
            starts[slot + 1] = slot + 1 + (int) Math.rint(Math.min(sum, 1) * shared);
        }
        starts[escape + 1] = TOTAL;
        for (int bucket = 0, slot = 0; bucket < buckets.length; bucket++) {
            slot = find(bucket << BUCKET_SHIFT, slot);
            buckets[bucket] = (char) slot;
        }
    }

    public void encode(RangeEncoder out, int symbol) {
        int wanted = symbol << 1 ^ symbol >> 31;
        int slot = Math.min(wanted, escape);
        out.encode(starts[slot], starts[slot + 1] - starts[slot]);
        if (slot == escape) {
            int excess = wanted - escape + 1;
            int length = 31 - Integer.numberOfLeadingZeros(excess);
            out.encodeBits(length, LENGTH_BITS);
            out.encodeBits(excess, length);
        }
    }

    public int decode(RangeDecoder in) {
        // Most symbols are 0.
        if (in.isBelow(starts[1])) {
            in.consume(0, starts[1]);
            return 0;
        }
        int point = in.peek();
        int slot = find(point, buckets[point >> BUCKET_SHIFT]);
        in.consume(starts[slot], starts[slot + 1] - starts[slot]);
        if (slot < escape) {
            return symbolOf(slot);
        }
        int length = in.decodeBits(LENGTH_BITS);
        long excess = 1L << length | in.decodeBits(length);
        return symbolOf((int) Math.min(excess + escape - 1, 2 * MAX_SYMBOL));
    }

    private int find(int point, int firstSlot) {
        int slot = firstSlot;
        while (starts[slot + 1] <= point) {
            slot++;
        }
        return slot;
    }

    private static int symbolOf(int slot) {
        return slot >>> 1 ^ -(slot & 1);
    }
}
