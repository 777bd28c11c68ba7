package io.github.elic4j.internal.training.loss;

import io.github.elic4j.internal.training.graph.Graph;
import io.github.elic4j.internal.training.graph.Value;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Pictures as [row, plane, column]. In that layout a filter down the columns is one matrix product and a filter along the rows is
 * another, so blurring, halving and averaging need no convolution, and are quick on any device.
 */
record Planes(Graph graph, Value value) {
    /** A linear map from one axis to another: the weight of position {@code from} in position {@code to}. */
    private interface Filter {
        double weight(int to, int from, int length);
    }

    private static final double BLUR_SIGMA = 1.5;

    /** From [crop, row, column, channel], with the channels of a crop side by side. */
    static Planes of(Graph graph, Value pictures) {
        return new Planes(
                graph,
                graph.reshape(
                        graph.permute(pictures, 1, 0, 3, 2),
                        pictures.size(1),
                        (long) pictures.size(0) * pictures.size(3),
                        pictures.size(2)));
    }

    /** What a decoder does to its output, with the gradient passed straight through. */
    static Value clamped(Graph graph, Value decoded) {
        return graph.add(decoded, graph.sub(graph.clamp(decoded, 0, 1), decoded).stopGradient());
    }

    Planes with(Value other) {
        return new Planes(graph, other);
    }

    /** By a Gaussian. With {@code padded} the size stays and zeros lie outside; without, only whole windows are kept. */
    Value blurred(int radius, boolean padded) {
        double total =
                IntStream.rangeClosed(-radius, radius).mapToDouble(Planes::bell).sum();
        int shift = padded ? 0 : radius;
        return filtered(
                length -> length - 2 * shift,
                (to, from, length) -> Math.abs(to + shift - from) > radius ? 0 : bell(to + shift - from) / total);
    }

    private static double bell(int distance) {
        return StrictMath.exp(-distance * distance / (2 * BLUR_SIGMA * BLUR_SIGMA));
    }

    /** The means of squares of this side. What is left over at an edge is averaged too, or else dropped. */
    Planes pooled(int side, boolean keepsEdges) {
        return with(filtered(
                length -> (length + (keepsEdges ? side - 1 : 0)) / side,
                (to, from, length) -> from / side == to ? 1.0 / Math.min(side, length - to * side) : 0));
    }

    /** Of each plane, shaped [planes, 1, 1, 1]. */
    Value means() {
        return graph.reshape(filtered(length -> 1, (to, from, length) -> 1.0 / length), value.size(1), 1, 1, 1);
    }

    private Value filtered(IntUnaryOperator newLength, Filter filter) {
        int planes = value.size(1);
        int rows = newLength.applyAsInt(value.size(0));
        int columns = newLength.applyAsInt(value.size(2));
        Value down = graph.matmul(
                matrix(rows, value.size(0), filter, false),
                graph.reshape(value, value.size(0), (long) planes * value.size(2)));
        Value across = graph.matmul(
                graph.reshape(down, (long) rows * planes, value.size(2)), matrix(columns, value.size(2), filter, true));
        return graph.reshape(across, rows, planes, columns);
    }

    private Value matrix(int outputs, int inputs, Filter filter, boolean transposed) {
        float[] weights = new float[outputs * inputs];
        for (int to = 0; to < outputs; to++) {
            for (int from = 0; from < inputs; from++) {
                weights[transposed ? from * outputs + to : to * inputs + from] =
                        (float) filter.weight(to, from, inputs);
            }
        }
        return transposed ? graph.constant(weights, inputs, outputs) : graph.constant(weights, outputs, inputs);
    }
}
