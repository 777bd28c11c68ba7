package io.github.elic4j.internal.formats.decoders;

import io.github.elic4j.internal.metadata.Bytes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A BMP's header, in any version of Windows or OS/2. The sizes that it gives for the file and for the pixels are often
 * wrong, and nothing needs them.
 */
public final class BmpHeader {
    /** How the pixels are stored. */
    public enum Storage {
        ROWS,
        RUNS,
        /** A whole PNG or JPEG file. */
        EMBEDDED,
        UNKNOWN
    }

    /** The width and the height lie before this. */
    public static final int SIZE_END = 26;

    private static final int PIXELS_POINTER_AT = 10;
    private static final int START = 14;
    private static final int OLDEST_BYTES = 12;
    private static final int OS2_BYTES = 64;
    private static final int COMPRESSION = 16;
    private static final int COLOURS = 32;
    private static final int MASKS = 40;
    private static final int COLOUR_SPACE = 56;
    private static final int PROFILE = 112;

    private static final int PLAIN = 0;
    private static final int RUNS_OF_8 = 1;
    private static final int RUNS_OF_4 = 2;
    private static final int THREE_MASKS = 3;
    private static final int JPEG_OR_RUNS_OF_24 = 4;
    private static final int PNG = 5;
    private static final int FOUR_MASKS = 6;

    private final ByteBuffer file;
    private final int length;

    public BmpHeader(byte[] file) {
        this.file = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
        length = this.file.getInt(START);
    }

    /** Width times height; 0 if the file is too short to say. */
    public static long pixels(byte[] start) {
        BmpHeader header = new BmpHeader(Arrays.copyOf(start, SIZE_END));
        return Math.max(0, (long) header.width() * header.height());
    }

    /** A header may stop after any field, and the rest are then 0. */
    private int field(int offset) {
        return offset + 4 <= length ? file.getInt(START + offset) : 0;
    }

    public int width() {
        return length == OLDEST_BYTES ? file.getChar(START + 4) : field(4);
    }

    public int height() {
        return length == OLDEST_BYTES ? file.getChar(START + 6) : Math.abs(field(8));
    }

    boolean isTopDown() {
        return length != OLDEST_BYTES && field(8) < 0;
    }

    public int bits() {
        return file.getChar(START + (length == OLDEST_BYTES ? 10 : 14));
    }

    public int compression() {
        return field(COMPRESSION);
    }

    public Storage storage() {
        int bits = bits();
        boolean masked = bits == 16 || bits == 32;
        boolean indexed = bits <= 8 && Integer.bitCount(bits) == 1;
        return switch (compression()) {
            case PLAIN -> masked || indexed || bits == 24 ? Storage.ROWS : Storage.UNKNOWN;
            case RUNS_OF_8 -> bits == 8 ? Storage.RUNS : Storage.UNKNOWN;
            case RUNS_OF_4 -> bits == 4 ? Storage.RUNS : Storage.UNKNOWN;
            case THREE_MASKS, FOUR_MASKS -> masked || bits == 24 ? Storage.ROWS : Storage.UNKNOWN;
            case JPEG_OR_RUNS_OF_24 ->
                bits == 24 && (length == OS2_BYTES || length < MASKS) ? Storage.RUNS : Storage.EMBEDDED;
            case PNG -> Storage.EMBEDDED;
            default -> Storage.UNKNOWN;
        };
    }

    private int statedMasks() {
        return compression() == THREE_MASKS ? 3 : compression() == FOUR_MASKS ? 4 : 0;
    }

    /** Red, green, blue and alpha, for 16 bits or more. */
    int[] masks() {
        int[] masks = bits() == 16 ? new int[] {0x7c00, 0x3e0, 0x1f, 0} : new int[] {0xff0000, 0xff00, 0xff, 0};
        // OS/2 has other fields in their place.
        masks[3] = length == OS2_BYTES ? 0 : field(MASKS + 12);
        for (int i = 0; i < statedMasks(); i++) {
            masks[i] = file.getInt(START + MASKS + 4 * i);
        }
        // Writers leave an alpha mask in the header whether or not the pixels have room for it.
        boolean fits =
                (masks[3] & (masks[0] | masks[1] | masks[2])) == 0 && Integer.toUnsignedLong(masks[3]) >> bits() == 0;
        masks[3] = fits ? masks[3] : 0;
        return masks;
    }

    private int paletteAt() {
        return START + (statedMasks() > 0 ? Math.max(length, MASKS + 4 * statedMasks()) : length);
    }

    private int entryBytes() {
        return length == OLDEST_BYTES ? 3 : 4;
    }

    private int statedColours() {
        int most = bits() > 0 && bits() <= 8 ? 1 << bits() : 0;
        return field(COLOURS) > 0 ? Math.min(field(COLOURS), most) : most;
    }

    /** A pointer that leaves no room for the header and a palette is wrong, and the pixels then follow those. */
    public int pixelsAt() {
        int stated = file.getInt(PIXELS_POINTER_AT);
        return stated > paletteAt() ? stated : paletteAt() + entryBytes() * statedColours();
    }

    /** 256 colours; those that the file lacks are black. */
    int[] palette() {
        int[] colours = new int[256];
        int count = Math.min(statedColours(), (pixelsAt() - paletteAt()) / entryBytes());
        for (int i = 0; i < count; i++) {
            colours[i] = file.getInt(paletteAt() + i * entryBytes() - 1) >>> 8;
        }
        return colours;
    }

    /** The one that version 5 can embed. */
    public byte @Nullable [] profile() {
        return field(PROFILE + 4) > 0 && Bytes.has(file.array(), START + COLOUR_SPACE, "DEBM")
                ? Bytes.slice(file.array(), (long) START + field(PROFILE), field(PROFILE + 4))
                : null;
    }
}
