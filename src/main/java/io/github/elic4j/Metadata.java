package io.github.elic4j;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What travels with a picture's samples. The codec stores each part byte for byte. Immutable. */
public final class Metadata implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final Metadata NONE = new Metadata(null, null, null);

    private final byte @Nullable [] iccProfile;
    private final byte @Nullable [] exif;
    private final byte @Nullable [] xmp;

    private Metadata(byte @Nullable [] iccProfile, byte @Nullable [] exif, byte @Nullable [] xmp) {
        this.iccProfile = iccProfile;
        this.exif = exif;
        this.xmp = xmp;
    }

    public static Metadata none() {
        return NONE;
    }

    /** An RGB or grey profile. It declares what the samples mean, and wins over the image's own colour space. */
    public Metadata withIccProfile(byte @Nullable [] profile) {
        return new Metadata(copy(profile), exif, xmp);
    }

    /** A TIFF structure, without JPEG's {@code Exif} prefix. */
    public Metadata withExif(byte @Nullable [] tiff) {
        return new Metadata(iccProfile, copy(tiff), xmp);
    }

    /** An XMP packet. */
    public Metadata withXmp(byte @Nullable [] packet) {
        return new Metadata(iccProfile, exif, copy(packet));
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

    private @Nullable Object[] parts() {
        return new Object[] {iccProfile, exif, xmp};
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Metadata metadata && Arrays.deepEquals(parts(), metadata.parts());
    }

    @Override
    public int hashCode() {
        return Arrays.deepHashCode(parts());
    }

    @Override
    public String toString() {
        return "Metadata[icc=" + describe(iccProfile) + ", exif=" + describe(exif) + ", xmp=" + describe(xmp) + "]";
    }

    private static String describe(byte @Nullable [] part) {
        return part == null ? "none" : part.length + " bytes";
    }
}
