package io.github.elic4j.internal.training.loss;

import io.github.elic4j.internal.model.Names;
import io.github.elic4j.internal.training.graph.Graph;
import io.github.elic4j.internal.training.graph.Layers;
import io.github.elic4j.internal.training.graph.Value;

/** The bits that latents cost, summed for each crop into [crops, 1, 1, 1]. */
public final class Likelihoods {
    private static final double MIN_SCALE = 0.11;
    private static final double MIN_PROBABILITY = 1e-9;

    private Likelihoods() {}

    /** Of y, from its distance to μ and from σ, both in steps. */
    public static Value gaussianBits(Graph graph, Value residuals, Value scales) {
        Value distance = graph.abs(residuals);
        Value spread = graph.mul(graph.lowerBound(scales, MIN_SCALE), Math.sqrt(2));
        Value near = graph.erfc(graph.div(graph.add(distance, -0.5), spread));
        Value far = graph.erfc(graph.div(graph.add(distance, 0.5), spread));
        return bits(graph, graph.mul(graph.sub(near, far), 0.5));
    }

    /** Of z, under the learned prior. */
    public static Value priorBits(Layers layers, Value z, Value step) {
        Graph graph = layers.graph();
        Value half = graph.mul(step, 0.5);
        Value lower = logits(layers, graph.sub(z, half));
        Value upper = logits(layers, graph.add(z, half));
        // Mirrors the upper tail into the lower one, where a difference of two sigmoids keeps its precision.
        Value side = graph.add(graph.mul(graph.isPositive(graph.add(lower, upper)), -2), 1);
        Value mass = graph.sub(graph.sigmoid(graph.mul(upper, side)), graph.sigmoid(graph.mul(lower, side)));
        return bits(graph, graph.mul(mass, side));
    }

    /** Each channel's small monotone network. Its tiny matrix products are spelt as sums, since ND4J would launch one for each channel. */
    public static Value logits(Layers layers, Value z) {
        Graph graph = layers.graph();
        int channels = z.size(3);
        int positions = z.length() / channels;
        Value u = graph.reshape(graph.permute(graph.reshape(z, positions, channels), 1, 0), channels, 1, positions);
        for (int i = 0; i < Names.PRIOR_LAYERS; i++) {
            Value matrix = graph.softplus(layers.parameter(Names.priorMatrix(i)));
            long outputs = matrix.size(1);
            long inputs = matrix.size(2);
            Value terms = graph.mul(
                    graph.filled(1, channels, outputs, inputs, positions),
                    graph.reshape(u, channels, 1, inputs, positions));
            Value product = graph.sum(graph.mul(terms, graph.reshape(matrix, channels, outputs, inputs, 1)), 2);
            u = graph.add(graph.reshape(product, channels, outputs, positions), layers.parameter(Names.priorBias(i)));
            if (i < Names.PRIOR_LAYERS - 1) {
                u = graph.add(u, graph.mul(graph.tanh(u), graph.tanh(layers.parameter(Names.priorFactor(i)))));
            }
        }
        return graph.reshape(graph.permute(graph.reshape(u, channels, positions), 1, 0), z.shape());
    }

    private static Value bits(Graph graph, Value probabilities) {
        Value logs = graph.log(graph.lowerBound(probabilities, MIN_PROBABILITY));
        return graph.mul(graph.total(logs), -1 / Math.log(2));
    }
}
