package io.github.elic4j.internal.formats;

import io.github.elic4j.Metadata;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.pixels.PixelReader;
import io.github.elic4j.internal.pixels.Profiles;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes a PNG. The JDK's writer drops profiles, and is slow to start. */
public final class PngWriter {
    private static final int CHUNK_BYTES = 1 << 16;
    private static final int PAETH = 4;
    /** A third of the default level's time on a photograph, for 4% more bytes. */
    private static final int LEVEL = 4;

    private final DataOutputStream out;
    private final PixelReader pixels;
    private final int colours;
    private final int bands;
    private final @Nullable PngColours original;
    private final int sampleBytes;

    private PngWriter(PixelReader pixels, byte @Nullable [] profile, OutputStream out) {
        this.out = new DataOutputStream(out);
        this.pixels = pixels;
        colours = pixels.isGrey() && (profile == null || Profiles.isGrey(profile)) ? 1 : 3;
        bands = colours + (pixels.hasAlpha() ? 1 : 0);
        original = profile == null ? null : PngColours.behind(profile, colours == 1);
        sampleBytes = original == null ? 1 : original.bits() / 8;
    }

    public static void write(PixelReader pixels, Metadata metadata, OutputStream out) throws IOException {
        byte[] profile = metadata.iccProfile().orElse(null);
        PngWriter png = new PngWriter(pixels, profile, out);
        png.header();
        if (profile != null) {
            png.profile(profile);
        }
        if (metadata.exif().isPresent()) {
            png.chunk("eXIf", metadata.exif().get());
        }
        if (metadata.xmp().isPresent()) {
            png.chunk(
                    "iTXt",
                    Bytes.join(
                            Bytes.of(PngFile.XMP_KEYWORD + "\0\0\0\0\0"),
                            metadata.xmp().get()));
        }
        png.samples();
        png.chunk("IEND", new byte[0]);
    }

    private void header() throws IOException {
        out.write(Bytes.of(PngFile.SIGNATURE));
        ByteBuffer header = ByteBuffer.allocate(13).putInt(pixels.width()).putInt(pixels.height());
        header.put((byte) (8 * sampleBytes)).put((byte) ((colours == 3 ? 2 : 0) | (pixels.hasAlpha() ? 4 : 0)));
        chunk("IHDR", header.array());
    }

    private void profile(byte[] profile) throws IOException {
        if (original != null) {
            chunk("gAMA", original.gammaChunk());
            if (!original.hasSrgbPrimaries()) {
                chunk("cHRM", original.chromaticityChunk());
            }
            return;
        }
        ByteArrayOutputStream data = new ByteArrayOutputStream();
        data.writeBytes(Bytes.of("ICC profile\0\0"));
        try (OutputStream deflated = new DeflaterOutputStream(data)) {
            deflated.write(profile);
        }
        chunk("iCCP", data.toByteArray());
    }

    private void samples() throws IOException {
        ToneCurve toCoded = original == null ? null : original.toCoded();
        int[] linear = toCoded == null ? null : toCoded.inverse().table(8, 8 * sampleBytes);
        byte[] above = new byte[bands * sampleBytes * pixels.width()];
        byte[] row = new byte[above.length];
        byte[] scratch = new byte[3 * pixels.width()];
        byte[] filtered = new byte[1 + row.length];
        OutputStream chunks = new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                chunk("IDAT", new byte[] {(byte) value});
            }

            @Override
            public void write(byte[] data, int at, int length) throws IOException {
                chunk("IDAT", Bytes.slice(data, at, length));
            }
        };
        Deflater deflater = new Deflater(LEVEL);
        try (OutputStream deflated = new DeflaterOutputStream(chunks, deflater, CHUNK_BYTES)) {
            for (int y = 0; y < pixels.height(); y++) {
                read(y, scratch, row);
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

    private void read(int y, byte[] scratch, byte[] row) {
        int width = pixels.width();
        pixels.readRgb(0, y, width, bands == 3 ? row : scratch);
        for (int band = 0; bands != 3 && band < colours; band++) {
            for (int x = 0; x < width; x++) {
                row[x * bands + band] = scratch[3 * x + band];
            }
        }
        if (pixels.hasAlpha()) {
            pixels.readAlpha(0, y, width, scratch);
            for (int x = 0; x < width; x++) {
                row[x * bands + colours] = scratch[x];
            }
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

    private void chunk(String type, byte[] data) throws IOException {
        CRC32 crc = new CRC32();
        crc.update(Bytes.of(type));
        crc.update(data);
        out.writeInt(data.length);
        out.writeBytes(type);
        out.write(data);
        out.writeInt((int) crc.getValue());
    }
}
