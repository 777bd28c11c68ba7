package io.github.elic4j.internal.training;

import io.github.elic4j.internal.training.graph.Graph;
import io.github.elic4j.internal.training.graph.Value;
import java.util.List;

/**
 * What a loop makes of y, for one group or for all of them.
 *
 * @param seen what the spatial contexts read; only its anchors count
 * @param yHat what the channel contexts and g_s read
 * @param scales the raw σ
 */
record Predicted(Value seen, Value yHat, Value scales, Value means) {
    static Predicted join(Graph graph, List<Predicted> groups) {
        return new Predicted(
                graph.concat(groups.stream().map(Predicted::seen).toList()),
                graph.concat(groups.stream().map(Predicted::yHat).toList()),
                graph.concat(groups.stream().map(Predicted::scales).toList()),
                graph.concat(groups.stream().map(Predicted::means).toList()));
    }
}
