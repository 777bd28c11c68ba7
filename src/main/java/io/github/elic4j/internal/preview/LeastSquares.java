package io.github.elic4j.internal.preview;

import java.util.Arrays;

/** Finds the linear map from inputs to outputs with the least squared error, from sums that do not grow with the number of samples. */
final class LeastSquares {
    /** Inputs that nearly repeat each other would get huge, opposite weights, which suit neither 16 bits nor the next quality. */
    private static final double RIDGE = 2e-5;

    /** Few enough samples to stay in cache, and to be summed as floats. */
    private static final int BATCH = 64;

    private final int inputs;
    private final int outputs;

    /** Row i holds the sums of input i times itself, times each later input, and times each output. */
    private final double[][] sums;

    private long count;

    LeastSquares(int inputs, int outputs) {
        this.inputs = inputs;
        this.outputs = outputs;
        sums = new double[inputs][inputs + outputs];
    }

    /** Each sample is its inputs and then its outputs. */
    void add(float[][] samples) {
        count += samples.length;
        float[] partial = new float[inputs + outputs];
        for (int first = 0; first < samples.length; first += BATCH) {
            for (int i = 0; i < inputs; i++) {
                Arrays.fill(partial, 0);
                for (int n = first; n < Math.min(first + BATCH, samples.length); n++) {
                    addScaled(partial, samples[n], samples[n][i], i);
                }
                for (int j = i; j < partial.length; j++) {
                    sums[i][j] += partial[j];
                }
            }
        }
    }

    private static void addScaled(float[] sum, float[] values, float factor, int from) {
        for (int j = from; j < sum.length; j++) {
            sum[j] += factor * values[j];
        }
    }

    /** [input, output], by Gaussian elimination, which uses up the sums. They are symmetric and positive, so no row need be swapped. */
    float[] solve() {
        for (int i = 0; i < inputs; i++) {
            // The second term is for an input that was always 0.
            sums[i][i] += RIDGE * sums[i][i] + 1e-6 * count;
        }
        for (int i = 0; i < inputs; i++) {
            for (int below = i + 1; below < inputs; below++) {
                subtract(sums[below], sums[i], sums[i][below] / sums[i][i], below);
            }
        }
        float[] weights = new float[inputs * outputs];
        for (int i = inputs - 1; i >= 0; i--) {
            for (int above = 0; above < i; above++) {
                subtract(sums[above], sums[i], sums[above][i] / sums[i][i], inputs);
            }
            for (int output = 0; output < outputs; output++) {
                weights[i * outputs + output] = (float) (sums[i][inputs + output] / sums[i][i]);
            }
        }
        return weights;
    }

    private static void subtract(double[] row, double[] other, double factor, int from) {
        for (int j = from; j < row.length; j++) {
            row[j] -= factor * other[j];
        }
    }
}
