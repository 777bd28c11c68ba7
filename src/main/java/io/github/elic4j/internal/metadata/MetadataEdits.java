package io.github.elic4j.internal.metadata;

import io.github.elic4j.DecodeOptions;
import io.github.elic4j.ImageInfo;
import io.github.elic4j.Metadata;

/** Keeps all of a picture's metadata true when the picture changes. */
public final class MetadataEdits {
    private MetadataEdits() {}

    /** What {@code given} holds, and of {@code own} whatever it lacks. */
    public static Metadata merged(Metadata given, Metadata own) {
        return Metadata.none()
                .withIccProfile(given.iccProfile().or(own::iccProfile).orElse(null))
                .withExif(given.exif().or(own::exif).orElse(null))
                .withXmp(given.xmp().or(own::xmp).orElse(null));
    }

    /** For a decode of {@code whole}, which may have cut the picture or made it smaller. */
    public static Metadata decoded(Metadata metadata, ImageInfo whole, DecodeOptions options, int width, int height) {
        if (options.region().isPresent()) {
            // The thumbnail would show what was cropped away, as would the previews and depth maps that XMP may hold.
            metadata = metadata.withExif(
                            metadata.exif().map(Exif::withoutThumbnail).orElse(null))
                    .withXmp(null);
        }
        if (width != whole.width() || height != whole.height()) {
            metadata = metadata.withExif(metadata.exif()
                            .map(exif -> Exif.resized(exif, width, height))
                            .orElse(null))
                    .withXmp(metadata.xmp()
                            .map(xmp -> Xmp.resized(xmp, width, height))
                            .orElse(null));
        }
        return metadata;
    }
}
