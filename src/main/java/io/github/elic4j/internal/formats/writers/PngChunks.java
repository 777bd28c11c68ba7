package io.github.elic4j.internal.formats.writers;

import io.github.elic4j.Metadata;
import io.github.elic4j.Metadata.Part;
import io.github.elic4j.internal.formats.PngMetadata;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.metadata.Density;
import io.github.elic4j.internal.metadata.Parts;
import io.github.elic4j.internal.metadata.Text;
import io.github.elic4j.internal.metadata.XmpAttachments;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.DeflaterOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes a PNG's chunks, and knows those for each kind of metadata. */
final class PngChunks {
    /** PNG marks a chunk that stays true of new samples by a small last letter. The time and the scale stay true as well. */
    private static final Pattern COPIED =
            Pattern.compile("([a-z][A-Za-z][A-Z][a-z]|tIME|sCAL)" + Pattern.quote(Parts.PNG_CHUNK));

    private static final int HEX_LINE_BYTES = 36;

    private final DataOutputStream out;

    PngChunks(OutputStream out) {
        this.out = new DataOutputStream(out);
    }

    void write(String type, byte[] data) throws IOException {
        CRC32 crc = new CRC32();
        crc.update(Bytes.of(type));
        crc.update(data);
        out.writeInt(data.length);
        out.writeBytes(type);
        out.write(data);
        out.writeInt((int) crc.getValue());
    }

    /** For the chunks that are a keyword and a zlib stream. */
    void writeDeflated(String type, String keyword, byte[] content) throws IOException {
        ByteArrayOutputStream data = new ByteArrayOutputStream();
        data.writeBytes(Bytes.of(keyword + "\0\0"));
        try (OutputStream deflated = new DeflaterOutputStream(data)) {
            deflated.write(content);
        }
        write(type, data.toByteArray());
    }

    /** All but the profile, taken from {@code parts} where it is one. */
    void writeMetadata(Metadata metadata, Parts parts) throws IOException {
        if (metadata.exif().isPresent()) {
            write("eXIf", metadata.exif().get());
        }
        if (metadata.xmp().isPresent()) {
            write(
                    "iTXt",
                    Bytes.join(
                            Bytes.of(PngMetadata.XMP_KEYWORD + "\0\0\0\0\0"),
                            XmpAttachments.withoutAny(metadata.xmp().get())));
        }
        Density density = parts.takeDensity(given -> given.in(Density.Unit.M), Integer.MAX_VALUE);
        if (density != null) {
            write(
                    "pHYs",
                    ByteBuffer.allocate(9)
                            .putInt((int) Math.round(density.across()))
                            .putInt((int) Math.round(density.down()))
                            .put((byte) (density.unit() == Density.Unit.M ? 1 : 0))
                            .array());
        }
        writeRawProfile("iptc", parts.take(Parts.IPTC));
        writeRawProfile("8bim", parts.take(Parts.PHOTOSHOP));
        for (Part part : parts.take(Text::isText)) {
            writeText(Text.of(part));
        }
        for (Part part : parts.take(other -> COPIED.matcher(other.name()).matches())) {
            write(part.name().substring(0, 4), part.content());
        }
    }

    private void writeRawProfile(String name, byte @Nullable [] block) throws IOException {
        if (block != null) {
            StringBuilder text = new StringBuilder(String.format(Locale.ROOT, "\n%s\n%8d\n", name, block.length));
            for (int at = 0; at < block.length; at += HEX_LINE_BYTES) {
                HexFormat.of()
                        .formatHex(text, block, at, Math.min(block.length, at + HEX_LINE_BYTES))
                        .append('\n');
            }
            writeDeflated("zTXt", PngMetadata.RAW_PROFILE + name, Bytes.of(text.toString()));
        }
    }

    /** As tEXt where that can hold it, since some programs read no other. */
    private void writeText(Text text) throws IOException {
        if (text.language().isEmpty()
                && text.translatedKeyword().isEmpty()
                && text.value().chars().allMatch(c -> c < 256)) {
            write("tEXt", Bytes.of(text.keyword() + "\0" + text.value()));
        } else {
            write(
                    "iTXt",
                    Bytes.join(
                            Bytes.of(text.keyword() + "\0\0\0" + text.language() + "\0"),
                            (text.translatedKeyword() + "\0" + text.value()).getBytes(StandardCharsets.UTF_8)));
        }
    }
}
