package io.github.elic4j.internal.metadata.attachments;

import io.github.elic4j.ElicException;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.metadata.Parts;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What follows a JPEG's end: more pictures, a video, and makers' own blocks. It is cut into parts that join to the same bytes again. */
public final class Trailer {
    /** Each try at a picture or a video may walk far, so their number is bounded. Any more stay in a plain part. */
    public static final int MAX_PICTURES = 64;

    private static final int MAX_SAMSUNG_BLOCKS = 64;

    private static final int SAMSUNG_ENTRY_BYTES = 12;

    /** One of the blocks that Samsung's directory lists. Its header, with the name, starts at {@code start}. */
    public record SamsungBlock(String name, int start, int dataAt, int end) {}

    private Trailer() {}

    public static void split(byte[] trailer, Parts parts) throws ElicException {
        int plain = 0;
        int tries = 0;
        for (int at = 0; at < trailer.length - 8 && tries < MAX_PICTURES; at++) {
            boolean picture = trailer[at] == -1 && Bytes.has(trailer, at, JpegSegment.SIGNATURE);
            if (picture || isVideo(trailer, at)) {
                tries++;
                int end = picture ? JpegSegment.endOfPicture(trailer, at) : Box.endOfAll(trailer, at);
                if (end > at) {
                    byte[] content = Bytes.slice(trailer, at, end - at);
                    parts.add(Parts.TRAILER, Bytes.slice(trailer, plain, at - plain));
                    parts.add(picture ? nameOf(content) : Parts.VIDEO, content);
                    plain = end;
                    at = end - 1;
                }
            }
        }
        parts.add(Parts.TRAILER, Bytes.from(trailer, plain));
    }

    private static boolean isVideo(byte[] bytes, int at) {
        return bytes[at] == 0
                && bytes[at + 4] == 'f'
                && Bytes.has(bytes, at, "\0\0\0")
                && Bytes.has(bytes, at + 4, "ftyp");
    }

    /** Where a video or Samsung's blocks start in a file, from {@code from} on; the file's length if it has neither. */
    public static int knownStart(byte[] file, int from) {
        int start = Math.max(from, samsungStart(file));
        for (int at = from; at < Math.min(start, file.length - 8); at++) {
            if (isVideo(file, at)) {
                return at;
            }
        }
        return start;
    }

    private static String nameOf(byte[] picture) {
        StringBuilder notes = new StringBuilder();
        for (JpegSegment segment : JpegSegment.metadataOf(picture)) {
            notes.append(Bytes.text(segment.data(picture)).toLowerCase(Locale.ROOT));
        }
        if (Stream.of("hdr-gain-map", "hdrgainmap", "ts:21496").anyMatch(sign -> notes.indexOf(sign) >= 0)) {
            return Parts.GAIN_MAP;
        }
        return notes.indexOf("depth") >= 0 ? Parts.DEPTH_MAP : Parts.PICTURE;
    }

    /** Where Samsung's directory starts, which is the last thing in a file; -1 if there is none. */
    public static int samsungDirectory(byte[] bytes) {
        if (bytes.length < 8 || !Bytes.has(bytes, bytes.length - 4, "SEFT")) {
            return -1;
        }
        int at = bytes.length
                - 8
                - ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(bytes.length - 8);
        return at <= bytes.length - 20 && Bytes.has(bytes, at, "SEFH") ? at : -1;
    }

    /** Where the first of Samsung's blocks starts; the length if there is none. */
    public static int samsungStart(byte[] bytes) {
        return samsungBlocks(bytes).stream().mapToInt(SamsungBlock::start).min().orElse(bytes.length);
    }

    /** The sound ones. */
    public static List<SamsungBlock> samsungBlocks(byte[] bytes) {
        List<SamsungBlock> blocks = new ArrayList<>();
        ByteBuffer numbers = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        int directory = samsungDirectory(bytes);
        for (int at = directory + SAMSUNG_ENTRY_BYTES;
                directory >= 0 && at + SAMSUNG_ENTRY_BYTES <= bytes.length - 8 && blocks.size() < MAX_SAMSUNG_BLOCKS;
                at += SAMSUNG_ENTRY_BYTES) {
            int back = numbers.getInt(at + 4);
            int size = numbers.getInt(at + 8);
            int start = directory - back;
            int nameBytes = size >= 8 && size <= back && back <= directory ? numbers.getInt(start + 4) : -1;
            if (nameBytes >= 0 && nameBytes <= Math.min(size - 8, 255)) {
                blocks.add(new SamsungBlock(
                        Bytes.text(bytes, start + 8, nameBytes), start, start + 8 + nameBytes, start + size));
            }
        }
        return blocks;
    }
}
