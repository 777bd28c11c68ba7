package io.github.elic4j.internal.training.graph;

import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** Moves row-major floats between the Java heap and ND4J's device. */
public final class NdArrays {
    private NdArrays() {}

    public static INDArray zeros(long... shape) {
        return Nd4j.create(DataType.FLOAT, shape, 'c');
    }

    static INDArray of(float[] values, long... shape) {
        return Nd4j.create(values, shape, 'c');
    }

    public static void write(float[] values, INDArray target) {
        // Closed at once: ND4J would otherwise hold the memory until Java next collects garbage.
        try (INDArray staged = of(values, target.shape())) {
            target.assign(staged);
        }
    }

    public static float[] read(INDArray array) {
        return array.data().asFloat();
    }
}
