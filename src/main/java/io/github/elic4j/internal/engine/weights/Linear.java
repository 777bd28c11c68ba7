package io.github.elic4j.internal.engine.weights;

import io.github.elic4j.internal.engine.kernel.Arena;
import io.github.elic4j.internal.engine.kernel.Finish;
import io.github.elic4j.internal.engine.kernel.Kernels;
import io.github.elic4j.internal.engine.kernel.Matrix;
import io.github.elic4j.internal.model.Layer.Conv;
import io.github.elic4j.internal.model.Layer.Kind;
import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.model.Quality;
import io.github.elic4j.internal.model.Role;
import java.util.Arrays;

/**
 * A convolution as a matrix and a bias, in a form that is easy to multiply with another's.
 *
 * @param rows the weights to all outputs, for each input of the first tap, then of the second, and so on
 */
@SuppressWarnings("ArrayRecordComponent")
record Linear(float[][] rows, float[] bias) {
    /** A plain convolution, with its gain at this quality multiplied in. */
    static Linear of(Conv conv, Network network, Quality quality) {
        float[] gain = network.factors(conv.logGain(), conv.out(), quality.t());
        Weights stored = new Weights(conv, network.weights(conv));
        float[][] rows = new float[conv.kernel() * conv.kernel() * conv.in()][conv.out()];
        for (int row = 0; row < rows.length; row++) {
            int tap = row / conv.in();
            Matrix.Source source = stored.source(tap / conv.kernel(), tap % conv.kernel(), row % conv.in(), 1);
            scale(source.weights(), source.offset(), source.outputStep(), gain, rows[row]);
        }
        float[] bias = new float[conv.out()];
        scale(network.values(conv.bias()), 0, 1, gain, bias);
        return new Linear(rows, bias);
    }

    private static void scale(float[] from, int first, int step, float[] gain, float[] to) {
        for (int i = 0; i < to.length; i++) {
            to[i] = from[first + i * step] * gain[i];
        }
    }

    static void add(float[] sum, float[] term, float factor) {
        for (int i = 0; i < sum.length; i++) {
            sum[i] += term[i] * factor;
        }
    }

    /** One tap of this convolution, without its bias, applied to what {@code before} gives. */
    Linear after(Linear before, int tap) {
        float[][] product = new float[before.rows.length][];
        for (int row = 0; row < product.length; row++) {
            product[row] = apply(before.rows[row], tap);
        }
        return new Linear(product, apply(before.bias, tap));
    }

    private float[] apply(float[] inputs, int tap) {
        float[] sum = new float[bias.length];
        for (int input = 0; input < inputs.length; input++) {
            add(sum, rows[tap * inputs.length + input], inputs[input]);
        }
        return sum;
    }

    /** The matrix, as a convolution of this shape. */
    Weights weights(Role role, int kernel, int stride) {
        int taps = kernel * kernel;
        int inputs = rows.length / taps;
        float[] values = new float[rows.length * bias.length];
        for (int row = 0; row < rows.length; row++) {
            spread(rows[row], values, row % inputs * taps + row / inputs, rows.length);
        }
        return new Weights(new Conv("merged", role, Kind.PLAIN, inputs, bias.length, kernel, stride, false), values);
    }

    private static void spread(float[] row, float[] to, int first, int step) {
        for (int i = 0; i < row.length; i++) {
            to[first + i * step] = row[i];
        }
    }

    Matrix packed(Kernels kernels, Arena arena) {
        return weights(Role.ANALYSIS, 1, 1).source(0, 0, 0, rows.length).pack(false, kernels, arena);
    }

    /** The matrix, with the bias as the weights of one more input. */
    Matrix packedWithBias(Kernels kernels, Arena arena) {
        float[][] all = Arrays.copyOf(rows, rows.length + 1);
        all[rows.length] = bias;
        return new Linear(all, bias).packed(kernels, arena);
    }

    /** A finish that adds this bias and {@code more}, with a gain of 1. */
    Finish finish(float[] more, boolean relu) {
        float[] padded = Arrays.copyOf(bias, Arena.padded(bias.length));
        add(padded, Arrays.copyOf(more, padded.length), 1);
        float[] gain = new float[padded.length];
        Arrays.fill(gain, 1);
        return Finish.of(padded, gain, relu);
    }
}
