package io.github.elic4j.internal.metadata;

import io.github.elic4j.DecodeOptions;
import io.github.elic4j.ImageInfo;
import io.github.elic4j.Metadata;
import io.github.elic4j.Metadata.Part;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Keeps all of a picture's metadata true when the picture changes. */
public final class MetadataEdits {
    private static final String JFIF_THUMBNAIL = "JFXX\0";

    private MetadataEdits() {}

    /** What {@code given} holds, and of {@code own} whatever it lacks. */
    public static Metadata merged(Metadata given, Metadata own) {
        Set<String> replaced = given.parts().stream().map(Part::name).collect(Collectors.toSet());
        return Metadata.none()
                .withIccProfile(given.iccProfile().or(own::iccProfile).orElse(null))
                .withExif(given.exif().or(own::exif).orElse(null))
                .withXmp(given.xmp().or(own::xmp).orElse(null))
                .withParts(Stream.concat(
                                own.parts().stream().filter(part -> !replaced.contains(part.name())),
                                given.parts().stream())
                        .toList());
    }

    /** For a picture of {@code width} by {@code height} pixels, once {@code turn} has made it upright. */
    public static Metadata upright(Metadata metadata, Orientation turn, int width, int height) {
        Metadata moved = moved(metadata, Move.turning(turn, width, height));
        if (turn == Orientation.UPRIGHT) {
            return moved;
        }
        List<Part> parts = new ArrayList<>();
        for (Part part : metadata.parts()) {
            if (part.name().equals(Parts.PHOTOSHOP)
                    && Photoshop.only(part.content(), Photoshop::isGeometry).length > 0) {
                parts.add(new Part(Parts.UNTURNED_PHOTOSHOP, part.content()));
            }
            if (!part.name().startsWith("app0.") || !Bytes.has(part.content(), 0, JFIF_THUMBNAIL)) {
                parts.add(turned(part, turn));
            }
        }
        if (parts.stream()
                .map(Part::name)
                .anyMatch(name -> Parts.ATTACHMENTS.contains(name) || name.equals(Parts.GEOTIFF))) {
            parts.add(new Part(Parts.ORIENTATION, Bytes.of(Integer.toString(turn.ordinal() + 1))));
        }
        byte[] xmp = moved.xmp().orElse(new byte[0]);
        byte[] bare = XmpRegions.withoutCrop(XmpAttachments.withoutInnerPictures(xmp));
        if (!Arrays.equals(bare, xmp)) {
            parts.add(new Part(Parts.UNTURNED_XMP, metadata.xmp().orElseThrow()));
            moved = moved.withXmp(bare);
        }
        return moved.withParts(parts);
    }

    private static Part turned(Part part, Orientation turn) {
        byte[] content = switch (part.name()) {
            case Parts.DENSITY -> {
                Density density = Density.of(part.content());
                yield density != null && turn.swapsSides()
                        ? density.transposed().part()
                        : null;
            }
            case Parts.PHOTOSHOP ->
                Photoshop.only(part.content(), id -> !Photoshop.THUMBNAILS.contains(id) && !Photoshop.isGeometry(id));
            // ImageMagick writes this copy of the tag into a PNG, and obeys it.
            case Parts.TEXT ->
                Text.of(part).keyword().equals("exif:Orientation")
                        ? new Text("exif:Orientation", "", "", "1").part()
                        : null;
            default -> null;
        };
        return content == null ? part : new Part(part.name(), content);
    }

    /** For a decode of {@code whole}, which may have cut the picture or made it smaller. */
    public static Metadata decoded(Metadata metadata, ImageInfo whole, DecodeOptions options, int width, int height) {
        if (options.region().isPresent()) {
            // The previews and depth maps that XMP may hold would show what was cut away.
            metadata = descriptive(metadata)
                    .withExif(metadata.exif().map(Exif::cut).orElse(null))
                    .withXmp(null);
        }
        return resized(metadata, whole, width, height);
    }

    /** For the picture at what may be another size. */
    public static Metadata resized(Metadata metadata, ImageInfo whole, int width, int height) {
        Move move = new Move(Orientation.UPRIGHT, whole.width(), whole.height(), width, height);
        return move.isNone()
                ? metadata
                : moved(
                        descriptive(metadata)
                                .withXmp(metadata.xmp()
                                        .map(XmpAttachments::withoutInnerPictures)
                                        .orElse(null)),
                        move);
    }

    /** For samples that have been converted to sRGB. */
    public static Metadata inSrgb(Metadata metadata) {
        return metadata.withIccProfile(null)
                .withExif(metadata.exif().map(Exif::inSrgb).orElse(null))
                .withXmp(metadata.xmp().map(Xmp::inSrgb).orElse(null));
    }

    private static Metadata descriptive(Metadata metadata) {
        return metadata.withParts(metadata.parts().stream()
                .filter(part -> Parts.DESCRIPTIVE.contains(part.name()))
                .toList());
    }

    private static Metadata moved(Metadata metadata, Move move) {
        return metadata.withExif(
                        metadata.exif().map(exif -> Exif.moved(exif, move)).orElse(null))
                .withXmp(metadata.xmp().map(xmp -> Xmp.moved(xmp, move)).orElse(null));
    }
}
