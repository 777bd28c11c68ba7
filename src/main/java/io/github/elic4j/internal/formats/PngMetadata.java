package io.github.elic4j.internal.formats;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.Metadata;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.metadata.Density;
import io.github.elic4j.internal.metadata.Exif;
import io.github.elic4j.internal.metadata.Parts;
import io.github.elic4j.internal.metadata.Photoshop;
import io.github.elic4j.internal.metadata.Text;
import io.github.elic4j.internal.metadata.attachments.JpegSegment;
import io.github.elic4j.internal.runtime.Claim;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Gathers the metadata in a PNG's ancillary chunks. A malformed one is passed over, as viewers pass over it. */
public final class PngMetadata {
    public static final String XMP_KEYWORD = "XML:com.adobe.xmp";

    /** ImageMagick's and GIMP's way to store a block: a text of its name, its length and its bytes in hexadecimal. */
    public static final String RAW_PROFILE = "Raw profile type ";

    private static final Pattern RAW_HEADER = Pattern.compile("\\s*+[^\\n]*+\\n\\s*+\\d++\\s");
    private static final Set<String> RAW_PROFILES = Set.of("exif", "app1", "xmp", "icc", "icm", "iptc", "8bim");

    /** They say how the samples are stored or what they mean, and a new file says that for itself. */
    private static final Set<String> OF_SAMPLES =
            Set.of("tRNS", "gAMA", "cHRM", "sRGB", "cICP", "sBIT", "bKGD", "hIST", "sPLT", "iDOT", "acTL", "orNT");

    private static final int MAX_INFLATED_BYTES = 64 << 20;

    /** The first chunk of each of those types, and the blocks that texts hold. */
    private final Map<String, byte[]> found = new HashMap<>();

    private final Parts parts = new Parts();

    /** A file that several programs have edited can have several of each. The first is the one that viewers use. */
    private final List<byte[]> exif = new ArrayList<>();

    private final List<byte[]> xmp = new ArrayList<>();
    private int room = MAX_INFLATED_BYTES;

    PngMetadata() {}

    void add(String type, byte[] data) throws ElicException {
        try {
            if (type.equals("eXIf")) {
                exif.add(0, Exif.withoutPrefix(data));
                Parts.checkCount(exif.size());
            } else if (OF_SAMPLES.contains(type)) {
                found.putIfAbsent(type, data);
            } else if (type.equals("iCCP")) {
                found.putIfAbsent(type, inflated(data, afterZero(data, 0) + 1));
            } else if (type.equals("pHYs")) {
                ByteBuffer numbers = ByteBuffer.wrap(data);
                parts.add(
                        Parts.DENSITY,
                        new Density(
                                        numbers.getInt(0),
                                        numbers.getInt(4),
                                        data[8] == 1 ? Density.Unit.M : Density.Unit.NONE)
                                .part());
            } else if (type.equals("tEXt") || type.equals("zTXt") || type.equals("iTXt")) {
                addText(type, data);
            } else {
                parts.addUnknown(type, Parts.PNG_CHUNK, data);
            }
        } catch (ElicException e) {
            throw e;
        } catch (IOException | IndexOutOfBoundsException e) {
            LoggerFactory.getLogger(PngMetadata.class).warn("Passing over the PNG file's malformed {} chunk", type);
        }
    }

    private void addText(String type, byte[] data) throws IOException {
        int at = afterZero(data, 0);
        String keyword = Bytes.text(data, 0, at - 1);
        if (!type.equals("iTXt")) {
            addText(
                    keyword,
                    "",
                    "",
                    type.equals("zTXt") ? inflated(data, at + 1) : Bytes.from(data, at),
                    StandardCharsets.ISO_8859_1);
            return;
        }
        int translatedAt = afterZero(data, at + 2);
        int valueAt = afterZero(data, translatedAt);
        addText(
                keyword,
                Bytes.text(data, at + 2, translatedAt - at - 3),
                new String(data, translatedAt, valueAt - translatedAt - 1, StandardCharsets.UTF_8),
                data[at] != 0 ? inflated(data, valueAt) : Bytes.from(data, valueAt),
                StandardCharsets.UTF_8);
    }

