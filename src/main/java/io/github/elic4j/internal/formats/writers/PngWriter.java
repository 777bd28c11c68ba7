package io.github.elic4j.internal.formats.writers;

import io.github.elic4j.Metadata;
import io.github.elic4j.internal.formats.PngColours;
import io.github.elic4j.internal.formats.PngFile;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.metadata.Parts;
import io.github.elic4j.internal.pixels.PixelReader;
import io.github.elic4j.internal.runtime.Workers;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.zip.Adler32;
import org.jspecify.annotations.Nullable;

/** Writes a PNG. The JDK's writer drops profiles, and is slow to start. */
public final class PngWriter {
    private static final byte[] ZLIB_HEADER = {0x78, 0x5e};
    private static final int PAETH = 4;
    private final PngChunks chunks;
    private final SampleRows rows;
    private final PixelReader pixels;
    private final int colours;
    private final int bands;
    private final @Nullable PngColours original;
    private final int sampleBytes;

    private PngWriter(PixelReader pixels, Metadata metadata, OutputStream out) {
        chunks = new PngChunks(out);
        this.pixels = pixels;
        rows = SampleRows.of(pixels, metadata);
        colours = rows.colours();
        bands = rows.bands();
        original = metadata.iccProfile()
                .map(profile -> PngColours.behind(profile, colours == 1))
                .orElse(null);
        sampleBytes = original == null ? 1 : original.bits() / 8;
    }

    /** Returns the names of the parts that PNG cannot hold. */
    public static List<String> write(PixelReader pixels, Metadata metadata, Workers workers, OutputStream out)
            throws IOException {
        PngWriter png = new PngWriter(pixels, metadata, out);
        Parts parts = new Parts(metadata);
        out.write(Bytes.of(PngFile.SIGNATURE));
        png.header();
        if (metadata.iccProfile().isPresent()) {
            png.profile(metadata.iccProfile().get());
        }
        png.chunks.writeMetadata(metadata, parts);
        png.samples(workers);
        png.chunks.write("IEND", new byte[0]);
        out.write(Objects.requireNonNullElse(parts.take(Parts.APPENDED), new byte[0]));
        return parts.names();
    }

    private void header() throws IOException {
        ByteBuffer header = ByteBuffer.allocate(13).putInt(pixels.width()).putInt(pixels.height());
        header.put((byte) (8 * sampleBytes)).put((byte) ((colours == 3 ? 2 : 0) | (pixels.hasAlpha() ? 4 : 0)));
        chunks.write("IHDR", header.array());
    }

    private void profile(byte[] profile) throws IOException {
        if (original != null) {
            chunks.write("gAMA", original.gammaChunk());
            if (!original.hasSrgbPrimaries()) {
                chunks.write("cHRM", original.chromaticityChunk());
            }
            return;
        }
        chunks.writeDeflated("iCCP", "ICC profile", profile);
    }

    private void samples(Workers workers) throws IOException {
        int[] linear = original == null ? null : original.fromCoded();
        Adler32 checksum = new Adler32();
        chunks.write("IDAT", ZLIB_HEADER);
        new DeflatedStrips(pixels.height(), 1 + rowBytes(), true)
                .run((top, bottom) -> filtered(top, bottom, linear), workers, (plain, deflated) -> {
                    checksum.update(plain);
                    chunks.write("IDAT", deflated);
                });
        chunks.write(
                "IDAT", ByteBuffer.allocate(4).putInt((int) checksum.getValue()).array());
    }

    private int rowBytes() {
        return bands * sampleBytes * pixels.width();
    }

    private byte[] filtered(int top, int bottom, int @Nullable [] linear) {
        byte[] above = new byte[rowBytes()];
        byte[] row = new byte[above.length];
        byte[] scratch = new byte[3 * pixels.width()];
        byte[] line = new byte[1 + row.length];
        ByteBuffer strip = ByteBuffer.allocate((bottom - top) * line.length);
        for (int y = Math.max(0, top - 1); y < bottom; y++) {
            rows.read(y, scratch, row);
            if (linear != null) {
                makeLinear(row, linear);
            }
            if (y >= top) {
                filter(above, row, line);
                strip.put(line);
            }
            byte[] free = above;
            above = row;
            row = free;
        }
        return strip.array();
    }

    /** From the end, as the samples may grow to two bytes. */
    private void makeLinear(byte[] row, int[] linear) {
        for (int i = bands * pixels.width() - 1; i >= 0; i--) {
            int value = i % bands < colours ? linear[row[i] & 255] : (row[i] & 255) * 0x101;
            row[i * sampleBytes] = (byte) (value >> 8);
            row[(i + 1) * sampleBytes - 1] = (byte) value;
        }
    }

    private void filter(byte[] above, byte[] row, byte[] filtered) {
        filtered[0] = PAETH;
        for (int first = 0; first < bands * sampleBytes; first++) {
            filterBand(above, row, first, bands * sampleBytes, filtered);
        }
    }

    /** A loop over all bytes is no quicker, and takes the compiler many times as long. */
    private static void filterBand(byte[] above, byte[] row, int first, int step, byte[] filtered) {
        int left = 0;
        int corner = 0;
        for (int i = first; i < row.length; i += step) {
            int up = above[i] & 255;
            int toLeft = Math.abs(up - corner);
            int toUp = Math.abs(left - corner);
            int toCorner = Math.abs(left + up - 2 * corner);
            // Without branches, which a photograph makes unpredictable.
            int other = up ^ ((up ^ corner) & (toCorner - toUp) >> 31);
            int nearest = left ^ ((left ^ other) & ((toUp - toLeft) | (toCorner - toLeft)) >> 31);
            filtered[1 + i] = (byte) (row[i] - nearest);
            left = row[i] & 255;
            corner = up;
        }
    }
}
