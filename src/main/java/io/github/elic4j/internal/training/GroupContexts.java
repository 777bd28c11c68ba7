package io.github.elic4j.internal.training;

import io.github.elic4j.internal.model.Architecture.Group;
import io.github.elic4j.internal.training.graph.Checkerboard;
import io.github.elic4j.internal.training.graph.Graph;
import io.github.elic4j.internal.training.graph.Layers;
import io.github.elic4j.internal.training.graph.Value;
import java.util.List;
import java.util.function.Supplier;

/** One group's σ and μ, from the features of z, the groups before it and, where there are any, its own anchors. */
final class GroupContexts {
    /** σ and μ, as whole maps. */
    record Distribution(Value scales, Value means) {}

    private final Layers layers;
    private final Graph graph;
    private final Group group;
    private final Value side;
    private final Value atAnchors;

    /** @param earlier gives ŷ of all the groups before this one; the first group does not ask */
    GroupContexts(Layers layers, Group group, Value hyper, Supplier<Value> earlier) {
        this.layers = layers;
        this.graph = layers.graph();
        this.group = group;
        side = group.channelContext() == null
                ? hyper
                : graph.concat(List.of(layers.apply(group.channelContext(), earlier.get()), hyper));
        atAnchors = aggregate(
                Checkerboard.ANCHORS,
                graph.filled(
                        0,
                        hyper.size(0),
                        hyper.size(1),
                        hyper.size(2) / 2,
                        group.spatialContext().out()));
    }

    /** Right for the anchors, which have no spatial context. */
    Distribution ofAnchors() {
        return split(atAnchors);
    }

    /** Right everywhere: the masked convolution reads only the anchors of {@code seen}, and only the others get its result. */
    Distribution given(Value seen) {
        return split(graph.add(atAnchors, aggregate(Checkerboard.OTHERS, layers.apply(group.spatialContext(), seen))));
    }

    private Value aggregate(Checkerboard pass, Value spatial) {
        return pass.spread(
                graph, layers.apply(group.aggregation(), graph.concat(List.of(spatial, pass.half(graph, side)))));
    }

    private Distribution split(Value both) {
        return new Distribution(
                graph.channels(both, 0, group.size()), graph.channels(both, group.size(), group.size()));
    }
}
