package io.github.elic4j.internal.metadata.places;

import io.github.elic4j.Metadata.Part;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.metadata.Exif;
import io.github.elic4j.internal.metadata.Parts;
import io.github.elic4j.internal.metadata.attachments.JpegSegment;
import io.github.elic4j.internal.metadata.attachments.Trailer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes the place out of what follows a JPEG. Each piece is found by its distance from the others, so all keep their lengths, and what goes becomes zeros. */
final class AttachedPlaces {
    /** The segments of a known kind without a place: JFIF, the profile, Adobe's colour transform, the index, and two about gain maps. */
    private static final List<String> HARMLESS = List.of(
            "JFIF\0", JpegSegment.ICC, "Adobe\0", JpegSegment.MULTI_PICTURE, JpegSegment.ISO_GAIN_MAP, "AROT\0");

    /** Samsung's blocks that give the time or belong to a portrait's depth. Another gives the country of the phone's network. */
    private static final Pattern HARMLESS_BLOCK =
            Pattern.compile("Image_UTC_Data|DualShot_(DepthMap|Extra_Info|Core_Info).*|MotionPhoto_Version");

    private AttachedPlaces() {}

    static boolean isHarmless(byte[] segmentData) {
        return HARMLESS.stream().anyMatch(start -> Bytes.has(segmentData, 0, start));
    }

    static List<Part> removedFrom(List<Part> attached) {
        byte[] all = Bytes.join(attached.stream().map(Part::content).toList());
        byte[] known = new byte[all.length];
        for (Trailer.SamsungBlock block : Trailer.samsungBlocks(all)) {
            int end = HARMLESS_BLOCK.matcher(block.name()).matches() ? block.end() : block.dataAt();
            System.arraycopy(all, block.start(), known, block.start(), end - block.start());
        }
        int directory = Trailer.samsungDirectory(all);
        if (directory >= 0) {
            System.arraycopy(all, directory, known, directory, all.length - directory);
        }
        List<Part> clean = new ArrayList<>();
        int at = 0;
        for (Part part : attached) {
            byte[] content = switch (part.name()) {
                case Parts.TRAILER -> Bytes.slice(known, at, part.size());
                case Parts.VIDEO -> VideoPlaces.removedFrom(part.content());
                default -> removedFromPicture(part.content(), true);
            };
            clean.add(
                    content == null ? new Part(Parts.TRAILER, new byte[part.size()]) : new Part(part.name(), content));
            at += part.size();
        }
        return clean.stream().allMatch(part -> Bytes.isPadding(part.content())) ? List.of() : clean;
    }

    /** @param lookInside whether to clean its EXIF and XMP, or else to erase them, which ends the descent into pictures within pictures */
    static byte[] removedFromPicture(byte[] jpeg, boolean lookInside) {
        byte[] clean = jpeg.clone();
        for (JpegSegment segment : JpegSegment.metadataOf(jpeg)) {
            byte[] data = segment.data(jpeg);
            byte[] kept = isHarmless(data) ? data : lookInside ? cleaned(data) : null;
            if (kept == null || kept.length > data.length) {
                clean[segment.start() + 1] = (byte) JpegSegment.APP15;
                kept = new byte[0];
            }
            Arrays.fill(clean, segment.dataAt(), segment.end(), (byte) (Bytes.has(kept, 0, JpegSegment.XMP) ? ' ' : 0));
            System.arraycopy(kept, 0, clean, segment.dataAt(), kept.length);
        }
        return clean;
    }

    private static byte @Nullable [] cleaned(byte[] data) {
        boolean xmp = Bytes.has(data, 0, JpegSegment.XMP);
        String header = xmp ? JpegSegment.XMP : Exif.PREFIX;
        if (!Bytes.has(data, 0, header)) {
            return null;
        }
        byte[] block = Bytes.from(data, header.length());
        byte[] clean = xmp ? XmpPlaces.removedFrom(block, false) : ExifPlaces.removedFrom(block);
        return clean == null ? null : Bytes.join(Bytes.of(header), clean);
    }
}
