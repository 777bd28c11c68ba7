package io.github.elic4j.testing;

import io.github.elic4j.internal.metadata.Bytes;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;

/** Writes a big-endian TIFF of one uncompressed strip, which comes last, with any tags. */
public final class TiffBuilder {
    public static final int WIDTH = 40;
    public static final int HEIGHT = 30;

    private record Field(int type, int count, byte[] values) {}

    private final Map<Integer, Field> fields = new TreeMap<>();
    private final byte[] strip;
    private TiffBuilder child;
    private int link;

    /** @param sample of each index, counted through all bands; negative bits mean floats */
    public TiffBuilder(int bands, int bits, IntToDoubleFunction sample) {
        ByteBuffer samples = ByteBuffer.allocate(WIDTH * HEIGHT * bands * Math.abs(bits) / 8);
        for (int i = 0; samples.hasRemaining(); i++) {
            double value = sample.applyAsDouble(i);
            switch (bits) {
                case 8 -> samples.put((byte) (int) value);
                case 16 -> samples.putShort((short) (int) value);
                case 32 -> samples.putInt((int) (long) value);
                case -32 -> samples.putFloat((float) value);
                default -> samples.putDouble(value);
            }
        }
        strip = samples.array();
        with(256, WIDTH).with(257, HEIGHT).with(258, Math.abs(bits)).with(262, bands < 3 ? 1 : 2);
        with(277, bands).with(339, bits < 0 ? 3 : 1).with(279, strip.length);
    }

    public TiffBuilder with(int tag, int... numbers) {
        ByteBuffer values = ByteBuffer.allocate(4 * numbers.length);
        values.asIntBuffer().put(numbers);
        fields.put(tag, new Field(4, numbers.length, values.array()));
        return this;
    }

    public TiffBuilder with(int tag, String latin1) {
        fields.put(tag, new Field(tag == 270 ? 2 : 7, latin1.length(), Bytes.of(latin1)));
        return this;
    }

    public TiffBuilder withSubDirectory(TiffBuilder page) {
        child = page;
        return with(330, 0);
    }

    public TiffBuilder withLink(int offset) {
        link = offset;
        return this;
    }

    public byte[] bytes() {
        ByteBuffer out = ByteBuffer.allocate(1 << 16).put(Bytes.of("MM\0*")).putInt(0);
        if (child != null) {
            with(330, child.writeTo(out));
        }
        out.putInt(4, writeTo(out));
        return Arrays.copyOf(out.array(), out.position());
    }

    private int writeTo(ByteBuffer out) {
        int start = out.position();
        int valuesAt = start + 6 + 12 * with(273, 0).fields.size();
        with(
                273,
                valuesAt
                        + fields.values().stream()
                                .mapToInt(field -> field.values.length)
                                .sum());
        out.putShort((short) fields.size());
        for (var entry : fields.entrySet()) {
            Field field = entry.getValue();
            out.putShort(entry.getKey().shortValue())
                    .putShort((short) field.type)
                    .putInt(field.count);
            out.put(valuesAt, field.values);
            out.putInt(field.values.length <= 4 ? out.getInt(valuesAt) : valuesAt);
            valuesAt += field.values.length;
        }
        out.putInt(link).position(valuesAt).put(strip);
        return start;
    }
}
