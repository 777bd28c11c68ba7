package io.github.elic4j.internal.metadata;

import io.github.elic4j.internal.metadata.Ifd.Entry;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** EXIF blocks: bare TIFF structures. Broken ones are common and harmless, so what cannot be read is left as it is. */
public final class Exif {
    /** What precedes the block in a JPEG, and by mistake in other formats. */
    public static final String PREFIX = "Exif\0\0";

    private static final int WIDTH = 0x100;
    private static final int HEIGHT = 0x101;
    private static final int ORIENTATION = 0x112;
    private static final int X_RESOLUTION = 0x11a;
    private static final int Y_RESOLUTION = 0x11b;
    private static final int RESOLUTION_UNIT = 0x128;
    private static final int THUMBNAIL = 0x201;
    private static final int THUMBNAIL_BYTES = 0x202;
    private static final int EXIF_IFD = 0x8769;
    private static final int GPS_IFD = 0x8825;
    private static final int PIXEL_WIDTH = 0xa002;
    private static final int PIXEL_HEIGHT = 0xa003;
    private static final int INTEROPERABILITY_IFD = 0xa005;

    /** Description, make, model, software, date, artist, rating, copyright, and Windows' title to subject. */
    private static final Set<Integer> DESCRIPTIVE =
            Set.of(0x10e, 0x10f, 0x110, 0x131, 0x132, 0x13b, 0x4746, 0x8298, 0x9c9b, 0x9c9c, 0x9c9d, 0x9c9e, 0x9c9f);

    private static final Set<Integer> LAYOUT = Set.of(ORIENTATION, X_RESOLUTION, Y_RESOLUTION, RESOLUTION_UNIT);
    private static final Set<Integer> POINTERS = Set.of(EXIF_IFD, GPS_IFD, INTEROPERABILITY_IFD);
    private static final int LAST_CLASSIC_TYPE = 12;

    private Exif() {}

    public static byte[] withoutPrefix(byte[] block) {
        return Bytes.has(block, 0, PREFIX) ? Bytes.from(block, PREFIX.length()) : block;
    }

    /** A block that holds an orientation alone. */
    public static byte[] ofOrientation(int code) {
        return Bytes.of("MM\0*\0\0\0\10" + "\0\1" + "\1\22\0\3\0\0\0\1\0" + (char) code + "\0\0" + "\0\0\0\0");
    }

    public static Optional<Orientation> orientation(byte[] exif) {
        try {
            return Ifd.isTiff(exif) ? Orientation.of(Ifd.first(exif).number(ORIENTATION, 0)) : Optional.empty();
        } catch (IndexOutOfBoundsException e) {
            return Optional.empty();
        }
    }

    /** The block for the picture once {@code applied} has turned it. The thumbnail would lie on its side, and goes. */
    public static byte[] upright(byte[] original, Orientation applied) {
        if (applied == Orientation.UPRIGHT || !Ifd.isTiff(original)) {
            return original;
        }
        byte[] exif = original.clone();
        try {
            Ifd main = Ifd.first(exif);
            Entry orientation = main.entry(ORIENTATION);
            if (orientation != null) {
                orientation.set(1);
            }
            if (applied.swapsSides()) {
                swap(main, WIDTH, HEIGHT);
                swap(main, X_RESOLUTION, Y_RESOLUTION);
                swap(main.child(EXIF_IFD), PIXEL_WIDTH, PIXEL_HEIGHT);
            }
        } catch (IndexOutOfBoundsException e) {
            return withoutThumbnail(exif);
        }
        return withoutThumbnail(exif);
    }

    /** The block for the picture at a smaller size. Its thumbnail might now be the larger of the two, and goes. */
    public static byte[] resized(byte[] original, int width, int height) {
        byte[] exif = withoutThumbnail(original);
        try {
            if (Ifd.isTiff(exif)) {
                Ifd main = Ifd.first(exif);
                set(main, WIDTH, width);
                set(main, HEIGHT, height);
                set(main.child(EXIF_IFD), PIXEL_WIDTH, width);
                set(main.child(EXIF_IFD), PIXEL_HEIGHT, height);
            }
            return exif;
        } catch (IndexOutOfBoundsException e) {
            return exif;
        }
    }

