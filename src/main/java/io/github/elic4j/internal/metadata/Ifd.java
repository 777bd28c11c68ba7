package io.github.elic4j.internal.metadata;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One directory of a TIFF structure, which is also what EXIF is. It knows where each value lies, so that EXIF can be
 * changed in place: makers' notes hold offsets of their own, and break when a library writes the whole anew.
 */
public final class Ifd {
    public static final int ASCII = 2;
    public static final int SHORT = 3;
    public static final int LONG = 4;
    public static final int RATIONAL = 5;
    public static final int UNDEFINED = 7;
    /** The bytes of one value, by type; 0 for a type that does not exist. */
    private static final int[] SIZES = {0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8};

    private final ByteBuffer tiff;
    private final int offsetBytes;
    private final Map<Integer, Entry> entries = new TreeMap<>();
    private final int countAt;
    private final int linkAt;

    /** A field. Its methods throw {@code IndexOutOfBoundsException} if its values are not inside the data. */
    public record Entry(ByteBuffer tiff, long at, int tag, int type, long count, long valuesAt) {
        /** A copy of the whole structure in which this field has a tag that nobody knows. */
        public byte[] hidden() {
            return ByteBuffer.wrap(tiff.array().clone())
                    .putShort((int) at, (short) -1)
                    .array();
        }

        public long get(int index) {
            Objects.checkIndex(index, count);
            return unsigned(tiff, valuesAt + (long) index * SIZES[type], SIZES[type]);
        }

        public void set(long value) {
            set(0, value);
        }

        void set(int index, long value) {
            Objects.checkIndex(index, count);
            put(tiff, valuesAt + (long) index * SIZES[type], SIZES[type], value);
        }

        /** The first value, which may be a fraction. */
        double real() {
            return type == RATIONAL ? (double) unsigned(tiff, valuesAt, 4) / unsigned(tiff, valuesAt + 4, 4) : get(0);
        }

        public long size() {
            return count * SIZES[type];
        }

        public byte[] bytes() {
            return Bytes.slice(tiff.array(), valuesAt, size());
        }
    }

    private Ifd(ByteBuffer tiff, int offsetBytes, long at) {
        this.tiff = tiff;
        this.offsetBytes = offsetBytes;
        int countBytes = offsetBytes == 4 ? 2 : 8;
        long count = unsigned(tiff, at, countBytes);
        countAt = (int) at;
        at += countBytes;
        for (long i = 0; i < count; i++, at += 4 + 2L * offsetBytes) {
            int tag = (int) unsigned(tiff, at, 2);
            int type = (int) unsigned(tiff, at + 2, 2);
            long values = unsigned(tiff, at + 4, offsetBytes);
            long field = at + 4 + offsetBytes;
            long pointer = unsigned(tiff, field, offsetBytes);
            if (type < SIZES.length && SIZES[type] > 0 && values > 0 && values <= Integer.MAX_VALUE) {
                boolean inline = values * SIZES[type] <= offsetBytes;
                entries.putIfAbsent(tag, new Entry(tiff, at, tag, type, values, inline ? field : pointer));
            }
        }
        linkAt = (int) at;
    }

    public static boolean isTiff(byte[] start) {
        return Bytes.has(start, 0, "II*\0")
                || Bytes.has(start, 0, "MM\0*")
                || Bytes.has(start, 0, "II+\0")
                || Bytes.has(start, 0, "MM\0+");
    }

    /** The first directory of a TIFF or BigTIFF structure. */
    public static Ifd first(byte[] bytes) {
        ByteBuffer tiff =
                ByteBuffer.wrap(bytes).order(bytes[0] == 'I' ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
        int offsetBytes = tiff.getShort(2) == '+' ? 8 : 4;
        return new Ifd(tiff, offsetBytes, unsigned(tiff, offsetBytes, offsetBytes));
    }

    public ByteOrder order() {
        return tiff.order();
    }

    /** Where the next directory is, or 0. */
    public long link() {
        return unsigned(tiff, linkAt, offsetBytes);
    }

    void unlink() {
        put(tiff, linkAt, offsetBytes, 0);
    }

    /** Takes a field out of the directory in the data. This object is then out of date. */
    void remove(int tag) {
        Entry entry = entry(tag);
        if (entry != null) {
            int next = (int) entry.at() + 4 + 2 * offsetBytes;
            System.arraycopy(tiff.array(), next, tiff.array(), (int) entry.at(), linkAt + offsetBytes - next);
            int countBytes = offsetBytes == 4 ? 2 : 8;
            put(tiff, countAt, countBytes, unsigned(tiff, countAt, countBytes) - 1);
        }
    }

    /** The size of the whole structure. */
    int dataBytes() {
        return tiff.limit();
    }

    public Ifd at(long offset) {
        return new Ifd(tiff, offsetBytes, offset);
    }

    /** The directory that a tag points to. */
    @Nullable
    Ifd child(int tag) {
        long offset = number(tag, 0);
        return offset == 0 ? null : at(offset);
    }

    public Collection<Entry> entries() {
        return entries.values();
    }

    @Nullable
    public Entry entry(int tag) {
        return entries.get(tag);
    }

    public long number(int tag, long absent) {
        Entry entry = entry(tag);
        return entry == null ? absent : entry.get(0);
    }

    public byte @Nullable [] bytes(int tag) {
        Entry entry = entry(tag);
        return entry == null ? null : entry.bytes();
    }

    private static long unsigned(ByteBuffer tiff, long at, int size) {
        int index = (int) Objects.checkIndex(at, tiff.limit());
        return switch (size) {
            case 1 -> tiff.get(index) & 0xff;
            case 2 -> tiff.getShort(index) & 0xffff;
            case 4 -> Integer.toUnsignedLong(tiff.getInt(index));
            default -> tiff.getLong(index);
        };
    }

    private static void put(ByteBuffer tiff, long at, int size, long value) {
        int index = (int) Objects.checkIndex(at, tiff.limit());
        switch (size) {
            case 1 -> tiff.put(index, (byte) value);
            case 2 -> tiff.putShort(index, (short) value);
            case 4 -> tiff.putInt(index, (int) value);
            default -> tiff.putLong(index, value);
        }
    }
}
