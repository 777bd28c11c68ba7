package io.github.elic4j.internal.metadata.attachments;

import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A segment of a JPEG: its marker, where that stands, and where its data ends. */
public record JpegSegment(int marker, int start, int end) {
    public static final String SIGNATURE = "\377\330\377";
    public static final int SOI = 0xd8;
    public static final int EOI = 0xd9;
    public static final int SOS = 0xda;
    public static final int APP0 = 0xe0;
    public static final int APP1 = 0xe1;
    public static final int APP2 = 0xe2;
    public static final int APP13 = 0xed;
    public static final int APP14 = 0xee;
    public static final int APP15 = 0xef;
    public static final int COMMENT = 0xfe;

    /** How the data of some segments starts. */
    public static final String XMP = "http://ns.adobe.com/xap/1.0/\0";

    public static final String ICC = "ICC_PROFILE\0";
    public static final String MULTI_PICTURE = "MPF\0";
    public static final String ISO_GAIN_MAP = "urn:iso:std:iso:ts:21496";

    /**
     * The next one from {@code at} on, past coded data with its stuffed bytes and restart markers, and past padding. Null if the file ends
     * first, or inside it.
     */
    public static @Nullable JpegSegment next(byte[] file, int at) {
        int start = nextMarker(file, at);
        if (start == file.length) {
            return null;
        }
        int marker = file[start + 1] & 255;
        if (marker == SOI || marker == EOI) {
            return new JpegSegment(marker, start, start + 2);
        }
        int length = start + 4 > file.length ? file.length : Math.max(2, shortAt(file, start + 2));
        return length > file.length - start - 2 ? null : new JpegSegment(marker, start, start + 2 + length);
    }

    public static int shortAt(byte[] file, int at) {
        return (file[at] & 255) << 8 | (file[at + 1] & 255);
    }

    /** The file's length if there is none. */
    public static int nextMarker(byte[] file, int at) {
        for (; at < file.length - 1; at++) {
            if (file[at] == -1) {
                int marker = file[at + 1] & 255;
                if (marker >= 0xc0 && marker != 0xff && marker >> 3 != 0xd0 >> 3) {
                    return at;
                }
            }
        }
        return file.length;
    }

    /** Where the picture that starts at {@code at} ends, or -1 if it does not. */
    static int endOfPicture(byte[] file, int at) {
        boolean scanned = false;
        JpegSegment segment = next(file, at + 2);
        for (; segment != null && segment.marker != SOI && segment.marker != EOI; segment = next(file, segment.end)) {
            scanned |= segment.marker == SOS;
        }
        return segment != null && segment.marker == EOI && scanned ? segment.end : -1;
    }

    /** A picture's segments of metadata, wherever they stand. */
    public static Iterable<JpegSegment> metadataOf(byte[] picture) {
        return () -> Stream.iterate(next(picture, 2), Objects::nonNull, segment -> next(picture, segment.end))
                .filter(JpegSegment::isMetadata)
                .iterator();
    }

    public boolean isMetadata() {
        return marker >= APP0;
    }

    public int dataAt() {
        return start + 4;
    }

    public byte[] data(byte[] file) {
        return Arrays.copyOfRange(file, dataAt(), end);
    }
}
