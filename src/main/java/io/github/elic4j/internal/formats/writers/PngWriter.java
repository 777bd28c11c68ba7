package io.github.elic4j.internal.formats.writers;

import io.github.elic4j.Metadata;
import io.github.elic4j.internal.formats.PngColours;
import io.github.elic4j.internal.formats.PngFile;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.metadata.Parts;
import io.github.elic4j.internal.pixels.PixelReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes a PNG. The JDK's writer drops profiles, and is slow to start. */
public final class PngWriter {
    private static final int CHUNK_BYTES = 1 << 16;
    private static final int PAETH = 4;
    /** A third of the default level's time on a photograph, for 4% more bytes. */
    static final int LEVEL = 4;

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
    public static List<String> write(PixelReader pixels, Metadata metadata, OutputStream out) throws IOException {
        PngWriter png = new PngWriter(pixels, metadata, out);
        Parts parts = new Parts(metadata);
        out.write(Bytes.of(PngFile.SIGNATURE));
        png.header();
        if (metadata.iccProfile().isPresent()) {
            png.profile(metadata.iccProfile().get());
        }
        png.chunks.writeMetadata(metadata, parts);
        png.samples();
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

    private void samples() throws IOException {
        int[] linear = original == null ? null : original.fromCoded();
        byte[] above = new byte[bands * sampleBytes * pixels.width()];
        byte[] row = new byte[above.length];
        byte[] scratch = new byte[3 * pixels.width()];
        byte[] filtered = new byte[1 + row.length];
        OutputStream data = new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                chunks.write("IDAT", new byte[] {(byte) value});
            }

            @Override
            public void write(byte[] data, int at, int length) throws IOException {
                chunks.write("IDAT", Bytes.slice(data, at, length));
            }
        };
        Deflater deflater = new Deflater(LEVEL);
        try (OutputStream deflated = new DeflaterOutputStream(data, deflater, CHUNK_BYTES)) {
            for (int y = 0; y < pixels.height(); y++) {
                rows.read(y, scratch, row);
                if (linear != null) {
                    makeLinear(row, linear);
                }
                filter(above, row, filtered);
                deflated.write(filtered);
                byte[] free = above;
                above = row;
                row = free;
            }
        } finally {
            deflater.end();
        }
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
        int step = bands * sampleBytes;
        filtered[0] = PAETH;
        for (int i = 0; i < step; i++) {
            filtered[1 + i] = (byte) (row[i] - above[i]);
        }
        for (int i = step; i < row.length; i++) {
            int left = row[i - step] & 255;
            int up = above[i] & 255;
            int corner = above[i - step] & 255;
            int toLeft = Math.abs(up - corner);
            int toUp = Math.abs(left - corner);
            int toCorner = Math.abs(left + up - 2 * corner);
            // Without branches, which a photograph makes unpredictable.
            int other = up ^ ((up ^ corner) & (toCorner - toUp) >> 31);
            int nearest = left ^ ((left ^ other) & ((toUp - toLeft) | (toCorner - toLeft)) >> 31);
            filtered[1 + i] = (byte) (row[i] - nearest);
        }
    }
}
