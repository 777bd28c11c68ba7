package io.github.elic4j.internal.training;

import io.github.elic4j.internal.model.Architecture;
import io.github.elic4j.internal.model.Architecture.Group;
import io.github.elic4j.internal.training.graph.Graph;
import io.github.elic4j.internal.training.graph.Layers;
import io.github.elic4j.internal.training.graph.Value;
import java.util.ArrayList;
import java.util.List;

/**
 * The parallel proxy. Contexts read round(y), which needs no μ. So it is rounded once, before any prediction, and no group waits
 * for another.
 *
 * @see ClosedLoop
 */
final class OpenLoop {
    private OpenLoop() {}

    static Predicted predict(Layers layers, Architecture architecture, Value y, Value steps, Value hyper) {
        Graph graph = layers.graph();
        Value yHat = StraightThrough.quantise(graph, y, graph.filled(0, steps.shape()), steps);
        List<Predicted> groups = new ArrayList<>();
        for (Group group : architecture.groups()) {
            Value own = graph.channels(yHat, group.start(), group.size());
            GroupContexts.Distribution predicted =
                    new GroupContexts(layers, group, hyper, () -> graph.channels(yHat, 0, group.start())).given(own);
            groups.add(new Predicted(own, own, predicted.scales(), predicted.means()));
        }
        Predicted all = Predicted.join(graph, groups);
        return new Predicted(yHat, yHat, all.scales(), all.means());
    }
}
