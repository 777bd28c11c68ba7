package io.github.elic4j.internal.formats.writers;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.Metadata;
import io.github.elic4j.Metadata.Part;
import io.github.elic4j.internal.formats.JpegMetadata;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.metadata.Exif;
import io.github.elic4j.internal.metadata.Parts;
import io.github.elic4j.internal.metadata.Photoshop;
import io.github.elic4j.internal.metadata.Text;
import io.github.elic4j.internal.metadata.Xmp;
import io.github.elic4j.internal.metadata.XmpSplit;
import io.github.elic4j.internal.metadata.attachments.JpegSegment;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lays a picture's metadata out as a JPEG's segments. */
final class JpegSegments {
    private static final int SEGMENT_BYTES = 65533;

    /** APP11 is missing. It holds signatures of the old file's bytes (C2PA) or layers of its coded data, which would be false of the new. */
    private static final Pattern OTHER = Pattern.compile("app([0-9]|1[02-5])" + Pattern.quote(Parts.JPEG_SEGMENT));

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    private JpegSegments() {}

    /** All that stands between the JFIF segment and the index of attached pictures, taken from {@code parts} where it is one. */
    static byte[] of(Metadata metadata, Parts parts, boolean picturesFollow) throws ElicException {
        JpegSegments segments = new JpegSegments();
        // An extension of JFIF must follow it directly.
        parts.take(part -> part.name().startsWith("app0.") && segments.addOther(part));
        segments.add(JpegSegment.APP1, Exif.PREFIX, metadata.exif().orElse(new byte[0]));
        segments.addXmp(metadata.xmp().orElse(new byte[0]));
        segments.addProfile(metadata.iccProfile().orElse(new byte[0]));
        segments.add(
                JpegSegment.APP13,
                JpegMetadata.PHOTOSHOP,
                Photoshop.joined(parts.take(Parts.IPTC), parts.take(Parts.PHOTOSHOP)));
        parts.take(part -> OTHER.matcher(part.name()).matches()
                && (picturesFollow || !Bytes.has(part.content(), 0, JpegSegment.ISO_GAIN_MAP))
                && segments.addOther(part));
        for (Part text : parts.take(Text::isText)) {
            segments.add(
                    JpegSegment.COMMENT,
                    "",
                    text.name().equals(Parts.COMMENT)
                            ? text.content()
                            : Text.of(text).asComment());
        }
        return segments.out.toByteArray();
    }

    /** One segment. */
    static byte[] single(int marker, String header, byte[] data) {
        JpegSegments segments = new JpegSegments();
        segments.add(marker, header, data);
        return segments.out.toByteArray();
    }

    static boolean fits(String header, byte[] data) {
        return header.length() + data.length <= SEGMENT_BYTES;
    }

    private boolean addOther(Part part) {
        Matcher name = OTHER.matcher(part.name());
        boolean fits = name.matches() && part.size() <= SEGMENT_BYTES;
        if (fits) {
            add(JpegSegment.APP0 + Integer.parseInt(name.group(1)), "", part.content());
        }
        return fits;
    }

    private void addXmp(byte[] packet) {
        XmpSplit split = XmpSplit.of(packet, SEGMENT_BYTES - JpegSegment.XMP.length());
        byte[] extension = split.extension();
        if (extension.length == 0) {
            add(JpegSegment.APP1, JpegSegment.XMP, split.main());
            return;
        }
        String id = md5(extension);
        byte[] pointer = Xmp.pointingTo(id);
        add(JpegSegment.APP1, JpegSegment.XMP, Objects.requireNonNullElse(Xmp.merged(split.main(), pointer), pointer));
        add(
                JpegSegment.APP1,
                JpegMetadata.EXTENSION_HEADER,
                extension,
                at -> ByteBuffer.allocate(JpegMetadata.EXTENSION_HEADER)
                        .put(Bytes.of(JpegMetadata.EXTENSION + id))
                        .putInt(extension.length)
                        .putInt(at)
                        .array());
    }

    private void addProfile(byte[] profile) throws ElicException {
        int headerBytes = JpegSegment.ICC.length() + 2;
        int room = SEGMENT_BYTES - headerBytes;
        int pieces = Math.ceilDiv(profile.length, room);
        if (pieces > 255) {
            throw new ElicException(Reason.UNSUPPORTED, "the colour profile is too large for JPEG; decode to PNG");
        }
        add(
                JpegSegment.APP2,
                headerBytes,
                profile,
                at -> Bytes.of(JpegSegment.ICC + (char) (at / room + 1) + (char) pieces));
    }

    private void add(int marker, String header, byte[] data) {
        add(marker, header.length(), data, at -> Bytes.of(header));
    }

    /** In as many segments as it takes, each with the header for its place in the data. */
    private void add(int marker, int headerBytes, byte[] data, IntFunction<byte[]> header) {
        int room = SEGMENT_BYTES - headerBytes;
        for (int at = 0; at < data.length; at += room) {
            int count = Math.min(room, data.length - at);
            int length = 2 + headerBytes + count;
            out.writeBytes(new byte[] {-1, (byte) marker, (byte) (length >> 8), (byte) length});
            out.writeBytes(header.apply(at));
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
