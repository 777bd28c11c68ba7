package io.github.elic4j.internal.training.optimiser;

import io.github.elic4j.internal.model.Tensor;
import io.github.elic4j.internal.training.graph.Call;
import io.github.elic4j.internal.training.graph.DeviceTensors;
import io.github.elic4j.internal.training.graph.NdArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.nd4j.linalg.api.ndarray.INDArray;

/**
 * SOAP (Vyas et al., 2024): Adam, run along the principal axes of each layer's gradients.
 *
 * <p>Adam scales each weight's step by itself, which works badly where channels move together, as those of pictures do. Here a
 * convolution's gradient is a matrix G. Running means of G Gᵀ and Gᵀ G give axes for its rows and its columns, along which it
 * varies independently. G is turned onto those axes before Adam sees it, and Adam's step is turned back.
 */
final class Soap implements AutoCloseable {
    /** A longer side costs more than it gains, and is left as it is. */
    private static final int LONGEST_SIDE = 640;

    private static final double MEMORY = 0.99;
    private static final int STEPS_PER_REFRESH = 64;

    private static final String ROWS = "/rows";
    private static final String COLUMNS = "/columns";
    private static final String COVARIANCE = "/covariance";

    /** One axis in each row. */
    private final DeviceTensors axes;

    private final DeviceTensors covariances;
    private final DeviceTensors scratch;
    private final INDArray halfway;
    private final INDArray memory = NdArrays.of(new float[] {(float) MEMORY});
    private final List<Call> measure = new ArrayList<>();
    private final List<Call> sharpen = new ArrayList<>();
    private final List<Call> gradientsOnto;
    private final List<Call> gradientsBack;
    private final List<Call> meansOnto;
    private final List<Call> meansBack;

    Soap(DeviceTensors gradients, DeviceTensors means, Map<String, Tensor> state) {
        Map<String, Tensor> ofAxes = new TreeMap<>(state);
        ofAxes.keySet().removeIf(name -> name.endsWith(COVARIANCE));
        Map<String, Tensor> ofCovariances = new TreeMap<>();
        ofAxes.keySet().forEach(name -> ofCovariances.put(name, Objects.requireNonNull(state.get(name + COVARIANCE))));
        axes = new DeviceTensors(ofAxes);
        covariances = new DeviceTensors(ofCovariances);
        scratch = new DeviceTensors(ofAxes);
        halfway = NdArrays.zeros(gradients.names().stream()
                .mapToLong(name -> gradients.get(name).length())
                .max()
                .orElseThrow());

        for (String side : axes.names()) {
            INDArray g = matrix(gradients.get(side.substring(0, side.lastIndexOf('/'))));
            measure.add(Call.product(g, side.endsWith(COLUMNS), g, side.endsWith(ROWS), scratch.get(side)));
            sharpen.add(Call.product(axes.get(side), false, covariances.get(side), false, scratch.get(side)));
        }
        measure.add(Call.named("multiply", covariances.all(), memory).writing(covariances.all()));
        measure.add(Call.named("add", covariances.all(), scratch.all()).writing(covariances.all()));
        gradientsOnto = turning(gradients, false);
        gradientsBack = turning(gradients, true);
        meansOnto = turning(means, false);
        meansBack = turning(means, true);
    }

    /** The plain axes, and no gradients seen, for each side of each convolution among the parameters. */
    static Map<String, Tensor> freshAxes(Map<String, Tensor> parameters) {
        Map<String, Tensor> state = new TreeMap<>();
        parameters.forEach((name, tensor) -> {
            int columns = tensor.shape()[0];
            Map.of(ROWS, tensor.size() / columns, COLUMNS, columns).forEach((side, length) -> {
                if (tensor.shape().length == 4 && length > 1 && length <= LONGEST_SIDE) {
                    float[] values = new float[length * length];
                    state.put(name + side + COVARIANCE, Tensor.of(values, length, length));
                    IntStream.range(0, length).forEach(i -> values[i * length + i] = 1);
                    state.put(name + side, Tensor.of(values, length, length));
                }
            });
        });
        return state;
    }

