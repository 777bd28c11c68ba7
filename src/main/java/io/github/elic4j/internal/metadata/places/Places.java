package io.github.elic4j.internal.metadata.places;

import io.github.elic4j.Metadata;
import io.github.elic4j.Metadata.Part;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.metadata.Parts;
import io.github.elic4j.internal.metadata.Photoshop;
import io.github.elic4j.internal.metadata.Text;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Metadata without the place. What cannot be looked into might hold one, so it goes as well. */
public final class Places {
    /** IPTC's content location, city, sublocation, province, country, and a preview with metadata of its own. */
    private static final Set<Integer> IPTC_PLACES = Set.of(0x21a, 0x21b, 0x25a, 0x25c, 0x25f, 0x264, 0x265, 0x2ca);

    /** Copies of EXIF and XMP, a digest of the old IPTC records, and a caption's own copy. From 4000 on they are plug-ins'. */
    private static final Set<Integer> PHOTOSHOP_COPIES = Set.of(0x3f0, 0x404, 0x422, 0x423, 0x424, 0x425);

    private static final int FIRST_PLUG_IN = 4000;

    private static final Pattern HARMLESS_CHUNK =
            Pattern.compile("(tIME|sCAL|oFFs|npTc|npLb|npOl|vpAg|caNv|sTER)" + Pattern.quote(Parts.PNG_CHUNK));

    private Places() {}

    public static Metadata removedFrom(Metadata metadata) {
        List<Part> parts = new ArrayList<>();
        List<Part> attached = new ArrayList<>();
        for (Part part : metadata.parts()) {
            byte[] content = without(part);
            if (Parts.ATTACHMENTS.contains(part.name())) {
                attached.add(part);
            } else if (content != null && content.length > 0) {
                parts.add(new Part(part.name(), content));
            }
        }
        parts.addAll(AttachedPlaces.removedFrom(attached));
        return metadata.withExif(metadata.exif().map(ExifPlaces::removedFrom).orElse(null))
                .withXmp(metadata.xmp()
                        .map(xmp -> XmpPlaces.removedFrom(xmp, true))
                        .orElse(null))
                .withParts(parts);
    }

    private static byte @Nullable [] without(Part part) {
        return switch (part.name()) {
            case Parts.IPTC -> iptcWithout(part.content());
            case Parts.PHOTOSHOP, Parts.UNTURNED_PHOTOSHOP ->
                Photoshop.only(
                        part.content(),
                        id -> id < FIRST_PLUG_IN
                                && !PHOTOSHOP_COPIES.contains(id)
                                && !Photoshop.THUMBNAILS.contains(id));
            case Parts.TIFF_TAGS, Parts.SPARE_EXIF -> ExifPlaces.removedFrom(part.content());
            case Parts.UNTURNED_XMP, Parts.SPARE_XMP -> XmpPlaces.removedFrom(part.content(), true);
            case Parts.COMMENT, Parts.TEXT -> isPlace(Text.of(part)) ? null : part.content();
            case Parts.DENSITY, Parts.LINEAR_PROFILE, Parts.ORIENTATION, Parts.PICTURE_INDEX -> part.content();
            default ->
                HARMLESS_CHUNK.matcher(part.name()).matches()
                                || (part.name().endsWith(Parts.JPEG_SEGMENT)
                                        && AttachedPlaces.isHarmless(part.content()))
                        ? part.content()
                        : null;
        };
    }

    private static boolean isPlace(Text text) {
        // A raw profile that is still a text is of an unknown kind, and any XMP here is a second packet.
        return PlaceWords.isPlace(text.keyword())
                || text.keyword().startsWith("Raw profile")
                || text.keyword().startsWith("XML:")
                || PlaceWords.hasCoordinates(text.value());
    }

    /** Each record is a marker, two bytes that name it, a length and a value. Those after a long or malformed one are dropped. */
    private static byte[] iptcWithout(byte[] records) {
        ByteBuffer numbers = ByteBuffer.wrap(records);
        ByteArrayOutputStream kept = new ByteArrayOutputStream();
        for (int at = 0; at + 5 <= records.length && records[at] == records[0]; ) {
            int length = numbers.getShort(at + 3);
            if (length < 0 || length > records.length - at - 5) {
                break;
            }
            if (!IPTC_PLACES.contains((int) numbers.getChar(at + 1))
                    && !PlaceWords.hasCoordinates(Bytes.text(records, at + 5, length))) {
                kept.write(records, at, 5 + length);
            }
            at += 5 + length;
        }
        return kept.toByteArray();
    }
}
