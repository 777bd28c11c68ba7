package io.github.elic4j;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What travels with a picture's samples. The codec stores all of it byte for byte. Immutable. */
public final class Metadata implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final Metadata NONE = new Metadata(null, null, null, List.of());

    private final byte @Nullable [] iccProfile;
    private final byte @Nullable [] exif;
    private final byte @Nullable [] xmp;

    @SuppressWarnings("serial")
    private final List<Part> parts;

    /**
     * Anything else that a file held beside its pixels, such as {@code iptc.iim}, {@code gain-map.jpg} or {@code video.mp4}. Several
     * may have one name. Immutable.
     */
    public static final class Part implements Serializable {
        private static final long serialVersionUID = 1L;
        private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,63}");

        private final String name;
        private final byte[] content;

        /** The name is safe as a file's: a letter or digit, and then up to 63 of those, dots, hyphens and underscores. */
        public Part(String name, byte[] content) {
            if (!NAME.matcher(name).matches()) {
                throw new IllegalArgumentException(
                        "a part's name has 1 to 64 letters, digits, dots, hyphens and underscores");
            }
            this.name = name;
            this.content = content.clone();
        }

        public String name() {
            return name;
        }

        public byte[] content() {
            return content.clone();
        }

        /** In bytes. */
        public int size() {
            return content.length;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Part part && name.equals(part.name) && Arrays.equals(content, part.content);
        }

        @Override
        public int hashCode() {
            return 31 * name.hashCode() + Arrays.hashCode(content);
        }

        @Override
        public String toString() {
            return name + "=" + describe(content);
        }
    }

    private Metadata(byte @Nullable [] iccProfile, byte @Nullable [] exif, byte @Nullable [] xmp, List<Part> parts) {
        this.parts = parts;
        this.iccProfile = iccProfile;
        this.exif = exif;
        this.xmp = xmp;
    }

    public static Metadata none() {
        return NONE;
    }

    /** An RGB or grey profile. It declares what the samples mean, and wins over the image's own colour space. */
    public Metadata withIccProfile(byte @Nullable [] profile) {
        return new Metadata(copy(profile), exif, xmp, parts);
    }

    /** A TIFF structure, without JPEG's {@code Exif} prefix. */
    public Metadata withExif(byte @Nullable [] tiff) {
        return new Metadata(iccProfile, copy(tiff), xmp, parts);
    }

    /** An XMP packet. */
    public Metadata withXmp(byte @Nullable [] packet) {
        return new Metadata(iccProfile, exif, copy(packet), parts);
    }

    /** In place of the present ones. Their order is kept. */
    public Metadata withParts(List<Part> others) {
        return new Metadata(iccProfile, exif, xmp, List.copyOf(others));
    }

    /** All but the profile, EXIF and XMP. */
    public List<Part> parts() {
        return parts;
    }

    public Optional<byte[]> iccProfile() {
        return Optional.ofNullable(copy(iccProfile));
    }

    public Optional<byte[]> exif() {
        return Optional.ofNullable(copy(exif));
    }

    public Optional<byte[]> xmp() {
        return Optional.ofNullable(copy(xmp));
    }

    private static byte @Nullable [] copy(byte @Nullable [] bytes) {
        return bytes == null ? null : bytes.clone();
    }

    private @Nullable Object[] fields() {
        return new Object[] {iccProfile, exif, xmp, parts};
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Metadata metadata && Arrays.deepEquals(fields(), metadata.fields());
    }

    @Override
    public int hashCode() {
        return Arrays.deepHashCode(fields());
    }

    @Override
    public String toString() {
        return "Metadata[icc=" + describe(iccProfile) + ", exif=" + describe(exif) + ", xmp=" + describe(xmp)
                + (parts.isEmpty() ? "" : ", " + parts) + "]";
    }

    private static String describe(byte @Nullable [] part) {
        return part == null ? "none" : part.length + " bytes";
    }
}
