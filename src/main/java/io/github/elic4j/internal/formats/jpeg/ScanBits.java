package io.github.elic4j.internal.formats.jpeg;

/** Reads a scan's bits, without the zero that is stuffed after each byte of 255. After a fault it gives nonsense, so ask {@link #isSound}. */
final class ScanBits {
    private static final int FIRST_RESTART = 0xd0;

    private final byte[] file;
    private final int limit;
    private int at;

    /** Its lowest {@code held} bits are unread. The last {@code madeUp} of those lie past the data, which is fine until they are taken. */
    private long window;

    private int held;
    private int madeUp;
    private int restarts;
    private boolean broken;

    ScanBits(byte[] file, int start, int limit) {
        this.file = file;
        this.at = start;
        this.limit = limit;
    }

    /** From 0 to 16 bits. */
    int take(int count) {
        int bits = peek(count);
        held -= count;
        return bits;
    }

    int symbol(HuffmanCode code) {
        int found = code.find(peek(HuffmanCode.LONGEST));
        broken |= found == 0;
        held -= found >> 8;
        return found & 255;
    }

    /** A number whose magnitude has this many bits. A first bit of 0 means that it is negative. */
    int signed(int size) {
        int bits = take(size);
        return bits + ((2 * bits - (1 << size)) >> 31 & 1 - (1 << size));
    }

    private int peek(int count) {
        if (held < count) {
            fill();
        }
        return (int) (window >>> held - count) & (1 << count) - 1;
    }

    private void fill() {
        for (; held < Long.SIZE - Byte.SIZE; held += Byte.SIZE) {
            window <<= Byte.SIZE;
            if (at < limit && (file[at] != -1 || (at + 1 < limit && file[at + 1] == 0))) {
                window |= file[at] & 255;
                at += file[at] == -1 ? 2 : 1;
            } else {
                madeUp += Byte.SIZE;
            }
        }
    }

    void fail() {
        broken = true;
    }

    boolean isSound() {
        return !broken && held >= madeUp;
    }

    /** Just past the last byte that was read from. Only while it is sound. */
    int position() {
        int position = at;
        for (int unread = (held - madeUp) / Byte.SIZE; unread > 0; unread--) {
            position -= file[position - 1] == 0 && file[position - 2] == -1 ? 2 : 1;
        }
        return position;
    }

    /** Whether the rest of that byte is all ones, as encoders leave it. */
    boolean isPadded() {
        int rest = held % Byte.SIZE;
        return peek(rest) == (1 << rest) - 1;
    }

    /** Passes the restart marker that must come next. They count from 0 to 7 and round again. */
    void restart() {
        broken = !isSound();
        at = position();
        broken |= at + 2 > limit || file[at] != -1 || file[at + 1] != (byte) (FIRST_RESTART + restarts++ % 8);
        at += broken ? 0 : 2;
        held = 0;
        madeUp = 0;
    }
}
