package io.github.elic4j.internal.training.graph;

import java.util.Arrays;
import java.util.List;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.linalg.api.ops.CustomOp;

/** Picks rows of a matrix in a {@link Graph}, in any order and as often as wanted. The way back is a picking too, so nothing is scattered. */
final class Rows {
    /** Picks a row of zeros. */
    static final int NONE = -1;

    private Rows() {}

    /** The row that holds the channels at one position of a feature map; {@link #NONE} outside the map. */
    static int ofPosition(Value map, int crop, int y, int x) {
        return y < 0 || y >= map.size(1) || x < 0 || x >= map.size(2)
                ? NONE
                : (crop * map.size(1) + y) * map.size(2) + x;
    }

    /** @param x is read as {@code count} rows */
    static Value pick(Graph graph, Value x, int count, int[] picks, long... shape) {
        int columns = x.length() / count;
        int[] uses = new int[count];
        Arrays.stream(picks).filter(row -> row != NONE).forEach(row -> uses[row]++);
        int mostUses = Math.max(1, Arrays.stream(uses).max().orElseThrow());
        int[] readers = new int[mostUses * count];
        Arrays.fill(readers, NONE);
        for (int i = 0; i < picks.length; i++) {
            if (picks[i] != NONE) {
                readers[--uses[picks[i]] * count + picks[i]] = i;
            }
        }
        SDVariable picked = graph.sd.reshape(gather(graph, x.variable(), count, columns, picks), shape);
        return graph.step(
                picked,
                shape,
                g -> {
                    SDVariable parts = gather(graph, g, picks.length, columns, readers);
                    return List.of(
                            mostUses == 1
                                    ? graph.sd.reshape(parts, x.shape())
                                    : graph.sumOfRows(parts, mostUses, x.shape()));
                },
                x);
    }

    private static SDVariable gather(Graph graph, SDVariable x, int count, int columns, int[] picks) {
        SDVariable matrix = graph.sd.reshape(x, count, columns);
        if (Arrays.stream(picks).anyMatch(row -> row == NONE)) {
            matrix = graph.sd.concat(0, matrix, graph.filled(0, 1, columns).variable());
        }
        SDVariable picked = graph.sd.gather(
                matrix,
                graph.indices(Arrays.stream(picks)
                        .map(row -> row == NONE ? count : row)
                        .toArray()),
                0);
        // Or ND4J checks the indices at every run, for which a GPU must stop and report.
        ((CustomOp) graph.sd.getVariableOutputOp(picked.name())).addBArgument(false);
        return picked;
    }
}
