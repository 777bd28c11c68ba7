package io.github.elic4j.internal.entropy;

import java.util.Arrays;

/** Narrows an interval symbol by symbol. The window is 48 bits, so near-certain symbols lose nothing to rounding. */
public final class RangeEncoder {
    /** Probabilities are multiples of 2^-PRECISION. */
    public static final int PRECISION = 16;

    public static final int TOTAL = 1 << PRECISION;

    static final int WINDOW_BYTES = 6;
    static final long WINDOW = 1L << 8 * WINDOW_BYTES;
    static final long MIN_RANGE = WINDOW >>> 8;

    private byte[] bytes = new byte[1024];
    private int length;
    private long low;
    private long range = WINDOW;

    /** Codes the symbol that owns {@code [start, start + size)} of {@link #TOTAL}. */
    public void encode(int start, int size) {
        long unit = range >>> PRECISION;
        low += unit * start;
        range = unit * size;
        while (range < MIN_RANGE) {
            shiftOut();
            range <<= 8;
        }
    }

    /** Codes one bit, given the share of {@link #TOTAL}, from 1 to TOTAL - 1, that a 0 has. */
    public void encodeBit(int zeroShare, int bit) {
        encode(bit == 0 ? 0 : zeroShare, bit == 0 ? zeroShare : TOTAL - zeroShare);
    }

    /** Codes the lowest {@code count} bits of a value, highest first, each as likely 0 as 1. */
    public void encodeBits(int value, int count) {
        for (int i = count - 1; i >= 0; i--) {
            encodeBit(TOTAL / 2, value >>> i & 1);
        }
    }

    /** The bytes so far, which a caller can use to give up early. */
    public int length() {
        return length;
    }

    /** Ends the stream. The decoder reads zeros past the end, so trailing zeros are left out. */
    public byte[] finish() {
        low = (low + MIN_RANGE - 1) & -MIN_RANGE;
        shiftOut();
        while (length > 0 && bytes[length - 1] == 0) {
            length--;
        }
        return Arrays.copyOf(bytes, length);
    }

    private void shiftOut() {
        if (low >= WINDOW) {
            int carryAt = length - 1;
            while (++bytes[carryAt] == 0) {
                carryAt--;
            }
        }
        if (length == bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * length);
        }
        bytes[length++] = (byte) (low / MIN_RANGE);
        low = (low & (MIN_RANGE - 1)) << 8;
    }
}
