package io.github.elic4j.internal.formats.jpeg;

import io.github.elic4j.internal.metadata.attachments.JpegSegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Merges the scans of a progressive JPEG into one, with the same coefficients. All scans are read side by side, a row of units at a time.
 * It takes only flawless files, so that libjpeg alone decides what the others show.
 */
final class Progression {
    /** Limits of the standard. */
    private static final int MOST_COMPONENTS = 4;

    private static final int MOST_UNIT_BLOCKS = 10;
    private static final int MOST_LACKING_BITS = 13;

    /** The result gets this many times the file's bytes. Its codes are not fitted to the picture, so a photo's takes about twice. */
    private static final int GROWTH = 4;

    /** And this many for each block, which a flat one needs. */
    private static final long BLOCK_BYTES = 2;

    /** What a JPEG's share of the memory budget has to spare while it is decoded. */
    private static final int ROOM_PER_PIXEL = 4;

    private static final int UNSEEN = -1;

    private Progression() {}

    /** @param header what the result is to start with */
    static byte @Nullable [] merged(byte[] file, Frame frame, List<Scan> scans, byte[] header) {
        if (frame.components() > MOST_COMPONENTS
                || frame.unitBlocks(frame.components()) > MOST_UNIT_BLOCKS
                || !isOrderly(frame, scans)) {
            return null;
        }
        List<ScanReader> readers = new ArrayList<>();
        for (Scan scan : scans) {
            readers.add(new ScanReader(frame, scan, new ScanBits(file, scan.start(), file.length)));
        }
        long likely = (long) GROWTH * file.length + BLOCK_BYTES * frame.rows() * frame.rowBlocks();
        SingleScan out =
                new SingleScan(frame, header, Math.clamp(Math.min(likely, ROOM_PER_PIXEL * frame.area()), 0, 1 << 30));
        Blocks blocks = new Blocks(frame.rowBlocks());
        for (int row = 0; row < frame.rows(); row++) {
            for (ScanReader reader : readers) {
                if (!reader.readRow(row, blocks)) {
                    return null;
                }
            }
            if (!out.writeRow(blocks)) {
                return null;
            }
        }
        for (ScanReader reader : readers) {
            int end = reader.bits().position();
            if (JpegSegment.nextMarker(file, end) != end) {
                return null;
            }
        }
        return out.finish();
    }

    /** Whether each coefficient gets each of its bits once, from the top. If some never come, libjpeg guesses at them. */
    private static boolean isOrderly(Frame frame, List<Scan> scans) {
        int[] lacking = new int[frame.components() * Blocks.SIZE];
        Arrays.fill(lacking, UNSEEN);
        for (Scan scan : scans) {
            if (!isLegal(scan)) {
                return false;
            }
            for (int component : scan.components()) {
                for (int i = component * Blocks.SIZE + scan.first(); i <= component * Blocks.SIZE + scan.last(); i++) {
                    if (lacking[i] != (scan.lackedBits() == 0 ? UNSEEN : scan.lackedBits())) {
                        return false;
                    }
                    lacking[i] = scan.lacksBits();
                }
            }
        }
        return Arrays.equals(lacking, new int[lacking.length]);
    }

    private static boolean isLegal(Scan scan) {
        boolean band = scan.first() == 0
                ? scan.last() == 0 && !scan.members().isEmpty()
                : scan.first() <= scan.last()
                        && scan.last() < Blocks.SIZE
                        && scan.members().size() == 1;
        return band
                && scan.lacksBits() <= MOST_LACKING_BITS
                && (scan.lackedBits() == 0 || scan.lackedBits() == scan.lacksBits() + 1);
    }
}
