package io.github.elic4j.internal.metadata;

import io.github.elic4j.internal.metadata.Ifd.Entry;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A TIFF directory to be written anew, with the directories below it. {@link Ifd} reads one, and changes it in place. */
public final class Tags {
    static final Set<Integer> POINTERS = Set.of(Exif.EXIF_IFD, Exif.GPS_IFD, Exif.INTEROPERABILITY_IFD);
    private static final int HEADER_BYTES = 8;
    private static final int LAST_CLASSIC_TYPE = 12;
    private static final int SIGNED_RATIONAL = 10;
    private static final int MAX_DEPTH = 2;
    private static final int MAX_FIELDS = 0xffff;

    private final ByteOrder order;
    private final SortedMap<Integer, Field> fields = new TreeMap<>();
    private @Nullable Tags next;

    /** Its data is made once its place is known. That of a pointer lies outside the directory, however short it is. */
    private record Field(int type, int count, boolean pointer, LongFunction<byte[]> data) {}

    public Tags(ByteOrder order) {
        this.order = order;
    }

    /** The fields that pass the test, and in the directories that they point to those that pass {@code below}. Broken ones are left out. */
    public static Tags of(Ifd ifd, Predicate<Entry> wanted, Predicate<Entry> below) {
        // Values that overlap could ask for far more than the data holds.
        return copy(ifd, wanted, below, new AtomicLong(2L * ifd.dataBytes()), 0);
    }

    private static Tags copy(Ifd ifd, Predicate<Entry> wanted, Predicate<Entry> below, AtomicLong room, int depth) {
        Tags tags = new Tags(ifd.order());
        for (Entry entry : ifd.entries()) {
            try {
                boolean pointer = POINTERS.contains(entry.tag());
                Objects.checkFromIndexSize(entry.valuesAt(), entry.size(), ifd.dataBytes());
                if (room.addAndGet(-entry.size()) < 0 || !wanted.test(entry)) {
                    continue;
                }
                Ifd child = pointer && depth < MAX_DEPTH ? ifd.child(entry.tag()) : null;
                Tags copied = child == null ? null : copy(child, below, below, room, depth + 1);
                if (copied != null && !copied.isEmpty()) {
                    tags.fields.put(entry.tag(), new Field(Ifd.LONG, 1, true, copied::directory));
                } else if (!pointer && entry.type() <= LAST_CLASSIC_TYPE) {
                    tags.put(entry.tag(), entry.type(), (int) entry.count(), entry.bytes());
                }
            } catch (IndexOutOfBoundsException broken) {
                continue;
            }
        }
        return tags;
    }

    public boolean has(int tag) {
        return fields.containsKey(tag);
    }

    public boolean isEmpty() {
        return fields.isEmpty();
    }

    /** Adds the plain fields of another directory that this one lacks. */
    public void addAll(Tags other) {
        other.fields.forEach((tag, field) -> {
            if (!has(tag) && !field.pointer()) {
                byte[] values = field.data().apply(0);
                boolean fraction = field.type() == Ifd.RATIONAL || field.type() == SIGNED_RATIONAL;
                put(
                        tag,
                        field.type(),
                        field.count(),
                        order == other.order ? values : reversed(values, fraction ? 4 : values.length / field.count()));
            }
        });
    }

    private static byte[] reversed(byte[] values, int size) {
        byte[] reversed = new byte[values.length];
        for (int i = 0; i < values.length; i++) {
            reversed[i] = values[i ^ (size - 1)];
        }
        return reversed;
    }

    public void put(int tag, int type, int count, byte[] values) {
        fields.put(tag, new Field(type, count, false, at -> values));
    }

    /** For shorts, longs, or fractions as pairs of longs. */
    public void putNumbers(int tag, int type, long... numbers) {
        ByteBuffer values = ByteBuffer.allocate(numbers.length * (type == Ifd.SHORT ? 2 : 4))
                .order(order);
        for (long number : numbers) {
            if (type == Ifd.SHORT) {
                values.putShort((short) number);
            } else {
                values.putInt((int) number);
            }
        }
        put(tag, type, numbers.length / (type == Ifd.RATIONAL ? 2 : 1), values.array());
    }

    /** Links EXIF's second directory, with the JPEG that it describes. */
    public void putThumbnail(Tags directory, byte[] jpeg) {
        directory.fields.put(Exif.THUMBNAIL, new Field(Ifd.LONG, 1, true, at -> jpeg));
        next = directory;
    }

    /** A TIFF structure whose first directory is at {@code at}, as far as its header. */
    public byte[] header(long at) {
        return ByteBuffer.allocate(HEADER_BYTES)
                .order(order)
                .put(Bytes.of(order == ByteOrder.BIG_ENDIAN ? "MM\0*" : "II*\0"))
                .putInt((int) at)
                .array();
    }

    /** A whole TIFF structure. */
    public byte[] block() {
        return Bytes.join(header(HEADER_BYTES), directory(HEADER_BYTES));
    }

    /** The directory and its values, for an even place in a TIFF structure. */
    public byte[] directory(long at) {
        List<Map.Entry<Integer, Field>> written =
                fields.entrySet().stream().limit(MAX_FIELDS).toList();
        ByteBuffer table =
                ByteBuffer.allocate(2 + 12 * written.size() + 4).order(order).putShort((short) written.size());
        ByteArrayOutputStream values = new ByteArrayOutputStream();
        for (Map.Entry<Integer, Field> entry : written) {
            Field field = entry.getValue();
            long place = at + table.capacity() + values.size();
            byte[] data = field.data().apply(place);
            table.putShort(entry.getKey().shortValue())
                    .putShort((short) field.type())
                    .putInt(field.count());
            if (field.pointer() || data.length > 4) {
                table.putInt((int) place);
                values.writeBytes(Arrays.copyOf(data, data.length + (data.length & 1)));
            } else {
                table.put(Arrays.copyOf(data, 4));
            }
        }
        if (next != null) {
            long place = at + table.capacity() + values.size();
            table.putInt((int) place);
            values.writeBytes(next.directory(place));
        }
        return Bytes.join(table.array(), values.toByteArray());
    }
}
