package io.github.elic4j.internal.training.loss;

import io.github.elic4j.internal.model.Settings;
import io.github.elic4j.internal.training.graph.Graph;
import io.github.elic4j.internal.training.graph.Value;
import java.util.List;

/** L = bits per pixel + 1280 λ (1 - MS-SSIM). */
public record MsSsim(Settings settings) implements Distortion {
    /** CompressAI's λ for MS-SSIM is about this many times its λ for squared error at the same quality. */
    public static final double LAMBDA_RATIO = 1280;

    /** The window must fit in the last of five scales. */
    static final int SMALLEST_SIDE = 176;

    private static final double[] EXPONENTS = {0.0448, 0.2856, 0.3001, 0.2363, 0.1333};
    private static final int RADIUS = 5;
    private static final double C1 = 1e-4;

    /** 1 - MS-SSIM for each crop, with the mean taken over its channels. */
    static Value dissimilarity(Graph graph, Value original, Value decoded) {
        Planes a = Planes.of(graph, original);
        Planes b = Planes.of(graph, decoded);
        Value logProduct = graph.filled(0, a.value().size(1), 1, 1, 1);
        for (int scale = 0; scale < EXPONENTS.length; scale++) {
            LocalStatistics local = LocalStatistics.of(a, b, RADIUS, false);
            Value term = scale < EXPONENTS.length - 1
                    ? local.structure()
                    : graph.mul(local.structure(), brightness(graph, local));
            logProduct = graph.add(
                    graph.mul(graph.log(graph.atLeast(a.with(term).means(), 1e-6)), EXPONENTS[scale]), logProduct);
            a = a.pooled(2, false);
            b = b.pooled(2, false);
        }
        Value byChannel = graph.reshape(graph.exp(logProduct), original.size(0), 1, 1, original.size(3));
        return graph.add(graph.mul(graph.sum(byChannel, 3), -1.0 / original.size(3)), 1);
    }

    private static Value brightness(Graph graph, LocalStatistics local) {
        Value m = local.originalMean();
        Value n = local.decodedMean();
        return graph.div(
                graph.add(graph.mul(graph.mul(n, m), 2), C1),
                graph.add(graph.add(graph.square(n), graph.square(m)), C1));
    }

    @Override
    public double[] weights(double t) {
        double balance = SquaredError.balance(settings, t);
        return new double[] {balance, balance * LAMBDA_RATIO * settings.lambda(t)};
    }

    @Override
    public Verdict judge(Graph graph, Value original, Value decoded, Value bitsPerPixel, List<Value> weights) {
        return SquaredError.weighed(
                graph, bitsPerPixel, dissimilarity(graph, original, Planes.clamped(graph, decoded)), weights);
    }

    @Override
    public int smallestSide() {
        return SMALLEST_SIDE;
    }
}
