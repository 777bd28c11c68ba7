package io.github.elic4j.internal.training.loss;

import io.github.elic4j.internal.training.graph.Graph;
import io.github.elic4j.internal.training.graph.Value;

/**
 * What SSIM knows of two pictures around each position.
 *
 * @param structure (2 covariance + C2) / (the sum of the variances + C2)
 */
record LocalStatistics(Value originalMean, Value decodedMean, Value structure) {
    private static final double C2 = 9e-4;

    static LocalStatistics of(Planes original, Planes decoded, int radius, boolean padded) {
        Graph graph = original.graph();
        Value p = original.value();
        Value q = decoded.value();
        Value m = original.blurred(radius, padded);
        Value n = decoded.blurred(radius, padded);
        Value squares =
                original.with(graph.add(graph.square(q), graph.square(p))).blurred(radius, padded);
        Value differences = original.with(graph.square(graph.sub(q, p))).blurred(radius, padded);
        Value variances = graph.sub(squares, graph.add(graph.square(n), graph.square(m)));
        // Through the variance of the difference, which keeps its precision when the pictures are nearly equal.
        Value lost = graph.div(graph.sub(differences, graph.square(graph.sub(n, m))), graph.add(variances, C2));
        return new LocalStatistics(m, n, graph.add(graph.mul(lost, -1), 1));
    }
}
