package io.github.elic4j.internal.training.optimiser;

import io.github.elic4j.internal.model.Tensor;
import io.github.elic4j.internal.training.graph.Call;
import io.github.elic4j.internal.training.graph.DeviceTensors;
import io.github.elic4j.internal.training.graph.NdArrays;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.nd4j.linalg.api.ndarray.INDArray;

/** Adam with gradient clipping. It holds the weights, their gradients and its moments, each as one array in one order. */
public final class Adam implements AutoCloseable {
    private static final double BETA_1 = 0.9;
    private static final double BETA_2 = 0.99;
    private static final double EPSILON = 1e-8;

    /** Gradients are cut to this many times their usual norm, which no fixed bound could suit at every λ. */
    private static final double CLIP = 2;

    private static final double NORM_MEMORY = 0.95;

    /**
     * All that the optimiser remembers. The moments are of the trained parameters, in the layout of files.
     *
     * @param axes those of {@link Soap}; empty without it
     */
    public record State(
            Map<String, Tensor> means,
            Map<String, Tensor> squares,
            Map<String, Tensor> axes,
            int updates,
            double usualNorm) {
        public static State fresh(Map<String, Tensor> parameters, Set<String> trained, boolean soap) {
            Map<String, Tensor> zeros = new HashMap<>(parameters);
            zeros.keySet().retainAll(trained);
            zeros.replaceAll((name, tensor) -> Tensor.of(new float[tensor.size()], tensor.shape()));
            return new State(zeros, zeros, soap ? Soap.freshAxes(zeros) : Map.of(), 0, 0);
        }
    }

    /** The calls that update all parameters with one share of the learning rate, in place of their gradients. */
    private record Update(Call direction, Call descend, double share) {}

    private final DeviceTensors weights;
    private final DeviceTensors gradients;
    private final DeviceTensors means;
    private final DeviceTensors squares;
    private final @Nullable Soap soap;
    private final INDArray clipFactor = NdArrays.zeros();
    private final Call clip;
    private final List<Update> calls = new ArrayList<>();
    private int updates;
    private double usualNorm;

    /** @param shares of the learning rate, for each parameter that is trained */
    public Adam(Map<String, Tensor> parameters, Map<String, Double> shares, State state) {
        // Parameters of one share lie together, so that a few operations serve hundreds of them.
        SortedMap<Double, List<String>> byShare = new TreeMap<>();
        new TreeMap<>(shares)
                .forEach((name, share) -> byShare.computeIfAbsent(share, first -> new ArrayList<>())
                        .add(name));
        List<String> order = byShare.values().stream().flatMap(List::stream).toList();
        Map<String, Tensor> all = inOrder(order, parameters);
        parameters.forEach(all::putIfAbsent);
        weights = new DeviceTensors(all);
        gradients = new DeviceTensors(inOrder(order, state.means()));
        means = new DeviceTensors(inOrder(order, state.means()));
        squares = new DeviceTensors(inOrder(order, state.squares()));
        soap = state.axes().isEmpty() ? null : new Soap(gradients, means, state.axes());
        updates = state.updates();
        usualNorm = state.usualNorm();

        clip = Call.named("multiply", gradients.all(), clipFactor).writing(gradients.all());
        byShare.forEach((share, names) -> {
            Function<DeviceTensors, INDArray> part = tensors -> tensors.range(names.get(0), names.getLast());
            INDArray[] moments = {part.apply(gradients), part.apply(squares), part.apply(means)};
            INDArray own = part.apply(weights);
            calls.add(new Update(
                    Call.named("adam_updater", moments).writing(moments),
                    Call.named("subtract", own, moments[0]).writing(own),
                    share));
        });
    }

    private static Map<String, Tensor> inOrder(List<String> names, Map<String, Tensor> tensors) {
        Map<String, Tensor> ordered = new LinkedHashMap<>();
        names.forEach(name -> ordered.put(name, Objects.requireNonNull(tensors.get(name), name)));
        return ordered;
    }

    /** Of all parameters, trained or not. */
    public DeviceTensors weights() {
        return weights;
    }

    /** Where a step must leave them. */
    public DeviceTensors gradients() {
        return gradients;
    }

    /** Takes one step, and uses up the gradients. */
    public void update(double learningRate, double gradientNorm) {
        double norm = usualNorm == 0 ? gradientNorm : Math.min(gradientNorm, CLIP * usualNorm);
        usualNorm = usualNorm == 0 ? norm : NORM_MEMORY * usualNorm + (1 - NORM_MEMORY) * norm;
        if (norm < gradientNorm) {
            clipFactor.assign(norm / gradientNorm);
            clip.run();
        }
        if (soap != null) {
            soap.turnGradients(updates);
        }
        for (Update update : calls) {
            update.direction().context().setTArguments(learningRate * update.share(), BETA_1, BETA_2, EPSILON);
            update.direction().context().setIArguments(updates);
            update.direction().run();
        }
        if (soap != null) {
            soap.turnStepsBack();
        }
        calls.forEach(update -> update.descend().run());
        updates++;
    }

    public State state() {
        return new State(
                means.toTensors(), squares.toTensors(), soap == null ? Map.of() : soap.axes(), updates, usualNorm);
    }

    @Override
    public void close() {
        List.of(weights, gradients, means, squares).forEach(DeviceTensors::close);
        clipFactor.close();
        if (soap != null) {
            soap.close();
        }
    }
}
