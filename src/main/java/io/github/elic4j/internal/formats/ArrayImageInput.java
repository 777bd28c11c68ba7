package io.github.elic4j.internal.formats;

import java.io.EOFException;
import java.io.UncheckedIOException;
import javax.imageio.stream.ImageInputStreamImpl;

/**
 * ImageIO's view of an array, with no cache. It does not tell its length: TwelveMonkeys would refuse a flat picture for
 * compressing too well, and the pixel limit already does that job.
 */
final class ArrayImageInput extends ImageInputStreamImpl {
    private final byte[] bytes;
    private final boolean failsAtEnd;

    ArrayImageInput(byte[] bytes) {
        this(bytes, false);
    }

    private ArrayImageInput(byte[] bytes, boolean failsAtEnd) {
        this.bytes = bytes;
        this.failsAtEnd = failsAtEnd;
    }

    /** For a decoder that catches {@code EOFException} and carries on. */
    static ArrayImageInput failingAtItsEnd(byte[] bytes) {
        return new ArrayImageInput(bytes, true);
    }

    private int end() {
        if (failsAtEnd) {
            throw new UncheckedIOException(new EOFException());
        }
        return -1;
    }

    @Override
    public int read() {
        bitOffset = 0;
        return streamPos < bytes.length ? bytes[(int) streamPos++] & 255 : end();
    }

    @Override
    public int read(byte[] into, int offset, int length) {
        bitOffset = 0;
        if (streamPos >= bytes.length) {
            return length == 0 ? 0 : end();
        }
        int count = (int) Math.min(length, bytes.length - streamPos);
        System.arraycopy(bytes, (int) streamPos, into, offset, count);
        streamPos += count;
        return count;
    }
}
