package io.github.elic4j.internal.metadata;

import io.github.elic4j.ElicException;
import io.github.elic4j.Metadata;
import io.github.elic4j.internal.metadata.Ifd.Entry;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The tags of a TIFF's page that say something of the picture, and not how it is stored, in both directions. */
public final class TiffMetadata {
    public static final int XMP = 700;
    public static final int IPTC = 33723;
    public static final int PHOTOSHOP = 34377;
    public static final int PROFILE = 34675;

    /** GeoTIFF's six, Intergraph's matrix, and the polynomial of a satellite's camera. */
    public static final Set<Integer> GEOREFERENCING = Set.of(33550, 33922, 34264, 34735, 34736, 34737, 33920, 50844);

    private static final Set<Integer> GDAL = Set.of(42112, 42113);
    private static final int NAME = 269;
    private static final int DESCRIPTION = 270;

    /** Description, make, model, software, date, artist, rating, copyright, and Windows' title to subject. EXIF has them too. */
    private static final Set<Integer> DESCRIPTIVE =
            Set.of(DESCRIPTION, 271, 272, 305, 306, 315, 0x4746, 0x8298, 0x9c9b, 0x9c9c, 0x9c9d, 0x9c9e, 0x9c9f);

    /** The tags from this one to XMP are about storage, but for those above and below. */
    private static final int FIRST_OF_STORAGE = 254;

    /** Document and page name, position, page number, computer, white point, primaries and target printer. */
    private static final Set<Integer> DOCUMENT = Set.of(NAME, 285, 286, 287, 297, 316, 318, 319, 337);

    /** Those with a part of their own, SGI's four on the samples, and Photoshop's copy of the pixels as a layer. */
    private static final Set<Integer> ELSEWHERE = Set.of(IPTC, PHOTOSHOP, PROFILE, 32995, 32996, 32997, 32998, 37724);

    private static final Set<Integer> LAYOUT =
            Set.of(Exif.ORIENTATION, Exif.X_RESOLUTION, Exif.Y_RESOLUTION, Exif.RESOLUTION_UNIT);

    /** The tag for each of PNG's keywords that has one. */
    private static final Map<String, Integer> KEYWORDS = Map.of(
            "Title",
            NAME,
            "Description",
            DESCRIPTION,
            Text.COMMENT,
            DESCRIPTION,
            "Software",
            305,
            "Author",
            315,
            "Copyright",
            0x8298);

    private TiffMetadata() {}

    /** @throws IndexOutOfBoundsException if the file ends before the profile, on which the colours depend */
    public static Metadata of(Ifd page) throws ElicException {
        Parts parts = new Parts();
        parts.add(Parts.DENSITY, density(page));
        byte[] iptc = sound(page, IPTC);
        byte[] resources = sound(page, PHOTOSHOP);
        boolean bare = iptc == null || Photoshop.isRecords(iptc);
        Photoshop.split(bare || resources != null ? resources : iptc, bare ? iptc : null, parts);
        parts.add(Parts.GEOTIFF, block(page, GEOREFERENCING::contains));
        parts.add(Parts.TIFF_TAGS, block(page, tag -> isOther(tag) && !GEOREFERENCING.contains(tag)));
        boolean hasExif =
                page.number(Exif.ORIENTATION, 1) != 1 || page.entries().stream().anyMatch(entry -> isExif(entry.tag()));
        return Metadata.none()
                .withIccProfile(page.bytes(PROFILE))
                .withExif(hasExif ? block(page, tag -> isExif(tag) || LAYOUT.contains(tag)) : null)
                .withXmp(sound(page, XMP))
                .withParts(parts.list());
    }

    /** Whether the tags give the samples a meaning as numbers: GeoTIFF's, GDAL's or OME's. */
    public static boolean describesMeasurements(Ifd page) {
        byte[] description = sound(page, DESCRIPTION);
        return page.entries().stream()
                        .anyMatch(entry -> GEOREFERENCING.contains(entry.tag()) || GDAL.contains(entry.tag()))
                || (description != null && Bytes.text(description).contains("<OME"));
    }

    private static boolean isExif(int tag) {
        return DESCRIPTIVE.contains(tag) || Tags.POINTERS.contains(tag);
    }

    private static boolean isOther(int tag) {
        return DOCUMENT.contains(tag)
                || ((tag < FIRST_OF_STORAGE || tag > XMP) && !isExif(tag) && !ELSEWHERE.contains(tag));
    }

    private static byte @Nullable [] sound(Ifd page, int tag) {
        try {
            return page.bytes(tag);
        } catch (IndexOutOfBoundsException e) {
            return null;
        }
    }

    private static byte @Nullable [] block(Ifd page, IntPredicate wanted) {
        Tags tags = Tags.of(page, entry -> wanted.test(entry.tag()), entry -> true);
        return tags.isEmpty() ? null : tags.block();
    }

