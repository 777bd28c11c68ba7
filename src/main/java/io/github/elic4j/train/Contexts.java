package io.github.elic4j.train;

import io.github.elic4j.model.Architecture;
import io.github.elic4j.model.Architecture.Group;
import io.github.elic4j.model.Names;
import java.util.ArrayList;
import java.util.List;

/**
 * Each latent's predicted distribution, and the ŷ that the contexts read.
 *
 * <pre>
 * open:    ŷ = round(y) ──────────────────────────────► contexts ─► σ, μ     all groups side by side
 * closed:  μ of anchors ─► ŷ of anchors ─► contexts ─► σ, μ ─► ŷ ─► next group
 * </pre>
 *
 * @param seen what the spatial contexts read; only its anchors count
 * @param yHat what the channel contexts and g_s read
 * @param scales the raw σ
 */
record Contexts(Value seen, Value yHat, Value scales, Value means) {
    static Contexts of(Layers layers, Architecture architecture, Loop loop, Value y, Value hyper) {
        Graph graph = layers.graph();
        Value steps = layers.rated(Names.Y_LOG_STEP, architecture.latentChannels());
        List<Contexts> done = new ArrayList<>();
        for (Group group : architecture.groups()) {
            Value latents = graph.channels(y, group.start(), group.size());
            Value step = graph.channels(steps, group.start(), group.size());
            List<Value> side = new ArrayList<>(List.of(hyper));
            if (group.channelContext() != null) {
                side.add(
                        0,
                        layers.apply(group.channelContext(), join(graph, done).yHat()));
            }
            Value nonAnchors = nonAnchors(graph, y, group.spatialContext().out());
            Value centre = loop == Loop.OPEN
                    ? graph.filled(0, step.shape())
                    : means(graph, aggregate(layers, group, graph.filled(0, nonAnchors.shape()), side));
            Value seen = quantise(graph, latents, centre, step);
            Value spatial = graph.mul(layers.apply(group.spatialContext(), seen), nonAnchors);
            Value predicted = aggregate(layers, group, spatial, side);
            Value means = means(graph, predicted);
            Value yHat = loop == Loop.OPEN ? seen : quantise(graph, latents, means, step);
            done.add(new Contexts(seen, yHat, graph.channels(predicted, 0, group.size()), means));
        }
        return join(graph, done);
    }

    /** round((v - centre) / step) step + centre. The gradient goes straight through to v, and reaches the step. */
    static Value quantise(Graph graph, Value v, Value centre, Value step) {
        Value inSteps = graph.div(graph.sub(v, centre), step).stopGradient();
        return graph.add(v, graph.mul(graph.sub(graph.round(inSteps), inSteps), step));
    }

    private static Value aggregate(Layers layers, Group group, Value spatial, List<Value> side) {
        List<Value> inputs = new ArrayList<>(side);
        inputs.add(0, spatial);
        return layers.apply(group.aggregation(), layers.graph().concat(inputs));
    }

    private static Value means(Graph graph, Value predicted) {
        int size = predicted.size(3) / 2;
        return graph.channels(predicted, size, size);
    }

    /** Zero where row + column is even, one elsewhere. */
    private static Value nonAnchors(Graph graph, Value y, int channels) {
        float[] mask = new float[y.size(0) * y.size(1) * y.size(2) * channels];
        for (int i = 0; i < mask.length; i++) {
            int position = i / channels;
            mask[i] = (position / y.size(2) % y.size(1) + position % y.size(2)) % 2;
        }
        return graph.constant(mask, y.size(0), y.size(1), y.size(2), channels);
    }

    private static Contexts join(Graph graph, List<Contexts> groups) {
        return new Contexts(
                graph.concat(groups.stream().map(Contexts::seen).toList()),
                graph.concat(groups.stream().map(Contexts::yHat).toList()),
                graph.concat(groups.stream().map(Contexts::scales).toList()),
                graph.concat(groups.stream().map(Contexts::means).toList()));
    }
}
