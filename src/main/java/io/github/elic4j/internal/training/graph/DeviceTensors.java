package io.github.elic4j.internal.training.graph;

import io.github.elic4j.internal.model.Tensor;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.nd4j.linalg.api.ndarray.INDArray;

/**
 * Named tensors side by side in one array on ND4J's device, so that one operation or one copy can serve them all. Convolutions' weights
 * are [a, b, k, k] in a file and [k, k, b, a] here.
 */
public final class DeviceTensors implements AutoCloseable {

    private static final int CONVOLUTION_RANK = 4;

    /** Each tensor starts on a cache line. The gaps hold zeros. */
    public static final int ALIGNMENT = 16;

    private record Place(int start, int end, int[] fileShape, INDArray view) {}

    private final Map<String, Place> places = new LinkedHashMap<>();
    private final INDArray all;

    /** In the order of the map. */
    public DeviceTensors(Map<String, Tensor> tensors) {
        float[] values = new float
                [tensors.values().stream()
                        .mapToInt(tensor -> aligned(tensor.size()))
                        .reduce(ALIGNMENT, Math::addExact)];
        int at = 0;
        for (Tensor tensor : tensors.values()) {
            System.arraycopy(reordered(tensor.floats(), tensor.shape(), true), 0, values, at, tensor.size());
            at += aligned(tensor.size());
        }
        all = NdArrays.of(values, values.length);
        at = 0;
        for (Map.Entry<String, Tensor> entry : tensors.entrySet()) {
            long[] shape =
                    Arrays.stream(entry.getValue().shape()).asLongStream().toArray();
            long[] onDevice =
                    shape.length == CONVOLUTION_RANK ? new long[] {shape[2], shape[3], shape[1], shape[0]} : shape;
            places.put(
                    entry.getKey(),
                    new Place(
                            at,
                            at + entry.getValue().size(),
                            entry.getValue().shape(),
                            NdArrays.view(all, at, onDevice)));
            at += aligned(entry.getValue().size());
        }
    }

    private static int aligned(int length) {
        return (length + ALIGNMENT - 1) & -ALIGNMENT;
    }

    public boolean has(String name) {
        return places.containsKey(name);
    }

    public Set<String> names() {
        return places.keySet();
    }

    public INDArray get(String name) {
        return place(name).view();
    }

    private Place place(String name) {
        return Objects.requireNonNull(places.get(name), name);
    }

    /** Every tensor, as one row. */
    public INDArray all() {
        return all;
    }

    /** The tensors from one to another, as one row. */
    public INDArray range(String first, String last) {
        return NdArrays.view(
                all, place(first).start(), place(last).end() - place(first).start());
    }

    /** A copy, in the layout of files. */
    public Map<String, Tensor> toTensors() {
        float[] values = NdArrays.read(all);
        Map<String, Tensor> tensors = new LinkedHashMap<>();
        places.forEach((name, place) -> tensors.put(
                name,
                Tensor.of(
                        reordered(Arrays.copyOfRange(values, place.start(), place.end()), place.fileShape(), false),
                        place.fileShape())));
        return tensors;
    }

    /** Replaces all values in one copy. They are in the device's layout. */
    public void write(Function<String, float[]> byName) {
        float[] values = new float[Math.toIntExact(all.length())];
        places.forEach((name, place) ->
                System.arraycopy(byName.apply(name), 0, values, place.start(), place.end() - place.start()));
        NdArrays.write(values, all);
    }

    private static float[] reordered(float[] from, int[] fileShape, boolean toDevice) {
        if (fileShape.length != CONVOLUTION_RANK) {
            return from;
        }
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
        all.close();
    }
}
