package io.github.elic4j.internal.metadata;

import io.github.elic4j.internal.metadata.Ifd.Entry;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** EXIF blocks: bare TIFF structures. Broken ones are common and harmless, so what cannot be read is left as it is. */
public final class Exif {
    /** What precedes the block in a JPEG, and by mistake in other formats. */
    public static final String PREFIX = "Exif\0\0";

    private static final int WIDTH = 0x100;
    private static final int HEIGHT = 0x101;
    static final int ORIENTATION = 0x112;
    static final int X_RESOLUTION = 0x11a;
    static final int Y_RESOLUTION = 0x11b;
    static final int RESOLUTION_UNIT = 0x128;
    public static final int THUMBNAIL = 0x201;
    public static final int THUMBNAIL_BYTES = 0x202;
    public static final int EXIF_IFD = 0x8769;
    public static final int GPS_IFD = 0x8825;
    static final int INTEROPERABILITY_IFD = 0xa005;
    private static final int COLOUR_SPACE = 0xa001;
    private static final int SRGB = 1;
    private static final int SONYS_ADOBE_RGB = 2;
    private static final int PIXEL_WIDTH = 0xa002;
    private static final int PIXEL_HEIGHT = 0xa003;
    private static final int INTEROPERABILITY_INDEX = 1;

    /** The subject's centre in pixels, and then perhaps a diameter, or a width and a height. */
    private static final List<Integer> SUBJECT = List.of(0x9214, 0xa214);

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

    /** Whether the block says that the samples are Adobe RGB, as a camera's does in place of a profile. */
    public static boolean namesAdobeRgb(byte[] exif) {
        try {
            Ifd details = Ifd.isTiff(exif) ? Ifd.first(exif).child(EXIF_IFD) : null;
            if (details == null || details.number(COLOUR_SPACE, 0) == SRGB) {
                return false;
            }
            Entry index = interoperabilityIndex(details);
            return details.number(COLOUR_SPACE, 0) == SONYS_ADOBE_RGB
                    || (index != null && Bytes.has(index.bytes(), 0, "R03"));
        } catch (IndexOutOfBoundsException e) {
            return false;
        }
    }

    private static @Nullable Entry interoperabilityIndex(Ifd details) {
        Ifd rules = details.child(INTEROPERABILITY_IFD);
        return rules == null ? null : rules.entry(INTEROPERABILITY_INDEX);
    }

    /** The block for samples that are sRGB now. */
    static byte[] inSrgb(byte[] original) {
        return edited(original, main -> {
            Ifd details = main.child(EXIF_IFD);
            set(details, COLOUR_SPACE, SRGB);
            Entry index = details == null ? null : interoperabilityIndex(details);
            if (index != null && Bytes.has(index.bytes(), 0, "R03")) {
                index.set(1, '9');
                index.set(2, '8');
            }
        });
    }

    /** The block for the picture once it is turned or smaller. The thumbnail would lie on its side or be the larger, and goes. */
    static byte[] moved(byte[] original, Move move) {
        if (move.isNone()) {
            return original;
        }
        return withoutThumbnail(edited(original, main -> {
            set(main, ORIENTATION, 1);
            set(main, WIDTH, move.width());
            set(main, HEIGHT, move.height());
            if (move.turn().swapsSides()) {
                swap(main, X_RESOLUTION, Y_RESOLUTION);
            }
            Ifd details = main.child(EXIF_IFD);
            set(details, PIXEL_WIDTH, move.width());
            set(details, PIXEL_HEIGHT, move.height());
            for (int tag : SUBJECT) {
                Entry subject = details == null ? null : details.entry(tag);
                if (subject != null && subject.count() >= 2) {
                    moveSubject(subject, move);
                }
            }
        }));
    }

    private static void moveSubject(Entry subject, Move move) {
        int count = (int) Math.min(4, subject.count());
        double[] box = {
            subject.get(0), subject.get(1), count > 2 ? subject.get(2) : 0, count > 2 ? subject.get(count - 1) : 0
        };
        double[] moved = move.inPixels(box);
        for (int i = 0; i < count; i++) {
            subject.set(i, Math.max(0, Math.round(moved[i])));
        }
    }

    /** The block for a part of the picture, which the thumbnail would give away and the subject may lie outside. */
    static byte[] cut(byte[] original) {
        return withoutThumbnail(edited(original, main -> {
            for (int tag : SUBJECT) {
                Ifd details = main.child(EXIF_IFD);
                if (details != null) {
                    details.remove(tag);
                }
            }
        }));
    }

    /** A copy with as much of the edit as the block's state allows. */
    private static byte[] edited(byte[] original, Consumer<Ifd> edit) {
        byte[] exif = original.clone();
        try {
            if (Ifd.isTiff(exif)) {
                edit.accept(Ifd.first(exif));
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
    private static byte[] withoutThumbnail(byte[] original) {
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
}
