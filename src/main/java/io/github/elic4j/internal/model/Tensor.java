package io.github.elic4j.internal.model;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** An immutable row-major array. It stays in its stored type, so a weight that is never used is never converted. */
public final class Tensor {
    private final int[] shape;
    private final ByteBuffer bytes;
    private final boolean half;

    Tensor(int[] shape, ByteBuffer bytes, boolean half) {
        this.shape = shape.clone();
        this.bytes = bytes;
        this.half = half;
    }

    public static Tensor of(float[] values, int... shape) {
        if (Arrays.stream(shape).reduce(1, Math::multiplyExact) != values.length) {
            throw new IllegalArgumentException(values.length + " values do not fill " + Arrays.toString(shape));
        }
        ByteBuffer bytes = ByteBuffer.allocate(values.length * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asFloatBuffer().put(values);
        return new Tensor(shape, bytes, false);
    }

    public int[] shape() {
        return shape.clone();
    }

    public int size() {
        return bytes.capacity() / (half ? Short.BYTES : Float.BYTES);
    }

    /** A fresh copy of the values. */
    public float[] floats() {
        float[] values = new float[size()];
        if (half) {
            short[] halves = new short[values.length];
            bytes().asShortBuffer().get(halves);
            Half.widen(halves, values);
        } else {
            bytes().asFloatBuffer().get(values);
        }
        return values;
    }

    /** The same, with each value rounded to the nearest of 16 bits. */
    public Tensor toHalf() {
        float[] values = floats();
        ByteBuffer halves = ByteBuffer.allocate(values.length * Short.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        for (int i = 0; i < values.length; i++) {
            halves.putShort(Short.BYTES * i, Half.nearest(values[i]));
        }
        return new Tensor(shape, halves, true);
    }

    boolean isFinite() {
        for (float value : floats()) {
            if (!Float.isFinite(value)) {
                return false;
            }
        }
        return true;
    }

    boolean isHalf() {
        return half;
    }

    ByteBuffer bytes() {
        return bytes.asReadOnlyBuffer().order(ByteOrder.LITTLE_ENDIAN);
    }

    /** IEEE binary16, which Java 17 lacks. */
    private static final class Half {
        private static final float[] VALUES = new float[1 << 16];

        static {
            for (int bits = 0; bits < 0x8000; bits++) {
                float magnitude = bits < 0x7c00
                        ? Float.intBitsToFloat(bits << 13) * 0x1p112f
                        : Float.intBitsToFloat(bits << 13 | 0x7f800000);
                VALUES[bits] = magnitude;
                VALUES[bits | 0x8000] = -magnitude;
            }
        }

        /** The positive halves rise with their bits, so a search finds the two neighbours. */
        static short nearest(float value) {
            float size = Math.abs(value);
            int found = Arrays.binarySearch(VALUES, 0, 0x7c00, size);
            int above = found < 0 ? -found - 1 : found;
            int bits = found < 0 && size - VALUES[above - 1] < VALUES[above] - size ? above - 1 : above;
            return (short) (value < 0 ? bits | 0x8000 : bits);
        }

        static void widen(short[] halves, float[] values) {
            for (int i = 0; i < halves.length; i++) {
                values[i] = VALUES[halves[i] & 0xffff];
            }
        }
    }
}
