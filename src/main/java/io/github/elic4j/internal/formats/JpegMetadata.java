package io.github.elic4j.internal.formats;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.Metadata;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.metadata.Exif;
import io.github.elic4j.internal.metadata.Ifd;
import io.github.elic4j.internal.metadata.Xmp;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The profile, EXIF and XMP in a JPEG's segments, in both directions. Each has its own way past a segment's 64 KB. */
final class JpegMetadata {
    private static final int APP1 = 0xe1;
    private static final int APP2 = 0xe2;
    private static final int SEGMENT_BYTES = 65533;
    private static final String ICC = "ICC_PROFILE\0";
    private static final String XMP = "http://ns.adobe.com/xap/1.0/\0";
    private static final String EXTENSION = "http://ns.adobe.com/xmp/extension/\0";
    private static final int ID_BYTES = 32;
    private static final int EXTENSION_HEADER = EXTENSION.length() + ID_BYTES + 8;
    private static final String MULTI_PICTURE = "MPF\0";
    private static final int MULTI_PICTURE_ENTRIES = 0xb002;

    private final SortedMap<Integer, byte[]> profileParts = new TreeMap<>();
    private final SortedMap<Integer, byte[]> exifParts = new TreeMap<>();
    private final Map<String, SortedMap<Integer, byte[]>> extensions = new HashMap<>();
    private byte @Nullable [] mainXmp;

    void add(int marker, byte[] data) throws ElicException {
        if (marker == APP1 && Bytes.has(data, 0, "Exif\0") && data.length > Exif.PREFIX.length()) {
            byte[] part = Bytes.from(data, Exif.PREFIX.length());
            // A second block with a header of its own is a stale copy, and one without continues the first.
            if (exifParts.isEmpty() == Ifd.isTiff(part)) {
                exifParts.put(exifParts.size(), part);
            }
        } else if (marker == APP1 && Bytes.has(data, 0, XMP) && mainXmp == null) {
            mainXmp = Bytes.from(data, XMP.length());
        } else if (marker == APP1 && Bytes.has(data, 0, EXTENSION) && data.length > EXTENSION_HEADER) {
            extensions
                    .computeIfAbsent(Bytes.text(data, EXTENSION.length(), ID_BYTES), id -> new TreeMap<>())
                    .put(ByteBuffer.wrap(data).getInt(EXTENSION_HEADER - 4), Bytes.from(data, EXTENSION_HEADER));
        } else if (marker == APP2 && Bytes.has(data, 0, ICC) && data.length > ICC.length() + 2) {
            profileParts.putIfAbsent(data[ICC.length()] & 255, Bytes.from(data, ICC.length() + 2));
        } else if (marker == APP2 && Bytes.has(data, 0, MULTI_PICTURE)) {
            int views = equalViews(Bytes.from(data, MULTI_PICTURE.length()));
            if (views > 1) {
                throw SourceFormat.JPEG.severalPictures(views, "stereo or panorama views");
            }
        }
    }

    /** A phone's first picture is a "primary" with extras, such as a gain map. A stereo camera's is one view of several. */
    private static int equalViews(byte[] index) {
        try {
            Ifd ifd = Ifd.first(index);
            byte[] entries = ifd.bytes(MULTI_PICTURE_ENTRIES);
            boolean multiFrame = entries != null
                    && (ByteBuffer.wrap(entries).order(ifd.order()).getInt(0) >> 16 & 255) == 2;
            return entries != null && multiFrame ? entries.length / 16 : 1;
        } catch (IndexOutOfBoundsException e) {
            return 1;
        }
    }

    byte @Nullable [] profile() {
        return joined(profileParts);
    }

    byte @Nullable [] exif() {
        return joined(exifParts);
    }

    byte @Nullable [] xmp() {
        byte[] main = mainXmp;
        if (main == null || extensions.isEmpty()) {
            return main;
        }
        return Xmp.extensionId(main)
                .map(extensions::get)
                .map(JpegMetadata::joined)
                .map(extension -> Xmp.merged(main, extension))
                .orElse(main);
    }

    private static byte @Nullable [] joined(SortedMap<Integer, byte[]> parts) {
        ByteArrayOutputStream whole = new ByteArrayOutputStream();
        parts.values().forEach(whole::writeBytes);
        return parts.isEmpty() ? null : whole.toByteArray();
    }

    static void write(Metadata metadata, OutputStream out) throws IOException {
        byte[] exif = metadata.exif().orElse(new byte[0]);
        segments(out, APP1, exif, Exif.PREFIX.length(), at -> Bytes.of(Exif.PREFIX));

        byte[] xmp = metadata.xmp().orElse(new byte[0]);
        if (XMP.length() + xmp.length <= SEGMENT_BYTES) {
            segments(out, APP1, xmp, XMP.length(), at -> Bytes.of(XMP));
        } else {
            String id = md5(xmp);
            segments(out, APP1, Xmp.pointingTo(id), XMP.length(), at -> Bytes.of(XMP));
            IntFunction<byte[]> header = at -> ByteBuffer.allocate(EXTENSION_HEADER)
                    .put(Bytes.of(EXTENSION + id))
                    .putInt(xmp.length)
                    .putInt(at)
                    .array();
            segments(out, APP1, xmp, EXTENSION_HEADER, header);
        }

        byte[] profile = metadata.iccProfile().orElse(new byte[0]);
        int room = SEGMENT_BYTES - ICC.length() - 2;
        int parts = (profile.length + room - 1) / room;
        if (parts > 255) {
            throw new ElicException(Reason.UNSUPPORTED, "the colour profile is too large for JPEG; decode to PNG");
        }
        segments(out, APP2, profile, ICC.length() + 2, at -> Bytes.of(ICC + (char) (at / room + 1) + (char) parts));
    }

    private static void segments(OutputStream out, int marker, byte[] data, int headerBytes, IntFunction<byte[]> header)
            throws IOException {
        int room = SEGMENT_BYTES - headerBytes;
        for (int at = 0; at < data.length; at += room) {
            int count = Math.min(room, data.length - at);
            int length = 2 + headerBytes + count;
            out.write(new byte[] {-1, (byte) marker, (byte) (length >> 8), (byte) length});
            out.write(header.apply(at));
            out.write(data, at, count);
        }
    }

    private static String md5(byte[] data) {
        try {
            return HexFormat.of()
                    .withUpperCase()
                    .formatHex(MessageDigest.getInstance("MD5").digest(data));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
