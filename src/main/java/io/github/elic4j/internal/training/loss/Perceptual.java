package io.github.elic4j.internal.training.loss;

import static io.github.elic4j.internal.model.Architecture.LATENT_SIZE;

import io.github.elic4j.internal.correction.BlockFloor;
import io.github.elic4j.internal.metrics.Psnr;
import io.github.elic4j.internal.model.Settings;
import io.github.elic4j.internal.training.graph.Graph;
import io.github.elic4j.internal.training.graph.Value;
import java.util.List;
import java.util.function.DoubleUnaryOperator;

/**
 * The loss of the perceptual model. With d the sum of SSIMULACRA 2's errors:
 *
 * <pre>
 * fidelity = 0.55 log(d + 0.05) + 0.25 log(1 - MS-SSIM + 0.0002) + 0.2 log(MSE + 0.00001)
 * miss     = log(d + 0.05) - aim(t)
 * L        = log(bits per pixel + 0.02) + price(t) fidelity + (miss > 0 ? 0.16 : 0.04) miss² + blocks near their floor
 * </pre>
 *
 * <p>Logarithms make a per cent of an easy picture count as much as a per cent of a hard one. With a fixed price the sizes would drift
 * far, so it follows the mean miss, and each quality keeps its score.
 */
public final class Perceptual implements Distortion {
    /**
     * @param aim log(d + 0.05) for each t
     * @param floorWeight on the mean, over blocks, of how far each has come past a margin above the codec's floor. Without it fine
     *     texture falls under the floor at low qualities, and corrections cost more than the latents would have
     */
    public record Goals(DoubleUnaryOperator aim, double floorWeight) {}

    /** Photos then score about 26, 76 and 92 at qualities 0, 60 and 100. */
    static final Goals SHIPPED = new Goals(t -> 2.05 - 2.5 * t - 0.65 * t * t, 4);

    private static final double FLOOR_MARGIN_DECIBELS = 2;
    private static final double PRICE_RESPONSE = 0.01;

    /** The ends of the built-in models' range, whose t the aims are stated in. */
    private static final double LOWEST_LAMBDA = 0.0016;

    private static final double HIGHEST_LAMBDA = 0.25;

    private final Settings settings;
    private final Goals goals;

    /** At evenly spaced t. */
    private final float[] prices = {0.5f, 0.55f, 0.6f, 0.65f, 0.8f};

    public Perceptual(Settings settings, Goals goals) {
        this.settings = settings;
        this.goals = goals;
    }

    @Override
    public double[] weights(double t) {
        double price = 0;
        for (int knot = 0; knot < prices.length; knot++) {
            price += share(knot, t) * prices[knot];
        }
        // A model with another range, or with one rate, aims at the scores that its λ has in the built-in ones.
        double usual = Math.log(settings.lambda(t) / LOWEST_LAMBDA) / Math.log(HIGHEST_LAMBDA / LOWEST_LAMBDA);
        double limit = Psnr.meanSquare(BlockFloor.decibels(100 * t) + FLOOR_MARGIN_DECIBELS);
        return new double[] {price, goals.aim().applyAsDouble(Math.clamp(usual, 0, 1)), Math.log(limit)};
    }

    private double share(int knot, double t) {
        return Math.max(0, 1 - Math.abs(t * (prices.length - 1) - knot));
    }

    @Override
    public Verdict judge(Graph graph, Value original, Value unclamped, Value bitsPerPixel, List<Value> weights) {
        Value decoded = Planes.clamped(graph, unclamped);
        Value distance = log(graph, XybDistance.between(graph, original, decoded), 0.05);
        Value fidelity = graph.add(
                graph.add(
                        graph.mul(distance, 0.55),
                        graph.mul(log(graph, MsSsim.dissimilarity(graph, original, decoded), 2e-4), 0.25)),
                graph.mul(log(graph, SquaredError.mean(graph, original, decoded), 1e-5), 0.2));
        Value miss = graph.sub(distance, weights.get(1));
        Value offAim = graph.mul(graph.square(miss), graph.add(graph.mul(graph.isPositive(miss), 0.12), 0.04));
        Value nearFloor = graph.mul(nearFloor(graph, original, decoded, weights.get(2)), goals.floorWeight());
        Value loss = graph.add(log(graph, bitsPerPixel, 0.02), graph.mul(fidelity, weights.get(0)));
        return new Verdict(graph.add(loss, graph.add(offAim, nearFloor)), miss);
    }

    private static Value nearFloor(Graph graph, Value original, Value decoded, Value logLimit) {
        Value squares = graph.reshape(graph.square(graph.sub(decoded, original)), original.length() / 3, 3);
        Value byPixel = graph.reshape(
                graph.matmul(squares, graph.filled(1.0 / 3, 3, 1)),
                original.size(0),
                original.size(1),
                original.size(2),
                1);
        Planes blocks = Planes.of(graph, byPixel).pooled(LATENT_SIZE, true);
        return blocks.with(graph.relu(
                        graph.sub(log(graph, blocks.value(), 1e-8), graph.reshape(logLimit, 1, original.size(0), 1))))
                .means();
    }

    private static Value log(Graph graph, Value x, double least) {
        return graph.log(graph.add(x, least));
    }

    @Override
    public int smallestSide() {
        return MsSsim.SMALLEST_SIDE;
    }

    @Override
    public float[] state() {
        return prices;
    }

    /** Where a quality cannot reach its score, the price would rise for ever, so it has a limit. */
    @Override
    public void learn(float[] ts, float[] misses) {
        for (int crop = 0; crop < ts.length; crop++) {
            double change = PRICE_RESPONSE * Math.clamp(misses[crop], -0.5, 0.5) / ts.length;
            for (int knot = 0; knot < prices.length; knot++) {
                prices[knot] = (float) Math.clamp(prices[knot] + change * share(knot, ts[crop]), 0.1, 1.6);
            }
        }
    }
}
