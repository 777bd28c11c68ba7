package io.github.elic4j.internal.formats;

import io.github.elic4j.ElicException;
import io.github.elic4j.Metadata;
import io.github.elic4j.internal.formats.decoders.WebpAlpha;
import io.github.elic4j.internal.formats.lossy.Vp8Decoder;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.metadata.Exif;
import io.github.elic4j.internal.metadata.Parts;
import java.awt.Dimension;
import java.awt.Rectangle;
import java.awt.image.BufferedImage;
import java.awt.image.WritableRaster;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import javax.imageio.IIOException;
import org.jspecify.annotations.Nullable;

/** Reads a WebP of one frame. */
final class WebpFile {
    private static final int FLAGS_AT = 20;
    private static final int ANIMATED = 2;
    private static final int HAS_EXIF = 8;
    private static final int HAS_XMP = 4;
    private static final int FRAME_HEADER_BYTES = 16;

    private static final Set<String> KNOWN =
            Set.of("VP8X", "VP8 ", "VP8L", "ALPH", "ANIM", "ANMF", "ICCP", "EXIF", "XMP ");

    private final byte[] file;
    private final ByteBuffer numbers;
    /** Where the data of the first chunk of each type starts. */
    private final Map<String, Integer> chunks = new HashMap<>();

    private final Parts parts = new Parts();
    private int frames;

    private WebpFile(byte[] file) {
        this.file = file;
        numbers = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
    }

    static StoredPicture read(byte[] file, long maxPixels) throws ElicException, IIOException {
        WebpFile webp = new WebpFile(file);
        webp.walk();
        byte[] exif = webp.chunk("EXIF");
        return new StoredPicture(
                webp.decode(maxPixels),
                Metadata.none()
                        .withIccProfile(webp.chunk("ICCP"))
                        .withExif(exif == null ? null : Exif.withoutPrefix(exif))
                        .withXmp(webp.chunk("XMP "))
                        .withParts(webp.parts.list()));
    }

    /** The size that the file gives for itself may be wrong either way; those of the chunks count. */
    private void walk() throws ElicException {
        long end = 8 + Integer.toUnsignedLong(numbers.getInt(4));
        int at = 12;
        while (at <= file.length - 8 && (at + 8 <= end || !hasPicture())) {
            String type = Bytes.text(file, at, 4);
            int length = numbers.getInt(at + 4);
            Objects.checkFromIndexSize(at + 8, length, file.length);
            chunks.putIfAbsent(type, at + 8);
            if (!KNOWN.contains(type)) {
                parts.addUnknown(type, Parts.WEBP_CHUNK, Bytes.slice(file, at + 8, length));
            } else if (type.equals("ANMF")) {
                frames++;
                length = FRAME_HEADER_BYTES; // Its own chunks follow.
            }
            at += 8 + length + (length & 1);
        }
        if (frames > 1) {
            throw SourceFormat.WEBP.severalPictures(frames, "frames");
        }
        if (end > file.length + 1L && (!hasPicture() || promisesMore())) {
            throw SourceFormat.WEBP.truncated();
        }
        byte[] appended = Bytes.from(file, Math.min(at, file.length));
        parts.addAppended(appended);
    }

    private boolean hasPicture() {
        return chunks.containsKey("VP8 ") || chunks.containsKey("VP8L");
    }

    private boolean promisesMore() {
        int flags = Bytes.has(file, 12, "VP8X") ? file[FLAGS_AT] : 0;
        return (flags & ANIMATED) != 0
                || ((flags & HAS_EXIF) != 0 && !chunks.containsKey("EXIF"))
                || ((flags & HAS_XMP) != 0 && !chunks.containsKey("XMP "));
    }

    private byte @Nullable [] chunk(String type) {
        Integer at = chunks.get(type);
        return at == null ? null : Bytes.slice(file, at, numbers.getInt(at - 4));
    }

    private BufferedImage decode(long maxPixels) throws ElicException, IIOException {
        Integer frameAt = chunks.get("ANMF");
        if (frameAt != null) {
            // The canvas may be far larger than its frame, and a call waits only once.
            SourceFormat.WEBP.admit(1 + int24(FLAGS_AT + 4), 1 + int24(FLAGS_AT + 7), maxPixels);
        }
        byte[] lossy = chunk("VP8 ");
        byte[] lossless = chunk("VP8L");
        BufferedImage frame;
        if (lossy != null) {
            frame = decodeLossy(lossy, maxPixels);
        } else if (lossless != null) {
            frame = decodeLossless(lossless, maxPixels);
        } else {
            throw SourceFormat.WEBP.damaged("it holds no picture");
        }
        if (frameAt == null) {
            return frame;
        }
        Rectangle place =
                new Rectangle(2 * int24(frameAt), 2 * int24(frameAt + 3), frame.getWidth(), frame.getHeight());
        int width = Math.max(1 + int24(FLAGS_AT + 4), place.x + place.width);
        int height = Math.max(1 + int24(FLAGS_AT + 7), place.y + place.height);
        SourceFormat.WEBP.admit(width, height, maxPixels);
        return GifFile.onCanvas(frame, place, width, height);
    }

    private int int24(int at) {
        return numbers.getInt(at) & 0xffffff;
    }

    private BufferedImage decodeLossy(byte[] frame, long maxPixels) throws ElicException, IIOException {
        Dimension size = Vp8Decoder.size(frame);
        SourceFormat.WEBP.admit(size.width, size.height, maxPixels);
        byte[] alpha = chunk("ALPH");
        BufferedImage image = new BufferedImage(
                size.width, size.height, alpha == null ? BufferedImage.TYPE_3BYTE_BGR : BufferedImage.TYPE_4BYTE_ABGR);
        WritableRaster raster = image.getRaster();
        if (alpha != null) {
            byte[] lossless = WebpAlpha.asLosslessPicture(alpha, size.width, size.height);
            WebpAlpha.decode(
                    alpha,
                    lossless == null
                            ? null
                            : decodeLossless(lossless, maxPixels).getRaster(),
                    image.getAlphaRaster());
        }
        Vp8Decoder.decode(frame, raster.createWritableChild(0, 0, size.width, size.height, 0, 0, new int[] {0, 1, 2}));
        return image;
    }

    /** The decoder gets the one chunk. It would apply a profile and clip, and it refuses an untidy file. */
    private static BufferedImage decodeLossless(byte[] picture, long maxPixels) throws ElicException {
        // It reads a long ahead, and goes on making up pixels when its input ends.
        ByteBuffer plain = ByteBuffer.allocate(20 + picture.length + Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        plain.put(Bytes.of("RIFF")).putInt(12 + picture.length);
        plain.put(Bytes.of("WEBPVP8L")).putInt(picture.length).put(picture);
        return SourceFormat.WEBP.decode(plain.array(), 0, maxPixels, (reader, param) -> {
            reader.setInput(ArrayImageInput.failingAtItsEnd(plain.array()));
            return reader.read(0, param);
        });
    }
}
