package io.github.elic4j.internal.training;

import io.github.elic4j.internal.model.Architecture;
import io.github.elic4j.internal.model.Layer.Sequence;
import io.github.elic4j.internal.model.Tensor;
import io.github.elic4j.internal.training.graph.Call;
import io.github.elic4j.internal.training.graph.DeviceTensors;
import io.github.elic4j.internal.training.graph.NdArrays;
import io.github.elic4j.internal.training.start.Initialiser;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;

/** Adam with gradient clipping. Its moments stay on the device, beside the weights. */
final class Adam implements AutoCloseable {
    private static final double BETA_1 = 0.9;
    private static final double BETA_2 = 0.99;
    private static final double EPSILON = 1e-8;
    /** Gradients are cut to this many times their usual norm, which no fixed bound could suit at every λ. */
    private static final double CLIP = 2;

    private static final double NORM_MEMORY = 0.95;
    /** A layer with more inputs than this takes smaller steps, so that its outputs move no faster. */
    private static final double FULL_STEP_FAN_IN = 128;
    /** The whole picture passes through the resampling layers, with no shortcut around them. */
    private static final double RESAMPLING_SHARE = 0.3;

    /** All that the optimiser remembers. The moments are of the trained parameters, in the layout of files. */
    record State(Map<String, Tensor> means, Map<String, Tensor> squares, int updates, double usualNorm) {
        static State fresh(Map<String, Tensor> parameters, Set<String> trained) {
            Map<String, Tensor> zeros = new HashMap<>(parameters);
            zeros.keySet().retainAll(trained);
            zeros.replaceAll((name, tensor) -> Tensor.of(new float[tensor.size()], tensor.shape()));
            return new State(zeros, zeros, 0, 0);
        }
    }

    /** The calls that update one parameter, in place of its gradient. */
    private record Update(Call clip, Call direction, Call descend, double share) {}

    private final DeviceTensors weights;
    private final DeviceTensors means;
    private final DeviceTensors squares;
    private final Map<String, Double> shares = new HashMap<>();
    private final INDArray clipFactor = NdArrays.zeros();
    private final List<Update> calls = new ArrayList<>();
    private int updates;
    private double usualNorm;

    Adam(Architecture architecture, DeviceTensors weights, State state) {
        this.weights = weights;
        means = new DeviceTensors(state.means());
        squares = new DeviceTensors(state.squares());
        updates = state.updates();
        usualNorm = state.usualNorm();
        state.means().keySet().forEach(name -> shares.put(name, 1.0));
        architecture
                .convs()
                .forEach(conv -> shares.replace(
                        conv.weight(), Math.min(1, Math.sqrt(FULL_STEP_FAN_IN / Initialiser.fanIn(conv)))));
        Initialiser.resamplings(Sequence.of(architecture.analysis(), architecture.synthesis()))
                .forEach(conv -> shares.computeIfPresent(conv.weight(), (name, share) -> RESAMPLING_SHARE * share));
    }

    /** Says where each parameter's gradient will lie from now on. */
    void follow(Function<String, INDArray> gradients) {
        calls.clear();
        shares.forEach((name, share) -> {
            INDArray gradient = gradients.apply(name);
            INDArray[] moments = {gradient, squares.get(name), means.get(name)};
            calls.add(new Update(
                    call("multiply", gradient, clipFactor).writing(gradient),
                    call("adam_updater", moments).writing(moments),
                    call("subtract", weights.get(name), gradient).writing(weights.get(name)),
                    share));
        });
    }

    private static Call call(String operation, INDArray... inputs) {
        return Call.reading(DynamicCustomOp.builder(operation).build(), inputs);
    }

    /** Takes one step, and uses up the gradients. */
    void update(double learningRate, double gradientNorm) {
        double norm = usualNorm == 0 ? gradientNorm : Math.min(gradientNorm, CLIP * usualNorm);
        usualNorm = usualNorm == 0 ? norm : NORM_MEMORY * usualNorm + (1 - NORM_MEMORY) * norm;
        if (norm < gradientNorm) {
            clipFactor.assign(norm / gradientNorm);
            calls.forEach(update -> update.clip().run());
        }
        for (Update update : calls) {
            update.direction().context().setTArguments(learningRate * update.share(), BETA_1, BETA_2, EPSILON);
            update.direction().context().setIArguments(updates);
            update.direction().run();
            update.descend().run();
        }
        updates++;
    }

    State state() {
        return new State(means.toTensors(), squares.toTensors(), updates, usualNorm);
    }

    @Override
    public void close() {
        means.close();
        squares.close();
        clipFactor.close();
    }
}
