package io.github.elic4j.internal.formats;

import io.github.elic4j.internal.metadata.attachments.JpegSegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import javax.imageio.plugins.jpeg.JPEGHuffmanTable;

/** Follows a JPEG's frame and scans, to tell whether a file that has no end marker has all its pixels. */
final class JpegScans {
    private static final int PROGRESSIVE = 0xc2;
    private static final int DHT = 0xc4;
    private static final int DAC = 0xcc;
    private static final int DRI = 0xdd;
    private static final int AC = 4;

    private final byte[] file;
    private final List<JpegSegment> tables = new ArrayList<>();
    private int frameAt;
    private int scanAt;
    private int restartInterval;

    /** For each component, a bit for each coefficient that has had its last scan. */
    private long[] finished = new long[0];

    private int at;
    private int limit;
    private int bitsLeft;
    private int current;

    JpegScans(byte[] file) {
        this.file = file;
    }

    static boolean isFrame(JpegSegment segment) {
        return segment.marker() >> 4 == 0xc && segment.marker() != DHT && segment.marker() != DAC;
    }

    void add(JpegSegment segment) {
        if (isFrame(segment)) {
            frameAt = segment.dataAt();
            finished = new long[byteAt(frameAt + 5)];
        } else if (segment.marker() == DHT) {
            tables.add(segment);
        } else if (segment.marker() == DRI) {
            restartInterval = shortAt(segment.dataAt());
        } else if (segment.marker() == JpegSegment.SOS && finished.length > 0) {
            scanAt = segment.dataAt();
            int range = scanAt + 1 + 2 * byteAt(scanAt);
            boolean lastBit = (byteAt(range + 2) & 15) == 0;
            long coefficients =
                    !isProgressive() ? -1 : lastBit ? -1L << byteAt(range) & -1L >>> 63 - byteAt(range + 1) : 0;
            for (int i = 0; i < Math.min(4, byteAt(scanAt)); i++) {
                finished[component(i)] |= coefficients;
            }
        }
    }

    boolean isProgressive() {
        return byteAt(frameAt - 3) == PROGRESSIVE;
    }

    /** Whether the picture needs no scan after the present one. */
    boolean isComplete() {
        return finished.length > 0 && Arrays.stream(finished).allMatch(coefficients -> coefficients == -1);
    }

    /** The place in the frame of one of the scan's components. */
    private int component(int inScan) {
        for (int i = 0; i < finished.length; i++) {
            if (byteAt(frameAt + 6 + 3 * i) == byteAt(scanAt + 1 + 2 * inScan)
                    && (i >= inScan || byteAt(scanAt) < finished.length)) {
                return i;
            }
        }
        return Math.min(inScan, finished.length - 1);
    }

    /**
     * Where the present scan, which is not progressive, ends. A decoder would take other data for its missing blocks without a word. Here a
     * block must end at its last coefficient, and the last byte must be padded with ones, which other data seldom manages.
     *
     * @return -1 if the scan is not whole by {@code end}
     */
    int endOfScan(int start, int end) {
        at = start;
        limit = end;
        JPEGHuffmanTable[] all = huffmanTables();
        List<Code[]> unit = new ArrayList<>();
        int components = Math.min(4, byteAt(scanAt));
        for (int i = 0; i < components; i++) {
            int choice = byteAt(scanAt + 2 + 2 * i);
            Code[] codes = {new Code(all[choice >> 4 & 3]), new Code(all[AC + (choice & 3)])};
            unit.addAll(Collections.nCopies(
                    components == 1 ? 1 : sampling(component(i), 4) * sampling(component(i), 0), codes));
        }
        long units = (long) unitsAlong(shortAt(frameAt + 3), 4) * unitsAlong(shortAt(frameAt + 1), 0);
        for (long done = 0; done < units; done++) {
            if (unit.isEmpty() || (restartInterval > 0 && done > 0 && done % restartInterval == 0 && !restart())) {
                return -1;
            }
            for (Code[] codes : unit) {
                if (!skipBlock(codes[0], codes[1])) {
                    return -1;
                }
            }
        }
        int padding = (1 << bitsLeft) - 1;
        return (current & padding) == padding || at == end ? at : -1;
    }

