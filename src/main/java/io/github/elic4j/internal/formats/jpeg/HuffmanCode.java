package io.github.elic4j.internal.formats.jpeg;

import java.util.Arrays;
import javax.imageio.plugins.jpeg.JPEGHuffmanTable;

/** A Huffman table, laid out for reading. */
final class HuffmanCode {
    static final int LONGEST = 16;

    /** Codes of up to this many bits, which are nearly all that occur, take one look. */
    private static final int SHORT = 9;

    /** How many codes have each length, and their symbols in order. */
    private final short[] counts;

    private final short[] symbols;
    private final short[] byFirstBits = new short[1 << SHORT];

    HuffmanCode(JPEGHuffmanTable table) {
        counts = table.getLengths();
        symbols = table.getValues();
        int at = 0;
        int symbol = 0;
        for (int length = 1; length <= Math.min(SHORT, counts.length); length++) {
            for (int i = 0; i < counts[length - 1] && at < byFirstBits.length; i++) {
                int end = at + (1 << SHORT - length);
                Arrays.fill(byFirstBits, at, end, (short) (length << 8 | symbols[symbol++]));
                at = end;
            }
        }
    }

    /** The code that 16 bits start with: its length above its symbol's byte. 0 if there is none. */
    int find(int bits) {
        int found = byFirstBits[bits >> LONGEST - SHORT];
        return found != 0 ? found : search(bits);
    }

    private int search(int bits) {
        int rank = 0;
        int shorter = 0;
        for (int length = 1; length <= counts.length; length++) {
            rank = 2 * rank + (bits >> LONGEST - length & 1);
            if (rank < counts[length - 1]) {
                return length << 8 | symbols[shorter + rank];
            }
            rank -= counts[length - 1];
            shorter += counts[length - 1];
        }
        return 0;
    }
}
