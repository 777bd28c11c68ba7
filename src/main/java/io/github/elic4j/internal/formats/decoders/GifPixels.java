package io.github.elic4j.internal.formats.decoders;

import java.awt.image.WritableRaster;
import javax.imageio.IIOException;

/** The LZW data of a GIF frame. It reads no further than the last pixel, so what follows that may be missing. */
public final class GifPixels {
    private static final int MAX_CODE_BITS = 12;
    private static final int CODES = 1 << MAX_CODE_BITS;
    private static final int NONE = -1;
    /** The first row and the step of each pass. */
    private static final int[][] INTERLACED = {{0, 8}, {4, 8}, {2, 4}, {1, 2}};

    private static final int[][] IN_ORDER = {{0, 1}};

    private final byte[] file;
    private final int clearCode;
    private int at;
    private int leftInBlock;
    private int bits;
    private int bitCount;

    /** A code stands for the indices of its prefix, and one more. */
    private final int[] prefixes = new int[CODES];

    private final byte[] endings = new byte[CODES];
    private int nextCode;
    private int previous = NONE;

    /** The indices of the latest code that are not yet taken, last first. */
    private final byte[] pending = new byte[CODES];

    private int pendingCount;
    private byte firstOfPrevious;

    private GifPixels(byte[] file, int at) throws IIOException {
        if (file[at] < 1 || file[at] >= MAX_CODE_BITS) {
            throw new IIOException("its codes have a size that does not exist");
        }
        this.file = file;
        this.at = at + 1;
        clearCode = 1 << file[at];
        nextCode = clearCode + 2;
    }

    /** @param at the byte that gives the size of the codes */
    public static void decode(byte[] file, int at, boolean interlaced, WritableRaster indices) throws IIOException {
        GifPixels pixels = new GifPixels(file, at);
        byte[] row = new byte[indices.getWidth()];
        for (int[] pass : interlaced ? INTERLACED : IN_ORDER) {
            for (int y = pass[0]; y < indices.getHeight(); y += pass[1]) {
                for (int x = 0; x < row.length; x++) {
                    row[x] = pixels.nextIndex();
                }
                indices.setDataElements(0, y, row.length, 1, row);
            }
        }
    }

    private byte nextIndex() throws IIOException {
        while (pendingCount == 0) {
            int code = readCode();
            if (code == clearCode) {
                nextCode = clearCode + 2;
                previous = NONE;
            } else if (code == clearCode + 1) {
                throw endsEarly();
            } else {
                expand(code);
            }
        }
        return pending[--pendingCount];
    }

    private void expand(int code) throws IIOException {
        if (code > nextCode || (code == nextCode && previous == NONE)) {
            throw new IIOException("it uses a code that it has not defined");
        }
        int link = code;
        if (code == nextCode) {
            pending[pendingCount++] = firstOfPrevious;
            link = previous;
        }
        for (; link > clearCode; link = prefixes[link]) {
            pending[pendingCount++] = endings[link];
        }
        firstOfPrevious = (byte) link;
        pending[pendingCount++] = firstOfPrevious;
        // A full table stays in use until the encoder clears it.
        if (previous != NONE && nextCode < CODES) {
            prefixes[nextCode] = previous;
            endings[nextCode++] = firstOfPrevious;
        }
        previous = code;
    }

    private int readCode() throws IIOException {
        int largest = previous == NONE ? clearCode + 1 : Math.min(nextCode, CODES - 1);
        int size = Integer.SIZE - Integer.numberOfLeadingZeros(largest);
        for (; bitCount < size; bitCount += 8, leftInBlock--) {
            if (leftInBlock == 0) {
                leftInBlock = file[at++] & 255;
            }
            if (leftInBlock == 0) {
                throw endsEarly();
            }
            bits |= (file[at++] & 255) << bitCount;
        }
        int code = bits & (1 << size) - 1;
        bits >>= size;
        bitCount -= size;
        return code;
    }

    private static IIOException endsEarly() {
        return new IIOException("its frame ends before the last pixel");
    }
}
