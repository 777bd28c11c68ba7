package io.github.elic4j.internal.formats.jpeg;

import io.github.elic4j.internal.metadata.attachments.JpegSegment;
import java.nio.ByteBuffer;

/** Writes whole blocks as a JPEG's one scan. Its codes are the symbols themselves, since it is read at once and never stored. */
final class SingleScan {
    private static final int DC_BITS = 4;
    private static final int AC_BITS = 8;

    /** A code of all ones is forbidden, so there is none for size 15. An 8-bit picture needs 11 at most. */
    private static final int LARGEST_SIZE = 14;

    /** In bytes: under four for each coefficient, and a zero stuffed after each of those. Our tables take less than this. */
    private static final int LONGEST_BLOCK = 2 * 4 * Blocks.SIZE;

    private final Frame.Order order;
    private final int[] means;
    private final byte[] out;
    private int at;

    /** Its lowest {@code held} bits are not written yet. */
    private long window;

    private int held;
    private int largestSize;

    /** @param header the file up to its Huffman tables */
    SingleScan(Frame frame, byte[] header, int room) {
        int[] components = new int[frame.components()];
        out = new byte[header.length + room + 4 * LONGEST_BLOCK];
        ByteBuffer start = ByteBuffer.wrap(out).put(header);
        putTable(start, 0, DC_BITS);
        putTable(start, 1, AC_BITS);
        open(start, JpegSegment.SOS, 4 + 2 * components.length).put((byte) components.length);
        for (int i = 0; i < components.length; i++) {
            components[i] = i;
            start.put((byte) frame.name(i)).put((byte) 0);
        }
        at = start.put(new byte[] {0, Blocks.SIZE - 1, 0}).position();
        order = frame.order(components, 0);
        means = new int[components.length];
    }

    private static ByteBuffer open(ByteBuffer out, int marker, int length) {
        return out.put((byte) -1).put((byte) marker).putShort((short) (2 + length));
    }

    /** @param kind 0 for DC and 1 for AC */
    private static void putTable(ByteBuffer out, int kind, int bits) {
        int symbols = (1 << bits) - 1;
        byte[] counts = new byte[HuffmanCode.LONGEST];
        counts[bits - 1] = (byte) symbols;
        open(out, JpegScans.DHT, 1 + counts.length + symbols)
                .put((byte) (kind << 4))
                .put(counts);
        for (int symbol = 0; symbol < symbols; symbol++) {
            out.put((byte) symbol);
        }
    }

    /** Empties the blocks. Returns false if they do not fit, in the room or in the codes. */
    boolean writeRow(Blocks blocks) {
        for (int i = 0; i < order.blocks().length; i++) {
            if (out.length - at < 2 * LONGEST_BLOCK) {
                return false;
            }
            writeBlock(blocks, order.blocks()[i], order.owners()[i % order.owners().length]);
        }
        return largestSize <= LARGEST_SIZE;
    }

    private void writeBlock(Blocks blocks, int block, int component) {
        int[] values = blocks.values();
        int first = block * Blocks.SIZE;
        putNumber(0, DC_BITS, values[first] - means[component]);
        means[component] = values[first];
        int last = 0;
        for (long left = blocks.present()[block]; left != 0; left &= left - 1) {
            int next = Long.numberOfTrailingZeros(left);
            int zeros = next - last - 1;
            for (; zeros > ScanReader.LONGEST_RUN; zeros -= ScanReader.LONGEST_RUN + 1) {
                put(ScanReader.LONGEST_RUN << 4, AC_BITS);
            }
            putNumber(zeros, AC_BITS, values[first + next]);
            last = next;
        }
        if (last < Blocks.SIZE - 1) {
            put(0, AC_BITS);
        }
        blocks.present()[block] = 0;
    }

    private void putNumber(int zeros, int codeBits, int number) {
        int size = Integer.SIZE - Integer.numberOfLeadingZeros(Math.abs(number));
        largestSize = Math.max(largestSize, size);
        size &= 15;
        put((zeros << 4 | size) << size | (number + (number >> 31) & (1 << size) - 1), codeBits + size);
    }

    private void put(int bits, int count) {
        window = window << count | bits;
        for (held += count; held >= Byte.SIZE; held -= Byte.SIZE) {
            out[at] = (byte) (window >> held - Byte.SIZE);
            at += out[at] == -1 ? 2 : 1;
        }
    }

    /** The file, with zeros after its end. */
    byte[] finish() {
        int padding = -held & 7;
        put((1 << padding) - 1, padding);
        ByteBuffer.wrap(out).position(at).put((byte) -1).put((byte) JpegSegment.EOI);
        return out;
    }
}
