package io.github.elic4j.internal.formats.decoders;

import io.github.elic4j.internal.metadata.Ifd;
import io.github.elic4j.internal.metadata.Ifd.Entry;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How one directory of a TIFF stores its pixels. A piece is a strip or a tile.
 *
 * @param at where the directory starts
 */
public record TiffPage(Ifd ifd, long at) {
    private static final int FLOAT = 3;
    /** From the width to the JPEG tables, and those of old JPEG and of YCbCr. */
    private static final Set<Integer> PIXEL_TAGS = Set.of(
            256, 257, 258, 259, 262, 266, 273, 277, 278, 279, 284, 292, 293, 317, 320, 322, 323, 324, 325, 338, 339,
            347, 512, 513, 514, 515, 517, 518, 519, 520, 521, 529, 530, 531, 532);

    public static TiffPage first(byte[] file) {
        Ifd ifd = Ifd.first(file);
        ByteBuffer numbers = ByteBuffer.wrap(file).order(ifd.order());
        return new TiffPage(ifd, isBig(numbers) ? numbers.getLong(8) : numbers.getInt(4));
    }

    private static boolean isBig(ByteBuffer file) {
        return file.getShort(2) == '+';
    }

    public TiffPage other(long offset) {
        return new TiffPage(ifd.at(offset), offset);
    }

    private int number(int tag, int absent) {
        long value = ifd.number(tag, absent);
        return value < 0 || value > Integer.MAX_VALUE ? Integer.MAX_VALUE : (int) value;
    }

    public int width() {
        return number(TiffTags.WIDTH, 0);
    }

    public int height() {
        return number(TiffTags.HEIGHT, 0);
    }

    public int bits() {
        return number(TiffTags.BITS, 1);
    }

    public int samples() {
        return number(TiffTags.SAMPLES, 1);
    }

    public int compression() {
        return number(TiffTags.COMPRESSION, 1);
    }

    public boolean isJpeg() {
        return compression() == TiffTags.JPEG || compression() == TiffTags.OLD_JPEG;
    }

    public boolean isFax() {
        return compression() >= 2 && compression() <= 4;
    }

    public boolean isFloat() {
        return number(TiffTags.SAMPLE_FORMAT, 1) == FLOAT;
    }

    public boolean isPlanar() {
        return number(TiffTags.PLANAR, 1) == 2 && samples() > 1;
    }

    /** Where the tag is missing, what the number of samples suggests. */
    public int photometric() {
        Entry extra = ifd.entry(TiffTags.EXTRA_SAMPLES);
        long colours = samples() - (extra == null ? 0 : extra.count());
        int likely = colours == 3 ? TiffTags.RGB : colours == 4 ? TiffTags.INKS : TiffTags.GREY;
        return number(TiffTags.PHOTOMETRIC, ifd.entry(TiffTags.COLOUR_MAP) != null ? TiffTags.PALETTE : likely);
    }

    public int colours() {
        return switch (photometric()) {
            case TiffTags.WHITE_IS_ZERO, TiffTags.GREY, TiffTags.PALETTE -> 1;
            case TiffTags.INKS -> 4;
            default -> 3;
        };
    }

    /** A sample after the colours is alpha, unless the file says that it is something else. */
    public boolean hasAlpha() {
        return samples() > colours() && (isPremultiplied() || number(TiffTags.EXTRA_SAMPLES, 2) == 2);
    }

    public boolean isPremultiplied() {
        return samples() > colours() && number(TiffTags.EXTRA_SAMPLES, 0) == 1;
    }

    /** Those that are neither colour nor alpha. */
    public int otherBands() {
        return Math.max(0, samples() - colours() - (hasAlpha() ? 1 : 0));
    }

    public boolean isTiled() {
        return ifd.entry(TiffTags.TILE_WIDTH) != null;
    }

    public int pieceWidth() {
        return number(TiffTags.TILE_WIDTH, width());
    }

    public int pieceHeight() {
        return number(TiffTags.TILE_HEIGHT, Math.min(height(), number(TiffTags.ROWS_PER_STRIP, height())));
    }

    public @Nullable Entry pieceOffsets() {
        return ifd.entry(ifd.entry(TiffTags.TILE_OFFSETS) != null ? TiffTags.TILE_OFFSETS : TiffTags.STRIP_OFFSETS);
    }

    public @Nullable Entry pieceLengths() {
        return ifd.entry(ifd.entry(TiffTags.TILE_OFFSETS) != null ? TiffTags.TILE_BYTES : TiffTags.STRIP_BYTES);
    }

    /**
     * A copy of the file in which this is the only directory, with only the tags that its pixels need. The decoder
     * fails on broken metadata, and with a profile in sight it converts JPEG-compressed samples a second time.
     */
    public byte[] alone(byte[] file) {
        ByteBuffer copy = ByteBuffer.wrap(file.clone()).order(ifd.order());
        int start = (int) at;
        int linkAt;
        if (isBig(copy)) {
            copy.putLong(8, at);
            linkAt = start + 8 + 20 * (int) copy.getLong(start);
        } else {
            copy.putInt(4, start);
            linkAt = start + 2 + 12 * copy.getChar(start);
        }
        Arrays.fill(copy.array(), linkAt, Math.min(file.length, linkAt + (isBig(copy) ? 8 : 4)), (byte) 0);
        for (Entry entry : ifd.entries()) {
            if (PIXEL_TAGS.contains(entry.tag())) {
                Objects.checkFromIndexSize(entry.valuesAt(), entry.size(), file.length);
            } else {
                // One byte, under a tag that nobody knows.
                int field = (int) entry.at();
                copy.putShort(field, (short) -1).putShort(field + 2, (short) 1);
                if (isBig(copy)) {
                    copy.putLong(field + 4, 1);
                } else {
                    copy.putInt(field + 4, 1);
                }
            }
        }
        return copy.array();
    }
}
