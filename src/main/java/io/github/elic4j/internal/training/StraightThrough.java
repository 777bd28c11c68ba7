package io.github.elic4j.internal.training;

import io.github.elic4j.internal.training.graph.Graph;
import io.github.elic4j.internal.training.graph.Value;

/** Rounding has no gradient, so training pretends that it changed nothing. */
final class StraightThrough {
    private StraightThrough() {}

    /** round((v - centre) / step) step + centre. The gradient goes straight through to v, and reaches the step. */
    static Value quantise(Graph graph, Value v, Value centre, Value step) {
        Value inSteps = graph.div(graph.sub(v, centre), step).stopGradient();
        return graph.add(v, graph.mul(graph.sub(graph.round(inSteps), inSteps), step));
    }
}
