package io.github.elic4j.internal.formats;

import io.github.elic4j.ElicException;
import io.github.elic4j.Metadata;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.metadata.Density;
import io.github.elic4j.internal.metadata.Exif;
import io.github.elic4j.internal.metadata.Ifd;
import io.github.elic4j.internal.metadata.MatrixProfile;
import io.github.elic4j.internal.metadata.Parts;
import io.github.elic4j.internal.metadata.Photoshop;
import io.github.elic4j.internal.metadata.Xmp;
import io.github.elic4j.internal.metadata.attachments.JpegSegment;
import io.github.elic4j.internal.metadata.attachments.Trailer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Gathers the metadata in a JPEG's segments. Each large kind has its own way past a segment's 64 KB. */
public final class JpegMetadata {
    public static final String EXTENSION = "http://ns.adobe.com/xmp/extension/\0";
    public static final String PHOTOSHOP = "Photoshop 3.0\0";
    public static final int MULTI_PICTURE_ENTRIES = 0xb002;
    public static final int MULTI_PICTURE_ENTRY_BYTES = 16;
    private static final int ID_BYTES = 32;
    public static final int EXTENSION_HEADER = EXTENSION.length() + ID_BYTES + 8;

    private final SortedMap<Integer, byte[]> profile = new TreeMap<>();
    private final List<byte[]> exif = new ArrayList<>();
    private final List<byte[]> resources = new ArrayList<>();
    private final Map<String, SortedMap<Integer, byte[]>> extensions = new HashMap<>();
    private final Parts parts = new Parts();
    private byte @Nullable [] mainXmp;
    private byte @Nullable [] density;

    JpegMetadata() {}

    void add(int marker, byte[] data) throws ElicException {
        if (marker == JpegSegment.APP0 && Bytes.has(data, 0, "JFIF\0")) {
            addDensity(data);
        } else if (marker == JpegSegment.APP1 && Bytes.has(data, 0, "Exif\0") && data.length > Exif.PREFIX.length()) {
            addExif(Bytes.from(data, Exif.PREFIX.length()));
        } else if (marker == JpegSegment.APP1 && Bytes.has(data, 0, JpegSegment.XMP)) {
            addXmp(Bytes.from(data, JpegSegment.XMP.length()));
        } else if (marker == JpegSegment.APP1 && Bytes.has(data, 0, EXTENSION) && data.length > EXTENSION_HEADER) {
            extensions
                    .computeIfAbsent(Bytes.text(data, EXTENSION.length(), ID_BYTES), id -> new TreeMap<>())
                    .put(ByteBuffer.wrap(data).getInt(EXTENSION_HEADER - 4), Bytes.from(data, EXTENSION_HEADER));
        } else if (marker == JpegSegment.APP2
                && Bytes.has(data, 0, JpegSegment.ICC)
                && data.length > JpegSegment.ICC.length() + 2) {
            profile.putIfAbsent(data[JpegSegment.ICC.length()] & 255, Bytes.from(data, JpegSegment.ICC.length() + 2));
        } else if (marker == JpegSegment.APP2 && Bytes.has(data, 0, JpegSegment.MULTI_PICTURE)) {
            addIndex(Bytes.from(data, JpegSegment.MULTI_PICTURE.length()));
        } else if (marker == JpegSegment.APP13 && Bytes.has(data, 0, PHOTOSHOP)) {
            resources.add(Bytes.from(data, PHOTOSHOP.length()));
        } else if (marker == JpegSegment.COMMENT) {
            parts.add(Parts.COMMENT, data);
        } else {
            parts.addUnknown("app" + (marker - JpegSegment.APP0), Parts.JPEG_SEGMENT, data);
        }
    }

    private void addDensity(byte[] jfif) {
        if (density == null && jfif.length >= 12 && jfif[7] >= 0 && jfif[7] <= 2) {
            ByteBuffer numbers = ByteBuffer.wrap(jfif);
            density = new Density(numbers.getChar(8), numbers.getChar(10), Density.Unit.values()[jfif[7]]).part();
        }
    }

    /** A block without a header of its own continues the first. Another with one is a stale copy, which viewers ignore. */
    private void addExif(byte[] block) throws ElicException {
        if (exif.isEmpty() == Ifd.isTiff(block)) {
            exif.add(block);
        } else {
            parts.add(Parts.SPARE_EXIF, block);
        }
    }

    private void addXmp(byte[] packet) throws ElicException {
        if (mainXmp == null) {
            mainXmp = packet;
        } else {
            parts.add(Parts.SPARE_XMP, packet);
        }
    }

    private void addIndex(byte[] index) throws ElicException {
        int views = equalViews(index);
        if (views > 1) {
            throw SourceFormat.JPEG.severalPictures(views, "stereo or panorama views");
        }
        parts.add(Parts.PICTURE_INDEX, index);
    }

    /** A phone's first picture is a "primary" with extras, such as a gain map. A stereo camera's is one view of several. */
    private static int equalViews(byte[] index) {
        try {
            Ifd ifd = Ifd.first(index);
            byte[] entries = ifd.bytes(MULTI_PICTURE_ENTRIES);
            boolean multiFrame = entries != null
                    && (ByteBuffer.wrap(entries).order(ifd.order()).getInt(0) >> 16 & 255) == 2;
            return entries != null && multiFrame ? entries.length / MULTI_PICTURE_ENTRY_BYTES : 1;
        } catch (IndexOutOfBoundsException e) {
            return 1;
        }
    }

    /** Called once, after the last segment. */
    Metadata with(byte[] trailer) throws ElicException {
        byte[] xmp = xmp();
        parts.add(Parts.DENSITY, density);
        Photoshop.split(Bytes.join(resources), null, parts);
        if (!Bytes.isPadding(trailer)) {
            Trailer.split(trailer, parts);
        }
        byte[] block = exif.isEmpty() ? null : Bytes.join(exif);
        byte[] named =
                block != null && profile.isEmpty() && Exif.namesAdobeRgb(block) ? MatrixProfile.adobeRgb() : null;
        return Metadata.none()
                .withIccProfile(profile.isEmpty() ? named : Bytes.join(profile.values()))
                .withExif(block)
                .withXmp(xmp)
                .withParts(parts.list());
    }

    private byte @Nullable [] xmp() throws ElicException {
        byte[] xmp = mainXmp;
        String id =
                xmp == null || extensions.isEmpty() ? "" : Xmp.extensionId(xmp).orElse("");
        for (String other : new TreeSet<>(extensions.keySet())) {
            byte[] extension =
                    Bytes.join(Objects.requireNonNull(extensions.get(other)).values());
            byte[] merged = xmp != null && other.equals(id) ? Xmp.merged(xmp, extension) : null;
            if (merged == null) {
                parts.add(Parts.SPARE_XMP, extension);
            } else {
                xmp = merged;
            }
        }
        return xmp;
    }
}
