package io.github.elic4j.internal.training.graph;

import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.linalg.api.ops.impl.layers.convolution.config.Conv2DConfig;
import org.nd4j.linalg.api.ops.impl.layers.convolution.config.DeConv2DConfig;

/** Convolutions in a {@link Graph}, each by the quickest of ND4J's operations that computes it. Padding is k / 2 zeros. */
final class Convolutions {
    private final Graph graph;
    private final SameDiff sd;
    private final boolean byWindows;

    Convolutions(Graph graph) {
        this(graph, Backend.convolutionsStall());
    }

    /** @param byWindows whether to gather each position's window and take one matrix product, in place of ND4J's convolution */
    Convolutions(Graph graph, boolean byWindows) {
        this.graph = graph;
        this.sd = graph.sd;
        this.byWindows = byWindows;
    }

    /** With weights [k, k, in, out]. */
    Value plain(Value x, Value weights, Value bias, int stride) {
        long[] shape = {x.size(0), x.size(1) / stride, x.size(2) / stride, weights.size(3)};
        if (weights.size(0) == 1) {
            // As a matrix product, a 1x1 convolution is three times as fast.
            Value product = graph.matmul(
                    graph.reshape(x, x.length() / x.size(3), x.size(3)),
                    graph.reshape(weights, weights.size(2), weights.size(3)));
            return graph.reshape(graph.add(product, graph.reshape(bias, 1, bias.length())), shape);
        }
        if (byWindows) {
            Value windows = windows(x, weights.size(0), stride);
            return plain(windows, graph.reshape(weights, 1, 1, windows.size(3), weights.size(3)), bias, 1);
        }
        SDVariable y = sd.cnn().conv2d(x.variable(), weights.variable(), bias.variable(), down(weights, stride));
        if (weights.passesGradient()) {
            return graph.builtIn(y, shape, x, weights, bias);
        }
        return withFixedWeights(
                y,
                shape,
                x,
                bias,
                g -> cropped(sd.cnn().deconv2d(g, weights.variable(), up(weights, stride)), x.shape(), stride));
    }

    /**
     * A masked convolution, at the positions that are not anchors. Their taps are gathered for one matrix product, which is a quarter of the
     * work of the whole window everywhere.
     */
    Value ofAnchors(Value x, Value weights, Value bias, int[] taps) {
        int k = weights.size(0);
        Value used =
                Rows.pick(graph, weights, k * k, taps, 1, 1, (long) taps.length * weights.size(2), weights.size(3));
        return plain(Checkerboard.OTHERS.around(graph, x, k, taps), used, bias, 1);
    }

    /** With weights [k, k, out, in]; the output is exactly {@code stride} times as large. */
    Value transposed(Value x, Value weights, Value bias, int stride) {
        long[] shape = {x.size(0), (long) x.size(1) * stride, (long) x.size(2) * stride, weights.size(2)};
        SDVariable y = sd.cnn().deconv2d(x.variable(), weights.variable(), bias.variable(), up(weights, stride));
        if (byWindows) {
            return graph.step(
                    cropped(y, shape, stride),
                    shape,
                    g -> backByWindows(new Value(g, shape, false), x, weights, stride),
                    x,
                    weights,
                    bias);
        }
        if (!weights.passesGradient()) {
            return withFixedWeights(
                    cropped(y, shape, stride),
                    shape,
                    x,
                    bias,
                    g -> sd.cnn().conv2d(g, weights.variable(), down(weights, stride)));
        }
        int extra = stride - 1;
        Value whole =
                graph.builtIn(y, new long[] {shape[0], shape[1] + extra, shape[2] + extra, shape[3]}, x, weights, bias);
        return extra == 0 ? whole : graph.slice(whole, new int[] {0, extra, extra, 0}, sizes(shape));
    }

    /** The gradients of a transposed convolution's input, weights and bias. */
    private List<SDVariable> backByWindows(Value g, Value x, Value weights, int stride) {
        long positions = x.length() / x.size(3);
        SDVariable windows =
                sd.reshape(windows(g, weights.size(0), stride).variable(), positions, weights.length() / x.size(3));
        SDVariable matrix = sd.reshape(weights.variable(), weights.length() / x.size(3), x.size(3));
        return List.of(
                sd.reshape(sd.mmul(windows, matrix), x.shape()),
                sd.reshape(
                        sd.mmul(windows, sd.reshape(x.variable(), positions, x.size(3)), true, false, false),
                        weights.shape()),
                graph.sumOfRows(g.variable(), g.length() / g.size(3), g.size(3)));
    }

    /** For each position of a plain convolution's output, all that its window covers, tap by tap. */
    private Value windows(Value map, int k, int stride) {
        int rows = map.size(1) / stride;
        int columns = map.size(2) / stride;
        int[] picks = new int[map.size(0) * rows * columns * k * k];
        for (int i = 0; i < picks.length; i++) {
            int position = i / (k * k);
            int y = position / columns % rows * stride + i / k % k - k / 2;
            int x = position % columns * stride + i % k - k / 2;
            picks[i] = Rows.ofPosition(map, position / columns / rows, y, x);
        }
        return Rows.pick(
                graph, map, map.length() / map.size(3), picks, map.size(0), rows, columns, (long) k * k * map.size(3));
    }

    /** ND4J's own rule always computes the weights' gradient too, which is half of its work. */
    private Value withFixedWeights(
            SDVariable y, long[] shape, Value x, Value bias, UnaryOperator<SDVariable> backToInput) {
        long positions = shape[0] * shape[1] * shape[2];
        return graph.step(
                y, shape, g -> List.of(backToInput.apply(g), graph.sumOfRows(g, positions, bias.shape())), x, bias);
    }

    private static Conv2DConfig down(Value weights, int stride) {
        int k = weights.size(0);
        return Conv2DConfig.builder()
                .kH(k)
                .kW(k)
                .sH(stride)
                .sW(stride)
                .pH(k / 2)
                .pW(k / 2)
                .dataFormat("NHWC")
                .build();
    }

    /** ND4J has no output padding, so at stride 2 we pad one less and later drop the first row and column. */
    private static DeConv2DConfig up(Value weights, int stride) {
        int k = weights.size(0);
        int padding = k / 2 - (stride - 1);
        return DeConv2DConfig.builder()
                .kH(k)
                .kW(k)
                .sH(stride)
                .sW(stride)
                .pH(padding)
                .pW(padding)
                .dataFormat("NHWC")
                .build();
    }

    private SDVariable cropped(SDVariable whole, long[] shape, int stride) {
        return stride == 1 ? whole : sd.slice(whole, new int[] {0, 1, 1, 0}, sizes(shape));
    }

    private static int[] sizes(long[] shape) {
        return Arrays.stream(shape).mapToInt(Math::toIntExact).toArray();
    }
}
