package io.github.elic4j.internal.formats;

import io.github.elic4j.ElicException;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.metadata.Exif;
import java.awt.Rectangle;
import java.awt.image.BufferedImage;
import java.awt.image.WritableRaster;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads a WebP of one frame. */
final class WebpFile {
    private static final int FLAGS_AT = 20;
    private static final int HAS_PROFILE = 0x20;
    private static final int FRAME_HEADER_BYTES = 16;

    private final byte[] file;
    private final ByteBuffer numbers;
    /** Where the data of the first chunk of each type starts. */
    private final Map<String, Integer> chunks = new HashMap<>();

    private int frames;

    private WebpFile(byte[] file) {
        this.file = file;
        numbers = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
    }

    static StoredPicture read(byte[] file, long maxPixels) throws ElicException {
        WebpFile webp = new WebpFile(file);
        webp.walk();
        byte[] exif = webp.chunk("EXIF");
        return new StoredPicture(
                webp.decode(maxPixels),
                webp.chunk("ICCP"),
                exif == null ? null : Exif.withoutPrefix(exif),
                webp.chunk("XMP "));
    }

    private void walk() throws ElicException {
        Objects.checkFromIndexSize(8, numbers.getInt(4), file.length);
        int end = 8 + numbers.getInt(4);
        for (int at = 12; at + 8 <= end; ) {
            String type = Bytes.text(file, at, 4);
            int length = numbers.getInt(at + 4);
            Objects.checkFromIndexSize(at + 8, length, end);
            chunks.putIfAbsent(type, at + 8);
            if (type.equals("ANMF")) {
                frames++;
                length = FRAME_HEADER_BYTES; // Its own chunks follow.
            }
            at += 8 + length + (length & 1);
        }
        if (frames > 1) {
            throw SourceFormat.WEBP.severalPictures(frames, "frames");
        }
    }

    private byte @Nullable [] chunk(String type) {
        Integer at = chunks.get(type);
        return at == null ? null : Bytes.slice(file, at, numbers.getInt(at - 4));
    }

    private BufferedImage decode(long maxPixels) throws ElicException {
        boolean extended = Bytes.has(file, 12, "VP8X");
        Integer frameAt = chunks.get("ANMF");
        if (frameAt != null) {
            // The canvas may be far larger than its frame, and a call waits only once.
            SourceFormat.WEBP.admit(1 + int24(FLAGS_AT + 4), 1 + int24(FLAGS_AT + 7), maxPixels);
        }
        Integer lossy = chunks.get("VP8 ");
        if (lossy != null) {
            SourceFormat.WEBP.admit(
                    numbers.getChar(lossy + 6) & 0x3fff, numbers.getChar(lossy + 8) & 0x3fff, maxPixels);
        } else if (!chunks.containsKey("VP8L")) {
            throw SourceFormat.WEBP.damaged("it holds no picture");
        }
        byte[] unprofiled = file.clone();
        if (extended) {
            unprofiled[FLAGS_AT] &= ~HAS_PROFILE; // or the decoder converts to sRGB and clips
        }
        BufferedImage frame = SourceFormat.WEBP.decode(unprofiled, 0, maxPixels);
        if (lossy != null) {
            ChromaInterpolation.apply(frame.getRaster());
        }
        byte[] alpha = chunk("ALPH");
        WritableRaster alphaRaster = frame.getAlphaRaster();
        if (alpha != null && alphaRaster != null && (alpha[0] & 3) == 0) {
            storeUncompressed(alpha, alphaRaster);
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

    /** libwebp leaves alpha uncompressed when that is smaller, and TwelveMonkeys then makes the picture opaque. */
    private static void storeUncompressed(byte[] chunk, WritableRaster alpha) {
        int filter = chunk[0] >> 2 & 3;
        int width = alpha.getWidth();
        int[] above = new int[width];
        for (int y = 0; y < alpha.getHeight(); y++) {
            int[] row = new int[width];
            for (int x = 0; x < width; x++) {
                int predicted;
                if (filter == 0) {
                    predicted = 0;
                } else if (x == 0 || (filter == 2 && y > 0)) {
                    predicted = above[x];
                } else if (y == 0 || filter == 1) {
                    predicted = row[x - 1];
                } else {
                    predicted = Math.max(0, Math.min(255, row[x - 1] + above[x] - above[x - 1]));
                }
                row[x] = (chunk[1 + y * width + x] + predicted) & 255;
            }
            alpha.setSamples(0, y, width, 1, 0, row);
            above = row;
        }
    }
}
