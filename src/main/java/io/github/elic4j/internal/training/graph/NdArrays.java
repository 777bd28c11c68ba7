package io.github.elic4j.internal.training.graph;

import java.util.Arrays;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.NDArrayIndex;

/** Moves row-major floats between the Java heap and ND4J's device. */
public final class NdArrays {
    private NdArrays() {}

    public static INDArray zeros(long... shape) {
        return Nd4j.create(DataType.FLOAT, shape, 'c');
    }

    public static INDArray of(float[] values, long... shape) {
        return Nd4j.create(values, shape, 'c');
    }

    public static void write(float[] values, INDArray target) {
        // Closed at once: ND4J would otherwise hold the memory until Java next collects garbage.
        try (INDArray staged = of(values, target.shape())) {
            target.assign(staged);
        }
    }

    /** Some of a row-major array's values, from {@code start} on, under another shape. Nothing is copied. */
    public static INDArray view(INDArray array, long start, long... shape) {
        long length = Arrays.stream(shape).reduce(1, Math::multiplyExact);
        INDArray row = length == array.length()
                ? array
                : array.reshape('c', new long[] {array.length()}).get(NDArrayIndex.interval(start, start + length));
        return row.reshape('c', shape);
    }

    /** Of an array that is no part of a larger one. */
    public static float[] read(INDArray array) {
        return array.data().asFloat();
    }
}
