package io.github.elic4j.internal.training.loss;

import io.github.elic4j.internal.metrics.Ssimulacra2;
import io.github.elic4j.internal.metrics.Xyb;
import io.github.elic4j.internal.training.graph.Graph;
import io.github.elic4j.internal.training.graph.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** SSIMULACRA 2's weighted sum of errors, with a gradient: 0 for equal pictures, 1.5 for a score of 79. */
final class XybDistance {
    private static final int RADIUS = 4;

    /** Most of the metric's weights are next to nothing, and so is what leaving them out changes. */
    private static final double LEAST_WEIGHT = 0.01;

    /** The last scale has no other. */
    private static final int SCALES = 5;

    private final Graph graph;
    private Value total;

    private XybDistance(Graph graph, int crops) {
        this.graph = graph;
        total = graph.filled(0, crops, 1, 1, 1);
    }

    /** For each crop. */
    static Value between(Graph graph, Value original, Value decoded) {
        XybDistance distance = new XybDistance(graph, original.size(0));
        List<Planes> a = distance.cones(original);
        List<Planes> b = distance.cones(decoded);
        for (int scale = 0; scale < SCALES; scale++) {
            // What no weight needs is never run.
            List<Planes> p = distance.xyb(a);
            List<Planes> q = distance.xyb(b);
            for (int channel = 0; channel < p.size(); channel++) {
                distance.addErrors(p.get(channel), q.get(channel), channel, scale);
            }
            a = a.stream().map(cone -> cone.pooled(2, true)).toList();
            b = b.stream().map(cone -> cone.pooled(2, true)).toList();
        }
        return distance.total;
    }

    /** The three cones' responses, which are linear in light and so may be averaged. */
    private List<Planes> cones(Value srgb) {
        Value straight = graph.mul(srgb, 1 / 12.92);
        Value curved = graph.pow(graph.mul(graph.add(graph.relu(srgb), 0.055), 1 / 1.055), 2.4);
        Value linear = graph.add(
                straight, graph.mul(graph.sub(curved, straight), graph.isPositive(graph.add(srgb, -0.04045))));
        Value pixels = graph.reshape(graph.permute(linear, 1, 0, 2, 3), linear.length() / 3, 3);
        List<Planes> cones = new ArrayList<>();
        for (float[] mix : Xyb.CONES) {
            cones.add(new Planes(
                    graph,
                    graph.reshape(
                            graph.matmul(pixels, graph.constant(mix, 3, 1)),
                            srgb.size(1),
                            srgb.size(0),
                            srgb.size(2))));
        }
        return cones;
    }

    private List<Planes> xyb(List<Planes> cones) {
        List<Value> roots = cones.stream()
                .map(cone -> graph.pow(graph.add(cone.value(), Xyb.BIAS), 1.0 / 3))
                .toList();
        Value mean = graph.mul(graph.add(roots.get(0), roots.get(1)), 0.5);
        return Stream.of(
                        graph.add(graph.mul(graph.sub(roots.get(0), roots.get(1)), Xyb.X_GAIN), Xyb.X_OFFSET),
                        graph.add(mean, Xyb.Y_OFFSET),
                        graph.add(graph.sub(roots.get(2), mean), Xyb.B_OFFSET))
                .map(cones.get(0)::with)
                .toList();
    }

    private void addErrors(Planes original, Planes decoded, int channel, int scale) {
        LocalStatistics local = LocalStatistics.of(original, decoded, RADIUS, true);
        Value brightness =
                graph.add(graph.mul(graph.square(graph.sub(local.decodedMean(), local.originalMean())), -1), 1);
        Value gained =
                graph.add(graph.div(detail(decoded, local.decodedMean()), detail(original, local.originalMean())), -1);
        List<Value> errors = List.of(
                graph.add(graph.mul(graph.mul(brightness, local.structure()), -1), 1), gained, graph.mul(gained, -1));
        for (int kind = 0; kind < errors.size(); kind++) {
            Value error = graph.relu(errors.get(kind));
            Value fourthPowers =
                    original.with(graph.square(graph.square(error))).means();
            add(original.with(error).means(), Ssimulacra2.weight(channel, scale, false, kind));
            add(graph.pow(graph.add(fourthPowers, 1e-24), 0.25), Ssimulacra2.weight(channel, scale, true, kind));
        }
    }

    private Value detail(Planes picture, Value mean) {
        return graph.add(graph.abs(graph.sub(picture.value(), mean)), 1);
    }

    private void add(Value norm, double weight) {
        if (weight >= LEAST_WEIGHT) {
            total = graph.add(graph.mul(norm, weight), total);
        }
    }
}