    private static void set(@Nullable Ifd ifd, int tag, int value) {
        Entry entry = ifd == null ? null : ifd.entry(tag);
        if (entry != null) {
            entry.set(value);
        }
    }

    private static void swap(@Nullable Ifd ifd, int oneTag, int otherTag) {
        Entry one = ifd == null ? null : ifd.entry(oneTag);
        Entry other = ifd == null ? null : ifd.entry(otherTag);
        if (one != null && other != null) {
            long value = one.get(0);
            one.set(other.get(0));
            other.set(value);
        }
    }

    /** The block with its thumbnail unlinked and erased. */
    public static byte[] withoutThumbnail(byte[] original) {
        byte[] exif = original.clone();
        try {
            if (!Ifd.isTiff(exif) || Ifd.first(exif).link() == 0) {
                return exif;
            }
            Ifd main = Ifd.first(exif);
            long link = main.link();
            main.unlink();
            Ifd thumbnail = main.at(link);
            int start = (int) thumbnail.number(THUMBNAIL, 0);
            long end = Math.min(exif.length, start + thumbnail.number(THUMBNAIL_BYTES, 0));
            if (end > start && Bytes.has(exif, start, "\377\330")) {
                Arrays.fill(exif, start, (int) end, (byte) 0);
                return end == exif.length ? Arrays.copyOf(exif, start) : exif;
            }
            return exif;
        } catch (IndexOutOfBoundsException e) {
            return exif;
        }
    }

    /** The block for a page of a TIFF file: its tags that describe the picture, and not how it is stored. */
    public static byte @Nullable [] ofPage(Ifd page, int fileBytes) {
        List<Entry> kept = new ArrayList<>();
        boolean worthKeeping = page.number(ORIENTATION, 1) != 1;
        for (Entry entry : page.entries()) {
            boolean describes = DESCRIPTIVE.contains(entry.tag()) || POINTERS.contains(entry.tag());
            worthKeeping |= describes;
            if (describes || LAYOUT.contains(entry.tag())) {
                kept.add(entry);
            }
        }
        if (!worthKeeping) {
            return null;
        }
        // Values that overlap could ask for more than the file holds; those past this size are left out.
        ByteBuffer out = ByteBuffer.allocate(Math.min(fileBytes, 1 << 22) + 64).order(page.order());
        out.put(Bytes.of(page.order() == ByteOrder.BIG_ENDIAN ? "MM\0*" : "II*\0"))
                .putInt(8);
        copy(page, kept, out, 0);
        return Arrays.copyOf(out.array(), out.position());
    }

    private static void copy(Ifd ifd, List<Entry> entries, ByteBuffer out, int depth) {
        int countAt = out.position();
        int count = 0;
        out.position(countAt + 2 + 12 * entries.size() + 4);
        for (Entry entry : entries) {
            if (copyEntry(ifd, entry, out, countAt + 2 + 12 * count, depth)) {
                count++;
            }
        }
        out.putShort(countAt, (short) count);
    }

    private static boolean copyEntry(Ifd ifd, Entry entry, ByteBuffer out, int at, int depth) {
        try {
            int valuesAt = out.position() + (out.position() & 1);
            boolean pointer = POINTERS.contains(entry.tag());
            if (pointer) {
                Ifd child = ifd.child(entry.tag());
                if (child == null || depth == 2 || 12 * child.entries().size() + 8 > out.remaining()) {
                    return false;
                }
                copy(child, List.copyOf(child.entries()), out.position(valuesAt), depth + 1);
                out.putInt(at + 8, valuesAt);
            } else if (entry.type() > LAST_CLASSIC_TYPE || entry.size() >= out.remaining()) {
                return false;
            } else if (entry.size() <= 4) {
                out.put(at + 8, entry.bytes());
            } else {
                out.position(valuesAt).put(entry.bytes()).putInt(at + 8, valuesAt);
            }
            out.putShort(at, (short) entry.tag())
                    .putShort(at + 2, (short) (pointer ? Ifd.LONG : entry.type()))
                    .putInt(at + 4, pointer ? 1 : (int) entry.count());
            return true;
        } catch (IndexOutOfBoundsException e) {
            return false;
        }
    }
}
