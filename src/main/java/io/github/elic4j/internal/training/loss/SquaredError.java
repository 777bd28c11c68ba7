package io.github.elic4j.internal.training.loss;

import io.github.elic4j.internal.model.Settings;
import io.github.elic4j.internal.training.graph.Graph;
import io.github.elic4j.internal.training.graph.Value;
import java.util.List;

/** L = bits per pixel + λ 255² MSE. */
public record SquaredError(Settings settings) implements Distortion {
    /** The loss grows about as λ^0.45 over the range; dividing by that keeps high qualities from drowning low ones. */
    private static final double QUALITY_BALANCE = -0.45;

    /** How much a crop at this t counts: 1 in the middle of the range. */
    public static double balance(Settings settings, double t) {
        return Math.pow(settings.lambda(t) / settings.lambda(0.5), QUALITY_BALANCE);
    }

    /** For each crop. */
    public static Value mean(Graph graph, Value original, Value decoded) {
        return graph.mul(
                graph.total(graph.square(graph.sub(decoded, original))), (double) original.size(0) / original.length());
    }

    /** The first weight on the bits, and the second on the error. */
    static Verdict weighed(Graph graph, Value bitsPerPixel, Value error, List<Value> weights) {
        return new Verdict(
                graph.add(graph.mul(bitsPerPixel, weights.get(0)), graph.mul(error, weights.get(1))),
                graph.filled(0, error.shape()));
    }

    @Override
    public double[] weights(double t) {
        return new double[] {balance(settings, t), balance(settings, t) * settings.lambda(t) * 255 * 255};
    }

    @Override
    public Verdict judge(Graph graph, Value original, Value decoded, Value bitsPerPixel, List<Value> weights) {
        return weighed(graph, bitsPerPixel, mean(graph, original, decoded), weights);
    }
}