    private static byte @Nullable [] density(Ifd page) {
        Entry across = page.entry(Exif.X_RESOLUTION);
        Entry down = page.entry(Exif.Y_RESOLUTION);
        try {
            long unit = page.number(Exif.RESOLUTION_UNIT, 2);
            return across == null || down == null || unit < 1 || unit > 3
                    ? null
                    : new Density(across.real(), down.real(), Density.Unit.values()[(int) unit - 1]).part();
        } catch (IndexOutOfBoundsException e) {
            return null;
        }
    }

    /** The first directory of a classic TIFF structure, or null if the block is none. */
    public static @Nullable Ifd parsed(byte @Nullable [] block) {
        try {
            return block != null && (Bytes.has(block, 0, "II*\0") || Bytes.has(block, 0, "MM\0*"))
                    ? Ifd.first(block)
                    : null;
        } catch (IndexOutOfBoundsException e) {
            return null;
        }
    }

    /**
     * The tags for a new page, taking from {@code parts} all that TIFF holds.
     *
     * @param exif a block that the new file starts with, so that its directories and the maker's note stay where they are
     */
    public static Tags tags(@Nullable Ifd exif, Metadata metadata, Parts parts) {
        Tags tags = exif == null
                ? new Tags(ByteOrder.LITTLE_ENDIAN)
                : plain(exif, tag -> isExif(tag) || isOther(tag) || LAYOUT.contains(tag));
        Tags sound = exif == null ? tags : Tags.of(exif, entry -> Tags.POINTERS.contains(entry.tag()), entry -> true);
        for (int pointer : Tags.POINTERS) {
            Entry entry = exif == null ? null : exif.entry(pointer);
            if (entry != null && entry.size() == 4 && sound.has(pointer)) {
                tags.put(pointer, Ifd.LONG, 1, entry.bytes());
            }
        }
        // Georeferencing is about the grid as it was stored.
        boolean turned = parts.takeTurn() != Orientation.UPRIGHT;
        for (String name : turned ? List.of(Parts.TIFF_TAGS) : List.of(Parts.TIFF_TAGS, Parts.GEOTIFF)) {
            Ifd more = parsed(parts.take(name));
            if (more != null) {
                tags.addAll(plain(more, TiffMetadata::isOther));
            }
        }
        putDensity(tags, Density.of(parts.take(Parts.DENSITY)));
        putBytes(tags, PROFILE, Ifd.UNDEFINED, metadata.iccProfile().orElse(null));
        putBytes(tags, XMP, 1, metadata.xmp().map(XmpAttachments::withoutAny).orElse(null));
        byte[] iptc = parts.take(Parts.IPTC);
        if (iptc != null && iptc.length > 0) {
            // Readers expect Photoshop's way, which is to call the bytes longs.
            int longs = (iptc.length + 3) / 4;
            tags.put(IPTC, Ifd.LONG, longs, Arrays.copyOf(iptc, 4 * longs));
        }
        putBytes(tags, PHOTOSHOP, 1, parts.take(Parts.PHOTOSHOP));
        parts.take(part -> Text.isText(part) && putText(tags, Text.of(part)));
        return tags;
    }

    private static Tags plain(Ifd ifd, IntPredicate wanted) {
        return Tags.of(ifd, entry -> wanted.test(entry.tag()) && !Tags.POINTERS.contains(entry.tag()), entry -> false);
    }

    private static void putBytes(Tags tags, int tag, int type, byte @Nullable [] bytes) {
        if (bytes != null && bytes.length > 0) {
            tags.put(tag, type, bytes.length, bytes);
        }
    }

    /** Returns whether the text has a tag, and that was free. */
    private static boolean putText(Tags tags, Text text) {
        Integer tag = KEYWORDS.get(text.keyword());
        if (tag == null || tags.has(tag)) {
            return false;
        }
        putBytes(tags, tag, Ifd.ASCII, (text.value() + "\0").getBytes(StandardCharsets.UTF_8));
        return true;
    }

    /** EXIF's own density outranks the part, as it does in a JPEG. */
    private static void putDensity(Tags tags, @Nullable Density given) {
        if (tags.has(Exif.X_RESOLUTION) && (given == null || tags.has(Exif.RESOLUTION_UNIT))) {
            return;
        }
        Density density = given == null
                ? new Density(1, 1, Density.Unit.NONE)
                : given.unit() == Density.Unit.M ? given.in(Density.Unit.CM) : given;
        long denominator = density.fits(400_000) ? 10_000 : 1;
        tags.putNumbers(Exif.X_RESOLUTION, Ifd.RATIONAL, Math.round(density.across() * denominator), denominator);
        tags.putNumbers(Exif.Y_RESOLUTION, Ifd.RATIONAL, Math.round(density.down() * denominator), denominator);
        tags.putNumbers(Exif.RESOLUTION_UNIT, Ifd.SHORT, density.unit().ordinal() + 1);
    }
}
