package io.github.elic4j.internal.training.graph;

import io.github.elic4j.internal.model.Tensor;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.nd4j.linalg.api.ndarray.INDArray;

/** Named tensors on ND4J's device. Convolutions' weights are [a, b, k, k] in a file and [k, k, b, a] here. */
public final class DeviceTensors implements AutoCloseable {
    private static final int CONVOLUTION_RANK = 4;

    private final Map<String, INDArray> arrays = new TreeMap<>();

    public DeviceTensors(Map<String, Tensor> tensors) {
        tensors.forEach((name, tensor) -> {
            long[] shape = Arrays.stream(tensor.shape()).asLongStream().toArray();
            float[] values = tensor.floats();
            if (shape.length == CONVOLUTION_RANK) {
                values = reorder(values, tensor.shape(), true);
                shape = new long[] {shape[2], shape[3], shape[1], shape[0]};
            }
            arrays.put(name, NdArrays.of(values, shape));
        });
    }

    boolean has(String name) {
        return arrays.containsKey(name);
    }

    public INDArray get(String name) {
        return Objects.requireNonNull(arrays.get(name), name);
    }

    /** A copy, in the layout of files. */
    public static Tensor toTensor(INDArray array) {
        int[] shape = Arrays.stream(array.shape()).mapToInt(Math::toIntExact).toArray();
        float[] values = NdArrays.read(array);
        if (shape.length == CONVOLUTION_RANK) {
            shape = new int[] {shape[3], shape[2], shape[0], shape[1]};
            values = reorder(values, shape, false);
        }
        return Tensor.of(values, shape);
    }

    public Map<String, Tensor> toTensors() {
        Map<String, Tensor> tensors = new TreeMap<>();
        arrays.forEach((name, array) -> tensors.put(name, toTensor(array)));
        return tensors;
    }

    private static float[] reorder(float[] from, int[] fileShape, boolean toDevice) {
        float[] to = new float[from.length];
        int inFile = 0;
        for (int a = 0; a < fileShape[0]; a++) {
            for (int b = 0; b < fileShape[1]; b++) {
                for (int tap = 0; tap < fileShape[2] * fileShape[3]; tap++, inFile++) {
                    int onDevice = (tap * fileShape[1] + b) * fileShape[0] + a;
                    to[toDevice ? onDevice : inFile] = from[toDevice ? inFile : onDevice];
                }
            }
        }
        return to;
    }

    @Override
    public void close() {
        arrays.values().forEach(INDArray::close);
    }
}
