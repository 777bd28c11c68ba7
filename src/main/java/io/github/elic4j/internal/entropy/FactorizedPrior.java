package io.github.elic4j.internal.entropy;

import java.util.List;
import java.util.function.DoubleUnaryOperator;

/** The learned distribution of z: for each channel, a small monotone network that is its cumulative distribution. */
public final class FactorizedPrior {
    private static final int MAX_REACH = 1024;
    private static final double NEGLIGIBLE_TAILS = 0x1p-18;

    private final int channels;
    private final double[][] matrices;
    private final double[][] biases;
    private final double[][] factors;

    /** From each layer's stored parameters, channel-major. The last layer has no factors. */
    public FactorizedPrior(int channels, List<float[]> matrices, List<float[]> biases, List<float[]> factors) {
        this.channels = channels;
        this.matrices = map(matrices, u -> Math.max(u, 0) + StrictMath.log1p(StrictMath.exp(-Math.abs(u))));
        this.biases = map(biases, u -> u);
        this.factors = map(factors, StrictMath::tanh);
    }

    private static double[][] map(List<float[]> layers, DoubleUnaryOperator function) {
        double[][] mapped = new double[layers.size()][];
        for (int layer = 0; layer < mapped.length; layer++) {
            float[] stored = layers.get(layer);
            mapped[layer] = new double[stored.length];
            for (int i = 0; i < stored.length; i++) {
                mapped[layer][i] = function.applyAsDouble(stored[i]);
            }
        }
        return mapped;
    }

    /** The mass of the bin of width {@code step} around a value. */
    public double probability(int channel, double value, double step) {
        return cumulative(channel, value + step / 2) - cumulative(channel, value - step / 2);
    }

    /** The table for the symbols s that stand for {@code median + s step}. */
    public SymbolTable table(int channel, double median, double step) {
        double[] below = new double[MAX_REACH + 1];
        double[] above = new double[MAX_REACH + 1];
        int reach = -1;
        do {
            reach++;
            below[reach] = cumulative(channel, median - (reach + 0.5) * step);
            above[reach] = cumulative(channel, median + (reach + 0.5) * step);
        } while (reach < MAX_REACH && above[reach] - below[reach] < 1 - NEGLIGIBLE_TAILS);
        return new SymbolTable(
                reach, s -> s == 0 ? above[0] - below[0] : s > 0 ? above[s] - above[s - 1] : below[-s - 1] - below[-s]);
    }

    /** The mass below a value. */
    public double cumulative(int channel, double value) {
        double[] in = {value};
        for (int layer = 0; layer < matrices.length; layer++) {
            double[] out = new double[biases[layer].length / channels];
            for (int o = 0; o < out.length; o++) {
                int unit = channel * out.length + o;
                double u = biases[layer][unit];
                for (int i = 0; i < in.length; i++) {
                    u += matrices[layer][unit * in.length + i] * in[i];
                }
                out[o] = layer < factors.length ? u + factors[layer][unit] * StrictMath.tanh(u) : u;
            }
            in = out;
        }
        return 1 / (1 + StrictMath.exp(-in[0]));
    }
}
