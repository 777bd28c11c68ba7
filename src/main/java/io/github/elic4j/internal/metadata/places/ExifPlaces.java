package io.github.elic4j.internal.metadata.places;

import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.metadata.Exif;
import io.github.elic4j.internal.metadata.Ifd;
import io.github.elic4j.internal.metadata.Ifd.Entry;
import io.github.elic4j.internal.metadata.Tags;
import io.github.elic4j.internal.metadata.TiffMetadata;
import io.github.elic4j.internal.metadata.attachments.JpegSegment;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes a TIFF structure anew without the place. So bytes that an earlier program only unlinked go too. */
final class ExifPlaces {
    private static final int MAKER_NOTE = 0x927c;

    /** Makers whose notes have no field for a place, and survive a move. Canon's, Nikon's, Panasonic's, Pentax's and DJI's have one. */
    private static final List<String> HARMLESS_NOTES = List.of("Apple iOS\0", "FUJIFILM", "OLYMPUS\0", "OM SYSTEM\0");

    /** Blocks of other metadata, and GDAL's, which names the map's projection. */
    private static final Set<Integer> HIDING =
            Set.of(Exif.GPS_IFD, TiffMetadata.XMP, TiffMetadata.IPTC, TiffMetadata.PHOTOSHOP, 42112, 50909);

    /** The standard's tags for bytes that are longer than a word and can be read: matrices, the user's comment and Windows' texts. */
    private static final Set<Integer> READABLE_BYTES =
            Set.of(0x8828, 0x9286, 0xa20c, 0xa302, 0xa40b, 0x9c9b, 0x9c9c, 0x9c9d, 0x9c9e, 0x9c9f);

    private ExifPlaces() {}

    /** Null if the block cannot be read. */
    static byte @Nullable [] removedFrom(byte[] block) {
        Ifd main = TiffMetadata.parsed(block);
        if (main == null) {
            return null;
        }
        Tags tags = Tags.of(main, ExifPlaces::isHarmless, ExifPlaces::isHarmless);
        try {
            Ifd second = main.link() == 0 ? null : main.at(main.link());
            byte[] thumbnail = second == null
                    ? new byte[0]
                    : Bytes.slice(block, second.number(Exif.THUMBNAIL, 0), second.number(Exif.THUMBNAIL_BYTES, 0));
            if (second != null && Bytes.has(thumbnail, 0, JpegSegment.SIGNATURE)) {
                tags.putThumbnail(
                        Tags.of(second, ExifPlaces::isHarmless, ExifPlaces::isHarmless),
                        AttachedPlaces.removedFromPicture(thumbnail, false));
            }
            return tags.block();
        } catch (IndexOutOfBoundsException brokenThumbnail) {
            return tags.block();
        }
    }

    private static boolean isHarmless(Entry entry) {
        if (HIDING.contains(entry.tag()) || TiffMetadata.GEOREFERENCING.contains(entry.tag())) {
            return false;
        } else if (entry.tag() == MAKER_NOTE) {
            byte[] note = entry.bytes();
            return HARMLESS_NOTES.stream().anyMatch(maker -> Bytes.has(note, 0, maker));
        } else if (entry.type() == Ifd.ASCII || READABLE_BYTES.contains(entry.tag())) {
            return !PlaceWords.hasCoordinates(Bytes.text(entry.bytes()));
        }
        return entry.size() <= 4 || entry.size() > entry.count();
    }
}
