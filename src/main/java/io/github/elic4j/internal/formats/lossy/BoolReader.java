package io.github.elic4j.internal.formats.lossy;

import java.util.Objects;

/** The arithmetic decoder of one partition. Reading past its end throws {@code IndexOutOfBoundsException}. */
final class BoolReader {
    private final byte[] data;
    private final int end;
    private int at;
    private int range = 255;
    private int value;
    /** The bits of the value below the eight that are compared with the range. */
    private int spareBits = -8;

    BoolReader(byte[] data, int at, int end) {
        Objects.checkFromToIndex(at, end, data.length);
        this.data = data;
        this.at = at;
        this.end = end;
    }

    /** @param chanceOfFalse in 256ths */
    boolean read(int chanceOfFalse) {
        if (spareBits < 0) {
            value = value << 8 | data[Objects.checkIndex(at++, end)] & 255;
            spareBits += 8;
        }
        int split = 1 + ((range - 1) * chanceOfFalse >> 8);
        boolean bit = value >> spareBits >= split;
        if (bit) {
            range -= split;
            value -= split << spareBits;
        } else {
            range = split;
        }
        int shift = Integer.numberOfLeadingZeros(range) - 24;
        range <<= shift;
        spareBits -= shift;
        return bit;
    }

    int bit(int chanceOfZero) {
        return read(chanceOfZero) ? 1 : 0;
    }

    boolean flag() {
        return read(128);
    }

    int unsigned(int bits) {
        int number = 0;
        for (int i = 0; i < bits; i++) {
            number = 2 * number + bit(128);
        }
        return number;
    }

    /** Each is a flag, and if that is set a magnitude and a sign. */
    int[] optionalSigned(int count, int bits) {
        int[] numbers = new int[count];
        for (int i = 0; i < count; i++) {
            if (flag()) {
                int magnitude = unsigned(bits);
                numbers[i] = flag() ? -magnitude : magnitude;
            }
        }
        return numbers;
    }

    /** @param tree pairs of branches: the index of the next pair, or a leaf negated */
    int leaf(int[] tree, int[] chances, int firstChance) {
        int node = 0;
        do {
            node = tree[node + bit(chances[firstChance + node / 2])];
        } while (node > 0);
        return -node;
    }
}
