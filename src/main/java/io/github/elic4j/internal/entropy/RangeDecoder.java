package io.github.elic4j.internal.entropy;

import static io.github.elic4j.internal.entropy.RangeEncoder.MIN_RANGE;
import static io.github.elic4j.internal.entropy.RangeEncoder.PRECISION;
import static io.github.elic4j.internal.entropy.RangeEncoder.TOTAL;

import java.nio.ByteBuffer;

/** Undoes {@link RangeEncoder}. Any bytes decode to some symbols: damage is for checksums to find. */
public final class RangeDecoder {
    private final ByteBuffer bytes;
    private long range = RangeEncoder.WINDOW;
    private long code;

    /** Reads from the buffer's position to its limit, and moves neither. */
    public RangeDecoder(ByteBuffer stream) {
        bytes = stream.slice();
        for (int i = 0; i < RangeEncoder.WINDOW_BYTES; i++) {
            shiftIn();
        }
    }

    /** A point in the next symbol's share of {@link RangeEncoder#TOTAL}. */
    public int peek() {
        return (int) Math.min(code / (range >>> PRECISION), TOTAL - 1);
    }

    /** {@code peek() < point}, without the division. */
    public boolean isBelow(int point) {
        return code < (range >>> PRECISION) * point;
    }

    /** Moves past the symbol that owns {@code [start, start + size)}. */
    public void consume(int start, int size) {
        long unit = range >>> PRECISION;
        range = unit * size;
        // Only bytes that no encoder wrote can point past the last symbol.
        code = Math.min(code - unit * start, range - 1);
        while (range < MIN_RANGE) {
            shiftIn();
            range <<= 8;
        }
    }

    public int decodeBit(int zeroShare) {
        if (isBelow(zeroShare)) {
            consume(0, zeroShare);
            return 0;
        }
        consume(zeroShare, TOTAL - zeroShare);
        return 1;
    }

    public int decodeBits(int count) {
        int value = 0;
        for (int i = 0; i < count; i++) {
            value = value << 1 | decodeBit(TOTAL / 2);
        }
        return value;
    }

    private void shiftIn() {
        code = code << 8 | (bytes.hasRemaining() ? bytes.get() & 0xff : 0);
    }
}
