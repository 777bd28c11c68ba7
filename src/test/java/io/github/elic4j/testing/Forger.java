package io.github.elic4j.testing;

import java.io.ByteArrayOutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.zip.CRC32C;

/** Gives any bytes the checksums that docs/format.md asks for, so that hostile fields get past them. */
public final class Forger {
    private static final int MAX_TILES = 1 << 12;
    private static final int MAX_PADDING = 1 << 12;

    private Forger() {}

    /** Bytes from hex strings, byte arrays, and numbers, which become varints. */
    public static byte[] bytes(Object... parts) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (Object part : parts) {
            if (part instanceof Integer number) {
                for (int rest = number; rest >= 0; rest = rest < 128 ? -1 : rest >> 7) {
                    out.write(rest < 128 ? rest : rest | 128);
                }
            } else {
                out.writeBytes(part instanceof String hex ? HexFormat.of().parseHex(hex) : (byte[]) part);
            }
        }
        return out.toByteArray();
    }

    /** Also pads with zeros where the streams reach past the end. Bytes that make no header come back unchanged. */
    public static byte[] sealed(byte[] file) {
        ByteBuffer in = ByteBuffer.wrap(Arrays.copyOf(file, file.length + MAX_PADDING));
        try {
            long[] tiles = tileLengths(in);
            int start = tiles.length > 1 ? seal(in, 0) : 0;
            for (long length : tiles) {
                skip(in, length);
                start = seal(in, start);
            }
            return Arrays.copyOf(in.array(), in.position());
        } catch (BufferUnderflowException | IllegalArgumentException | ArithmeticException e) {
            return file;
        }
    }

    private static long[] tileLengths(ByteBuffer in) {
        int flags = in.position(5).get();
        int coding = flags >> 4 & 3;
        long width = varint(in);
        long height = varint(in);
        int side = 16 * (in.get() & 255);
        skip(in, coding == 2 ? 0 : 6);
        for (int chunks = (flags & 0x40) == 0 ? 0 : in.get() & 255; chunks > 0; chunks--) {
            in.get();
            skip(in, varint(in));
        }
        long columns = (width + side - 1) / side;
        long[] tiles = new long[(int) Math.min(MAX_TILES, columns * ((height + side - 1) / side))];
        for (int tile = 0; tile < tiles.length; tile++) {
            long rows = Math.min(side, height - tile / columns * side);
            for (long streams = (coding == 1 ? 2 : 1) + ((flags & 4) == 0 ? 0 : (rows + 127) / 128);
                    streams > 0;
                    streams--) {
                tiles[tile] += varint(in);
            }
        }
        return tiles;
    }

    private static long varint(ByteBuffer in) {
        long value = 0;
        for (int shift = 0, next = 128; next >= 128 && shift < 28; shift += 7) {
            next = in.get() & 255;
            value |= (long) (next & 127) << shift;
        }
        return value;
    }

    private static void skip(ByteBuffer in, long count) {
        in.position(Math.toIntExact(in.position() + count));
    }

    private static int seal(ByteBuffer in, int start) {
        CRC32C checksum = new CRC32C();
        checksum.update(in.array(), start, in.position() - start);
        skip(in, 4);
        return in.putInt(in.position() - 4, (int) checksum.getValue()).position();
    }
}
