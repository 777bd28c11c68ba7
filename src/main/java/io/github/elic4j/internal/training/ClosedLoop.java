package io.github.elic4j.internal.training;

import io.github.elic4j.internal.model.Architecture;
import io.github.elic4j.internal.model.Architecture.Group;
import io.github.elic4j.internal.training.graph.Graph;
import io.github.elic4j.internal.training.graph.Layers;
import io.github.elic4j.internal.training.graph.Value;
import java.util.ArrayList;
import java.util.List;

/**
 * What the coder does. Contexts read round(y - μ) + μ, so a group's others wait for its anchors, and each group for those before it.
 *
 * @see OpenLoop
 */
final class ClosedLoop {
    private ClosedLoop() {}

    static Predicted predict(Layers layers, Architecture architecture, Value y, Value steps, Value hyper) {
        Graph graph = layers.graph();
        List<Predicted> groups = new ArrayList<>();
        for (Group group : architecture.groups()) {
            Value latents = graph.channels(y, group.start(), group.size());
            Value step = graph.channels(steps, group.start(), group.size());
            GroupContexts contexts = new GroupContexts(
                    layers, group, hyper, () -> Predicted.join(graph, groups).yHat());
            Value anchors = StraightThrough.quantise(
                    graph, latents, contexts.ofAnchors().means(), step);
            GroupContexts.Distribution predicted = contexts.given(anchors);
            Value yHat = StraightThrough.quantise(graph, latents, predicted.means(), step);
            groups.add(new Predicted(anchors, yHat, predicted.scales(), predicted.means()));
        }
        return Predicted.join(graph, groups);
    }
}
