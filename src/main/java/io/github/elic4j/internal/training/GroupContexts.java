package io.github.elic4j.internal.training;

import io.github.elic4j.internal.model.Architecture.Group;
import io.github.elic4j.internal.training.graph.Graph;
import io.github.elic4j.internal.training.graph.Layers;
import io.github.elic4j.internal.training.graph.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** One group's σ and μ, from the features of z, the groups before it and, where there are any, its own anchors. */
final class GroupContexts {
    /** σ and μ at every position. */
    record Distribution(Value scales, Value means) {}

    private final Layers layers;
    private final Graph graph;
    private final Group group;
    private final List<Value> side = new ArrayList<>();
    private final Value nonAnchors;

    /** @param earlier gives ŷ of all the groups before this one; the first group does not ask */
    GroupContexts(Layers layers, Group group, Value hyper, Supplier<Value> earlier) {
        this.layers = layers;
        this.graph = layers.graph();
        this.group = group;
        if (group.channelContext() != null) {
            side.add(layers.apply(group.channelContext(), earlier.get()));
        }
        side.add(hyper);
        nonAnchors = nonAnchors(hyper, group.spatialContext().out());
    }

    /** Right for the anchors, which have no spatial context. */
    Distribution ofAnchors() {
        return aggregate(graph.filled(0, nonAnchors.shape()));
    }

    /** Right everywhere: the masked convolution reads only the anchors of {@code seen}, and only the others get its result. */
    Distribution given(Value seen) {
        return aggregate(graph.mul(layers.apply(group.spatialContext(), seen), nonAnchors));
    }

    private Distribution aggregate(Value spatial) {
        List<Value> inputs = new ArrayList<>(side);
        inputs.add(0, spatial);
        Value both = layers.apply(group.aggregation(), graph.concat(inputs));
        return new Distribution(
                graph.channels(both, 0, group.size()), graph.channels(both, group.size(), group.size()));
    }

    /** Zero where row + column is even, one elsewhere. */
    private Value nonAnchors(Value map, int channels) {
        float[] mask = new float[map.size(0) * map.size(1) * map.size(2) * channels];
        for (int i = 0; i < mask.length; i++) {
            int position = i / channels;
            mask[i] = (position / map.size(2) % map.size(1) + position % map.size(2)) % 2;
        }
        return graph.constant(mask, map.size(0), map.size(1), map.size(2), channels);
    }
}