    /** @param shift 4 for across, and 0 for down */
    private int sampling(int component, int shift) {
        return Math.max(1, byteAt(frameAt + 7 + 3 * component) >> shift & 15);
    }

    private int unitsAlong(int pixels, int shift) {
        int side = 8
                * IntStream.range(0, finished.length)
                        .map(i -> sampling(i, shift))
                        .max()
                        .orElseThrow();
        int blocks = byteAt(scanAt) == 1 ? sampling(component(0), shift) : 1;
        return Math.ceilDiv(pixels * blocks, side);
    }

    /** A Huffman table: how many codes have each length, and their symbols in order. */
    private record Code(short[] counts, short[] symbols) {
        Code(JPEGHuffmanTable table) {
            this(table.getLengths(), table.getValues());
        }
    }

    /** Four for DC and four for AC. A webcam's frames have none of their own, and mean the standard ones. */
    private JPEGHuffmanTable[] huffmanTables() {
        JPEGHuffmanTable[] all = new JPEGHuffmanTable[2 * AC];
        Arrays.fill(all, 0, AC, JPEGHuffmanTable.StdDCChrominance);
        Arrays.fill(all, AC, 2 * AC, JPEGHuffmanTable.StdACChrominance);
        all[0] = JPEGHuffmanTable.StdDCLuminance;
        all[AC] = JPEGHuffmanTable.StdACLuminance;
        for (JpegSegment segment : tables) {
            for (int table = segment.dataAt(); table + 17 <= segment.end(); ) {
                short[] counts = shorts(table + 1, 16);
                int symbols = IntStream.range(0, 16).map(i -> counts[i]).sum();
                if (symbols > 0 && symbols <= 256) {
                    all[(byteAt(table) >> 4 & 1) * AC + (byteAt(table) & 3)] =
                            new JPEGHuffmanTable(counts, shorts(table + 17, symbols));
                }
                table += 17 + symbols;
            }
        }
        return all;
    }

    private boolean restart() {
        bitsLeft = 0;
        at += 2;
        return at <= limit && file[at - 2] == -1 && byteAt(at - 1) >> 3 == 0xd0 >> 3;
    }

    private boolean skipBlock(Code dc, Code ac) {
        int size = symbol(dc);
        if (size < 0 || !skip(size)) {
            return false;
        }
        for (int next = 1; next < 64; ) {
            int symbol = symbol(ac);
            if (symbol == 0) {
                return true;
            }
            next += (symbol >> 4) + 1;
            if (symbol < 0 || next > 64 || !skip(symbol & 15)) {
                return false;
            }
        }
        return true;
    }

    /** -1 at the end of the data, and for a code that the table lacks. */
    private int symbol(Code code) {
        int rank = 0;
        int shorter = 0;
        for (short count : code.counts()) {
            if (!skip(1)) {
                return -1;
            }
            rank = 2 * rank + (current >> bitsLeft & 1);
            if (rank < count) {
                return code.symbols()[shorter + rank];
            }
            rank -= count;
            shorter += count;
        }
        return -1;
    }

    private boolean skip(int bits) {
        for (bitsLeft -= bits; bitsLeft < 0; bitsLeft += 8) {
            if (at >= limit) {
                return false;
            }
            current = byteAt(at++);
            if (current == 255 && (at == limit || file[at++] != 0)) {
                return false;
            }
        }
        return true;
    }

    private short[] shorts(int from, int count) {
        short[] values = new short[count];
        for (int i = 0; i < count; i++) {
            values[i] = (short) byteAt(from + i);
        }
        return values;
    }

    private int byteAt(int place) {
        return file[place] & 255;
    }

    private int shortAt(int place) {
        return byteAt(place) << 8 | byteAt(place + 1);
    }
}
