package io.github.elic4j.internal.formats;

import javax.imageio.stream.ImageInputStreamImpl;

/**
 * ImageIO's view of an array, with no cache. It does not tell its length: TwelveMonkeys would refuse a flat picture for
 * compressing too well, and the pixel limit already does that job.
 */
final class ArrayImageInput extends ImageInputStreamImpl {
    private final byte[] bytes;

    ArrayImageInput(byte[] bytes) {
        this.bytes = bytes;
    }

    @Override
    public int read() {
        bitOffset = 0;
        return streamPos < bytes.length ? bytes[(int) streamPos++] & 255 : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) {
        bitOffset = 0;
        if (streamPos >= bytes.length) {
            return length == 0 ? 0 : -1;
        }
        int count = (int) Math.min(length, bytes.length - streamPos);
        System.arraycopy(bytes, (int) streamPos, into, offset, count);
        streamPos += count;
        return count;
    }
}
