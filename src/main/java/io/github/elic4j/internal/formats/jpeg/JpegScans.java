package io.github.elic4j.internal.formats.jpeg;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.metadata.attachments.JpegSegment;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import javax.imageio.plugins.jpeg.JPEGHuffmanTable;
import org.jspecify.annotations.Nullable;

/** Follows a JPEG's frame, tables and scans as they come. */
public final class JpegScans {
    /** A scan of a few bytes can cost as much time as the whole picture. Encoders write about ten. */
    private static final int MOST_SCANS = 100;

    static final int DHT = 0xc4;

    private static final int SEQUENTIAL = 0xc1;
    private static final int DAC = 0xcc;
    private static final int DQT = 0xdb;
    private static final int DRI = 0xdd;
    private static final int AC = 4;

    private final byte[] file;
    private final List<Scan> scans = new ArrayList<>();
    private final ByteArrayOutputStream quantisers = new ByteArrayOutputStream();

    /** Four for DC and four for AC. A webcam's frames have none of their own, and mean the standard ones. */
    private final HuffmanCode[] codes = new HuffmanCode[2 * AC];

    private final boolean[] ownCodes = new boolean[codes.length];
    private @Nullable Frame frame;
    private int restartInterval;

    /** Whether a segment is malformed, or one header cannot say it all, as when a quantiser changes between scans. */
    private boolean unusual;

    /** For each component, a bit for each coefficient that has had its last scan. */
    private long[] finished = new long[0];

    public JpegScans(byte[] file) {
        this.file = file;
        Arrays.fill(codes, 0, AC, new HuffmanCode(JPEGHuffmanTable.StdDCChrominance));
        Arrays.fill(codes, AC, 2 * AC, new HuffmanCode(JPEGHuffmanTable.StdACChrominance));
        codes[0] = new HuffmanCode(JPEGHuffmanTable.StdDCLuminance);
        codes[AC] = new HuffmanCode(JPEGHuffmanTable.StdACLuminance);
    }

    public static boolean isFrame(JpegSegment segment) {
        return segment.marker() >> 4 == 0xc && segment.marker() != DHT && segment.marker() != DAC;
    }

    /** Applies the limit on scans to a JPEG inside another file, if one starts there. Returns how many bytes it has looked at. */
    public static int checkCount(byte[] file, int start) throws ElicException {
        if (!Bytes.has(file, start, "\377\330")) {
            return 0;
        }
        int scans = 0;
        int at = start + 2;
        while (true) {
            JpegSegment segment = JpegSegment.next(file, at);
            if (segment == null) {
                return file.length - start;
            } else if (scans > 0 && (segment.marker() == JpegSegment.SOI || segment.marker() == JpegSegment.EOI)) {
                // Before any scan, such a marker only ends a stream of tables, and the JDK reads on.
                return segment.start() - start;
            }
            scans += segment.marker() == JpegSegment.SOS ? 1 : 0;
            checkCount(scans);
            at = segment.end();
        }
    }

    private static void checkCount(int scans) throws ElicException {
        if (scans > MOST_SCANS) {
            throw new ElicException(Reason.TOO_LARGE, "the JPEG has more than the limit of " + MOST_SCANS + " scans");
        }
    }

    public void add(JpegSegment segment) throws ElicException {
        if (isFrame(segment)) {
            unusual |= frame != null;
            frame = new Frame(file, segment);
            finished = new long[frame.components()];
        } else if (segment.marker() == DHT) {
            addCodes(segment);
        } else if (segment.marker() == DRI) {
            unusual |= segment.dataAt() + 2 != segment.end();
            restartInterval = JpegSegment.shortAt(file, segment.dataAt());
        } else if (segment.marker() == DQT && scans.isEmpty()) {
            quantisers.write(file, segment.start(), segment.end() - segment.start());
        } else if (segment.marker() == JpegSegment.SOS && frame != null && finished.length > 0) {
            checkCount(scans.size() + 1);
            addScan(frame, segment);
        } else {
            unusual = true;
        }
    }

