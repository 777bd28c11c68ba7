package io.github.elic4j.internal.metadata;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.Objects;

/** Signatures and slices. A read past the end throws {@code IndexOutOfBoundsException}, which means a truncated file. */
public final class Bytes {
    private Bytes() {}

    public static byte[] of(String latin1) {
        return latin1.getBytes(StandardCharsets.ISO_8859_1);
    }

    public static String text(byte[] bytes, int at, int length) {
        return new String(bytes, at, length, StandardCharsets.ISO_8859_1);
    }

    public static String text(byte[] bytes) {
        return text(bytes, 0, bytes.length);
    }

    public static boolean has(byte[] bytes, int at, String signature) {
        return at >= 0
                && at <= bytes.length - signature.length()
                && text(bytes, at, signature.length()).equals(signature);
    }

    public static byte[] slice(byte[] bytes, long at, long length) {
        Objects.checkFromIndexSize(at, length, bytes.length);
        return Arrays.copyOfRange(bytes, (int) at, (int) (at + length));
    }

    public static byte[] from(byte[] bytes, int at) {
        return slice(bytes, at, bytes.length - at);
    }

    /** Whether there is nothing but what programs fill a file up with. */
    public static boolean isPadding(byte[] bytes) {
        for (byte value : bytes) {
            if (value != 0 && value != -1 && value != '\r' && value != '\n') {
                return false;
            }
        }
        return true;
    }

    public static byte clamped(float sample) {
        return (byte) Math.clamp(Math.round(sample), 0, 255);
    }

    public static byte[] join(Collection<byte[]> pieces) {
        ByteBuffer whole = ByteBuffer.allocate(
                pieces.stream().mapToInt(piece -> piece.length).sum());
        pieces.forEach(whole::put);
        return whole.array();
    }

    public static byte[] join(byte[] first, byte[] second) {
        byte[] both = Arrays.copyOf(first, first.length + second.length);
        System.arraycopy(second, 0, both, first.length, second.length);
        return both;
    }
}
