package io.github.elic4j.internal.formats.writers;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.Metadata;
import io.github.elic4j.internal.formats.decoders.TiffTags;
import io.github.elic4j.internal.metadata.Ifd;
import io.github.elic4j.internal.metadata.Parts;
import io.github.elic4j.internal.metadata.Tags;
import io.github.elic4j.internal.metadata.TiffMetadata;
import io.github.elic4j.internal.pixels.PixelReader;
import io.github.elic4j.internal.runtime.Claim;
import io.github.elic4j.internal.runtime.Need;
import io.github.elic4j.internal.runtime.Workers;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Writes a TIFF of one page, in deflated strips. The JDK's writer would move a maker's note, and so break it. */
public final class TiffWriter {
    private static final long MAX_BYTES = Integer.MAX_VALUE;

    private static final int DEFLATE = 8;
    private static final int PREDICTOR = 317;
    private static final int FROM_THE_LEFT = 2;
    private static final int STRAIGHT_ALPHA = 2;

    private TiffWriter() {}

    /** Returns the names of the parts that TIFF cannot hold. */
    public static List<String> write(PixelReader pixels, Metadata metadata, Workers workers, OutputStream out)
            throws IOException {
        SampleRows rows = SampleRows.of(pixels, metadata);
        long rowBytes = (long) rows.bands() * pixels.width();
        DeflatedStrips layout = new DeflatedStrips(pixels.height(), rowBytes, false);
        // The header points past the strips, so they are held until all their sizes are known.
        List<byte[]> strips = Claim.during(() -> {
            Claim.await(new Need("writing a TIFF", 0, rowBytes * pixels.height()), pixels.width(), pixels.height());
            List<byte[]> all = new ArrayList<>();
            layout.run(
                    (top, bottom) -> differences(rows, top, bottom), workers, (plain, deflated) -> all.add(deflated));
            return all;
        });

        byte[] exif = metadata.exif().orElse(null);
        Ifd described = TiffMetadata.parsed(exif);
        byte[] start = exif == null || described == null ? new byte[8] : exif;
        Parts parts = new Parts(metadata);
        Tags tags = TiffMetadata.tags(described, metadata, parts);
        long[] sizes = strips.stream().mapToLong(strip -> strip.length).toArray();
        long[] offsets = new long[sizes.length];
        long end = start.length;
        for (int i = 0; i < sizes.length; end += sizes[i++]) {
            offsets[i] = end;
        }
        if (end > MAX_BYTES) {
            throw new ElicException(Reason.UNSUPPORTED, "a TIFF is written up to 2 GB; decode to PNG");
        }
        describe(rows, layout.rows(), tags);
        tags.putNumbers(TiffTags.STRIP_OFFSETS, Ifd.LONG, offsets);
        tags.putNumbers(TiffTags.STRIP_BYTES, Ifd.LONG, sizes);

        int padding = (int) end & 1;
        byte[] header = tags.header(end + padding);
        out.write(header);
        out.write(start, header.length, start.length - header.length);
        for (byte[] strip : strips) {
            out.write(strip);
        }
        out.write(new byte[padding]);
        out.write(tags.directory(end + padding));
        return Stream.concat(
                        Stream.of(Parts.EXIF).filter(name -> exif != null && described == null), parts.names().stream())
                .toList();
    }

    private static void describe(SampleRows rows, int stripRows, Tags tags) {
        tags.putNumbers(TiffTags.WIDTH, Ifd.LONG, rows.pixels().width());
        tags.putNumbers(TiffTags.HEIGHT, Ifd.LONG, rows.pixels().height());
        tags.putNumbers(
                TiffTags.BITS,
                Ifd.SHORT,
                LongStream.generate(() -> Byte.SIZE).limit(rows.bands()).toArray());
        tags.putNumbers(TiffTags.COMPRESSION, Ifd.SHORT, DEFLATE);
        tags.putNumbers(TiffTags.PHOTOMETRIC, Ifd.SHORT, rows.colours() == 1 ? 1 : 2);
        tags.putNumbers(TiffTags.SAMPLES, Ifd.SHORT, rows.bands());
        tags.putNumbers(TiffTags.ROWS_PER_STRIP, Ifd.LONG, stripRows);
        tags.putNumbers(TiffTags.PLANAR, Ifd.SHORT, 1);
        tags.putNumbers(PREDICTOR, Ifd.SHORT, FROM_THE_LEFT);
        if (rows.pixels().hasAlpha()) {
            tags.putNumbers(TiffTags.EXTRA_SAMPLES, Ifd.SHORT, STRAIGHT_ALPHA);
        }
    }

    /** Each sample less the one to its left. */
    private static byte[] differences(SampleRows rows, int top, int bottom) {
        int bands = rows.bands();
        byte[] scratch = new byte[3 * rows.pixels().width()];
        byte[] row = new byte[bands * rows.pixels().width()];
        ByteBuffer strip = ByteBuffer.allocate((bottom - top) * row.length);
        for (int y = top; y < bottom; y++) {
            rows.read(y, scratch, row);
            for (int i = row.length - 1; i >= bands; i--) {
                row[i] -= row[i - bands];
            }
            strip.put(row);
        }
        return strip.array();
    }
}
