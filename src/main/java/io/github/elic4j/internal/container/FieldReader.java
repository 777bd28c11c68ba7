package io.github.elic4j.internal.container;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32C;

/** Reads a file's fields and sums them. It never reads ahead, and allocates only for bytes that have arrived. */
final class FieldReader {
    private static final int MAX_VARINT_BYTES = 4;

    private final InputStream in;
    private final CRC32C checksum = new CRC32C();
    private long position;

    FieldReader(InputStream in) {
        this.in = in;
    }

    long position() {
        return position;
    }

    /** A big-endian number of {@code count} bytes. */
    int fixed(int count) throws IOException {
        int value = 0;
        for (int i = 0; i < count; i++) {
            int next = in.read();
            if (next < 0) {
                throw truncated();
            }
            position++;
            checksum.update(next);
            value = value << 8 | next;
        }
        return value;
    }

    int varint(String name, int min, int max) throws IOException {
        int value = 0;
        for (int i = 0; i < MAX_VARINT_BYTES; i++) {
            int next = fixed(1);
            value |= (next & 0x7f) << 7 * i;
            if (next < 0x80) {
                if (value < min || value > max) {
                    throw damaged(name + " is " + value);
                }
                return value;
            }
        }
        throw damaged(name + " is too long");
    }

    byte[] bytes(int count) throws IOException {
        byte[] bytes = in.readNBytes(count);
        position += bytes.length;
        if (bytes.length < count) {
            throw truncated();
        }
        checksum.update(bytes);
        return bytes;
    }

    /** Reads a checksum, and tests it against the bytes since the last one. */
    boolean checksumMatches() throws IOException {
        int expected = (int) checksum.getValue();
        int stored = fixed(4);
        checksum.reset();
        return stored == expected;
    }

    ElicException damaged(String what) {
        return new ElicException(Reason.DAMAGED, "the file is damaged: " + what + " (before byte " + position + ")");
    }

    private ElicException truncated() {
        return position == 0
                ? new ElicException(Reason.NOT_ELIC, "not an .elic file: it is empty")
                : new ElicException(Reason.TRUNCATED, "the file is truncated: it ends after " + position + " bytes");
    }
}