    private static INDArray matrix(INDArray weights) {
        long columns = weights.size(weights.rank() - 1);
        return NdArrays.view(weights, 0, weights.length() / columns, columns);
    }

    private List<Call> turning(DeviceTensors tensors, boolean back) {
        List<Call> calls = new ArrayList<>();
        for (String name : tensors.names()) {
            if (axes.has(name + ROWS) || axes.has(name + COLUMNS)) {
                INDArray g = matrix(tensors.get(name));
                INDArray half = NdArrays.view(halfway, 0, g.shape());
                calls.add(
                        axes.has(name + ROWS)
                                ? Call.product(axes.get(name + ROWS), back, g, false, half)
                                : Call.named("identity", g).writing(half));
                calls.add(
                        axes.has(name + COLUMNS)
                                ? Call.product(half, false, axes.get(name + COLUMNS), !back, g)
                                : Call.named("identity", half).writing(g));
            }
        }
        return calls;
    }

    /** The axes are refreshed often at first, while they are far from settled. */
    void turnGradients(int updates) {
        measure.forEach(Call::run);
        if (updates % Math.min(STEPS_PER_REFRESH, Integer.highestOneBit(Math.max(1, updates / 2))) == 0) {
            meansBack.forEach(Call::run);
            refresh();
            meansOnto.forEach(Call::run);
        }
        gradientsOnto.forEach(Call::run);
    }

    void turnStepsBack() {
        gradientsBack.forEach(Call::run);
    }

    /** One round of orthogonal iteration, which moves the axes towards the covariance's eigenvectors. */
    private void refresh() {
        sharpen.forEach(Call::run);
        Map<String, Tensor> sharpened = scratch.toTensors();
        Map<String, float[]> fresh = axes.toTensors().entrySet().parallelStream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey,
                        old -> orthonormal(
                                Objects.requireNonNull(sharpened.get(old.getKey())),
                                old.getValue().floats())));
        axes.write(name -> Objects.requireNonNull(fresh.get(name)));
    }

    /** Gram and Schmidt's method. A trace of the old axes is mixed in, so that directions without any gradient keep theirs. */
    private static float[] orthonormal(Tensor sharpened, float[] old) {
        int length = sharpened.shape()[0];
        float[] values = sharpened.floats();
        double trace = 1e-5
                        * IntStream.range(0, values.length)
                                .mapToDouble(i -> Math.abs(values[i]))
                                .max()
                                .orElseThrow()
                + 1e-60;
        double[][] rows = new double[length][length];
        for (int i = 0; i < length; i++) {
            double[] row = rows[i];
            int start = i * length;
            Arrays.setAll(row, j -> values[start + j] + trace * old[start + j]);
            for (int earlier = 0; earlier < i; earlier++) {
                addScaled(row, rows[earlier], -dot(row, rows[earlier]));
            }
            double norm = Math.sqrt(dot(row, row));
            for (int j = 0; j < length; j++) {
                row[j] /= norm;
                values[start + j] = (float) row[j];
            }
        }
        return values;
    }

    private static double dot(double[] a, double[] b) {
        double sum = 0;
        for (int i = 0; i < a.length; i++) {
            sum += a[i] * b[i];
        }
        return sum;
    }

    private static void addScaled(double[] to, double[] from, double factor) {
        for (int i = 0; i < to.length; i++) {
            to[i] += factor * from[i];
        }
    }

    Map<String, Tensor> axes() {
        Map<String, Tensor> state = axes.toTensors();
        covariances.toTensors().forEach((name, tensor) -> state.put(name + COVARIANCE, tensor));
        return state;
    }

    @Override
    public void close() {
        List.of(axes, covariances, scratch).forEach(DeviceTensors::close);
        halfway.close();
        memory.close();
    }
}
