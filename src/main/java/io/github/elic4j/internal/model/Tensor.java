package io.github.elic4j.internal.model;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** An immutable row-major array. It stays in its stored type, so a weight that is never used is never converted. */
public final class Tensor {
    private static final float MAX_HALF = 65504;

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
            for (int i = 0; i < values.length; i++) {
                values[i] = Float.float16ToFloat(halves[i]);
            }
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
            halves.putShort(Short.BYTES * i, Float.floatToFloat16(Math.clamp(values[i], -MAX_HALF, MAX_HALF)));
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
}
