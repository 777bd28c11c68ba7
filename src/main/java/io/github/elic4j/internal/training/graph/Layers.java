package io.github.elic4j.internal.training.graph;

import io.github.elic4j.internal.model.Layer;
import io.github.elic4j.internal.model.Layer.Attention;
import io.github.elic4j.internal.model.Layer.Conv;
import io.github.elic4j.internal.model.Layer.Residual;
import io.github.elic4j.internal.model.Layer.Sequence;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Compiles the model's description of layers into a {@link Graph}. */
public final class Layers {
    private final Graph graph;
    private final DeviceTensors weights;
    private final Set<String> trained;
    private final Value ts;
    private final Map<String, Value> parameters = new HashMap<>();
    private final Map<String, Value> factors = new HashMap<>();

    /** @param ts each crop's t, shaped [crops, 1] */
    public Layers(Graph graph, DeviceTensors weights, Set<String> trained, Value ts) {
        this.graph = graph;
        this.weights = weights;
        this.trained = trained;
        this.ts = ts;
    }

    public Graph graph() {
        return graph;
    }

    public Value parameter(String name) {
        return parameters.computeIfAbsent(name, key -> graph.bind(weights.get(name), trained.contains(name)));
    }

    /** A quality table's factors at each crop's t, shaped [crops, 1, 1, channels]; ones if the model lacks it. */
    public Value factors(String name, int channels) {
        return factors.computeIfAbsent(name, key -> {
            long[] shape = {ts.size(0), 1, 1, channels};
            if (!weights.has(name)) {
                return graph.filled(1, shape);
            }
            Value table = parameter(name);
            return graph.reshape(graph.exp(graph.matmul(interpolation(table.size(0)), table)), shape);
        });
    }

    /** For each crop, the share of each of a table's rows: max(0, 1 - |t (points - 1) - row|). */
    private Value interpolation(int points) {
        float[] rows = new float[points];
        for (int row = 0; row < points; row++) {
            rows[row] = row;
        }
        Value at = graph.matmul(ts, graph.filled(points - 1, 1, points));
        Value distance = graph.abs(graph.sub(at, graph.constant(rows, 1, points)));
        return graph.relu(graph.add(graph.mul(distance, -1), 1));
    }

    public Value apply(Layer layer, Value x) {
        if (layer instanceof Conv conv) {
            return convolve(conv, x);
        }
        if (layer instanceof Residual block) {
            Value sum = graph.add(x, apply(Sequence.of(block.reduce(), block.middle(), block.expand()), x));
            return block.relu() ? graph.relu(sum) : sum;
        }
        if (layer instanceof Attention attention) {
            Value gate = graph.sigmoid(apply(attention.gate(), x));
            return graph.add(x, graph.mul(apply(attention.trunk(), x), gate));
        }
        Value y = x;
        for (Layer next : ((Sequence) layer).layers()) {
            y = apply(next, y);
        }
        return y;
    }

    private Value convolve(Conv conv, Value x) {
        Value weight = parameter(conv.weight());
        Value bias = parameter(conv.bias());
        Convolutions convolutions = new Convolutions(graph);
        Value y = switch (conv.kind()) {
            case PLAIN -> convolutions.plain(x, weight, bias, conv.stride());
            case TRANSPOSED -> convolutions.transposed(x, weight, bias, conv.stride());
            case CHECKERBOARD ->
                convolutions.ofAnchors(
                        x,
                        weight,
                        bias,
                        IntStream.range(0, conv.kernel() * conv.kernel())
                                .filter(tap -> conv.hasTap(tap / conv.kernel(), tap % conv.kernel()))
                                .toArray());
        };
        if (weights.has(conv.logGain())) {
            y = graph.mul(y, factors(conv.logGain(), conv.out()));
        }
        return conv.relu() ? graph.relu(y) : y;
    }
}