    private void addCodes(JpegSegment segment) {
        int table = segment.dataAt();
        while (table + 1 + HuffmanCode.LONGEST <= segment.end()) {
            short[] counts = shorts(table + 1, HuffmanCode.LONGEST);
            int symbolsAt = table + 1 + counts.length;
            int symbols = 0;
            int unusedCodes = 1;
            for (short count : counts) {
                symbols += count;
                unusedCodes = 2 * unusedCodes - count;
            }
            unusual |= unusedCodes <= 0;
            int name = byteAt(table);
            if ((name & ~0x13) == 0 && symbols > 0 && symbols <= 256 && symbolsAt + symbols <= segment.end()) {
                int slot = (name >> 4) * AC + (name & 3);
                ownCodes[slot] = true;
                codes[slot] = new HuffmanCode(new JPEGHuffmanTable(counts, shorts(symbolsAt, symbols)));
            } else {
                unusual = true;
            }
            table = symbolsAt + symbols;
        }
        unusual |= table != segment.end();
    }

    private void addScan(Frame frame, JpegSegment segment) {
        int at = segment.dataAt();
        int count = byteAt(at);
        int range = at + 1 + 2 * count;
        int bits = byteAt(range + 2);
        unusual |= range + 3 != segment.end();
        List<Scan.Member> members = new ArrayList<>();
        for (int i = 0; i < Math.min(4, count); i++) {
            int choice = byteAt(at + 2 + 2 * i);
            int dc = choice >> 4 & 3;
            int ac = AC + (choice & 3);
            // A progressive scan needs one table, or none if it only adds a bit to the means.
            boolean hasCode = byteAt(range) > 0 ? ownCodes[ac] : ownCodes[dc] || bits >> 4 > 0;
            unusual |= !hasCode || (choice & ~0x33) != 0;
            members.add(new Scan.Member(component(frame, byteAt(at + 1 + 2 * i), i, count), codes[dc], codes[ac]));
        }
        Scan scan = new Scan(
                segment.end(), members, byteAt(range), byteAt(range + 1), bits >> 4, bits & 15, restartInterval);
        scans.add(scan);
        for (int component : scan.components()) {
            finished[component] |= !frame.isProgressive() ? -1 : scan.lacksBits() == 0 ? scan.band() : 0;
        }
    }

    /** The place in the frame of one of a scan's components. Some files give them all the same name, or the wrong ones. */
    private int component(Frame frame, int name, int inScan, int count) {
        for (int i = 0; i < frame.components(); i++) {
            if (frame.name(i) == name && (i >= inScan || count < frame.components())) {
                return i;
            }
        }
        unusual = true;
        return Math.min(inScan, frame.components() - 1);
    }

    public boolean isProgressive() {
        return frame != null && frame.isProgressive();
    }

    /** Whether the picture needs no scan after the present one. */
    public boolean isComplete() {
        for (long coefficients : finished) {
            if (coefficients != -1) {
                return false;
            }
        }
        return finished.length > 0;
    }

    /**
     * Where the present scan, which is not progressive, ends. A decoder would take other data for its missing blocks without a word. Here a
     * block must end at its last coefficient, and the last byte must be padded with ones, which other data seldom manages.
     *
     * @return -1 if the scan is not whole by {@code end}
     */
    public int endOfScan(int end) {
        Frame whole = Objects.requireNonNull(frame);
        Scan scan = scans.getLast();
        ScanBits bits = new ScanBits(file, scan.start(), end);
        ScanReader reader = new ScanReader(whole, scan, bits);
        Blocks none = new Blocks(0);
        for (int row = 0; row < whole.rows(); row++) {
            if (scan.members().isEmpty() || !reader.readRow(row, none)) {
                return -1;
            }
        }
        return bits.isPadded() || bits.position() == end ? bits.position() : -1;
    }

    /**
     * A progressive picture as a JPEG of one scan, which decodes to the same pixels. Null for any other, and for one with a flaw. Call it
     * only for a picture that has its end marker, once its size is known to be allowed.
     *
     * @param start the start marker, and any segments that are to follow it
     */
    public byte @Nullable [] inOneScan(byte[] start) {
        if (frame == null || !frame.isProgressive() || unusual) {
            return null;
        }
        JpegSegment segment = frame.segment();
        byte[] sequential = Arrays.copyOfRange(file, segment.start(), segment.end());
        sequential[1] = (byte) SEQUENTIAL;
        return Progression.merged(file, frame, scans, Bytes.join(List.of(start, quantisers.toByteArray(), sequential)));
    }

    private short[] shorts(int from, int count) {
        short[] values = new short[count];
        for (int i = 0; i < count; i++) {
            values[i] = (short) byteAt(from + i);
        }
        return values;
    }

    private int byteAt(int place) {
        return file[place] & 255;
    }
}