    private void addText(String keyword, String language, String translated, byte[] value, Charset charset)
            throws ElicException {
        String block = keyword.startsWith(RAW_PROFILE)
                ? keyword.substring(RAW_PROFILE.length()).toLowerCase(Locale.ROOT)
                : "";
        byte[] content = keyword.equals(XMP_KEYWORD) ? value : RAW_PROFILES.contains(block) ? fromHex(value) : null;
        if (content == null) {
            parts.add(Parts.TEXT, new Text(keyword, language, translated, new String(value, charset)).part());
        } else if (block.equals("app1") && Bytes.has(content, 0, JpegSegment.XMP)) {
            xmp.add(Bytes.from(content, JpegSegment.XMP.length()));
        } else if (block.equals("app1") || block.equals("exif")) {
            exif.add(Exif.withoutPrefix(content));
        } else if (block.isEmpty() || block.equals("xmp")) {
            xmp.add(block.isEmpty() ? 0 : xmp.size(), content);
        } else {
            found.putIfAbsent(block, content);
        }
        Parts.checkCount(exif.size() + xmp.size());
    }

    private static byte @Nullable [] fromHex(byte[] text) {
        Matcher header = RAW_HEADER.matcher(Bytes.text(text));
        String digits =
                header.lookingAt() ? Bytes.text(Bytes.from(text, header.end())).replaceAll("[\\s\0]", "") : "";
        return !digits.isEmpty() && digits.length() % 2 == 0 && digits.chars().allMatch(HexFormat::isHexDigit)
                ? HexFormat.of().parseHex(digits)
                : null;
    }

    private static int afterZero(byte[] data, int at) {
        while (data[at] != 0) {
            at++;
        }
        return at + 1;
    }

    /** What a chunk gave before it broke off counts against the limit too, or many such chunks would take unbounded time. */
    private byte[] inflated(byte[] chunk, int at) throws IOException {
        ByteArrayOutputStream data = new ByteArrayOutputStream();
        try (InputStream in =
                Claim.counting(new InflaterInputStream(new ByteArrayInputStream(Bytes.from(chunk, at))))) {
            byte[] piece = new byte[4096];
            for (int count = in.read(piece); count >= 0; count = in.read(piece)) {
                room -= count;
                if (room < 0) {
                    throw new ElicException(Reason.TOO_LARGE, "the PNG file's metadata inflates to over 64 MB");
                }
                data.write(piece, 0, count);
            }
        }
        return data.toByteArray();
    }

    /** The first that the file has of these chunks and blocks. */
    byte @Nullable [] get(String... names) {
        return Arrays.stream(names)
                .map(found::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** Called once, after the last chunk. */
    Metadata with(byte @Nullable [] profile, byte[] appended) throws ElicException {
        byte[] iptc = get("iptc");
        boolean bare = iptc == null || Photoshop.isRecords(iptc);
        Photoshop.split(bare ? get("8bim") : get("8bim", "iptc"), bare ? iptc : null, parts);
        byte[] packet = first(xmp, Parts.SPARE_XMP);
        byte[] block = exif.isEmpty() ? orientation() : first(exif, Parts.SPARE_EXIF);
        parts.addAppended(appended);
        return Metadata.none()
                .withIccProfile(profile)
                .withExif(block)
                .withXmp(packet)
                .withParts(parts.list());
    }

    /** Those that differ from it become parts of this name. */
    private byte @Nullable [] first(List<byte[]> blocks, String spare) throws ElicException {
        for (byte[] block : blocks) {
            parts.add(spare, Arrays.equals(block, blocks.get(0)) ? null : block);
        }
        return blocks.isEmpty() ? null : blocks.get(0);
    }

    private byte @Nullable [] orientation() {
        byte[] orientation = get("orNT"); // ImageMagick's own chunk
        return orientation != null && orientation.length == 1 && orientation[0] > 1
                ? Exif.ofOrientation(orientation[0])
                : null;
    }
}
