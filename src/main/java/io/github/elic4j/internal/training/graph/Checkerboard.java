package io.github.elic4j.internal.training.graph;

import java.util.Arrays;

/** One colour of a checkerboard on the maps of y. A half holds only its own positions: [crop, row, column / 2, channel]. */
public enum Checkerboard {
    /** Where row + column is even. */
    ANCHORS,
    OTHERS;

    private int column(int row, int halfColumn) {
        return 2 * halfColumn + (row + ordinal()) % 2;
    }

    public Value half(Graph graph, Value map) {
        return around(graph, map, 1, new int[] {0});
    }

    /** For each position of the half, the channels under these taps of a window, side by side. Zeros lie outside the map. */
    Value around(Graph graph, Value map, int kernel, int[] taps) {
        int rows = map.size(1);
        int columns = map.size(2);
        int[] picks = new int[map.size(0) * rows * columns / 2 * taps.length];
        for (int i = 0; i < picks.length; i++) {
            int tap = taps[i % taps.length];
            int line = i / taps.length / (columns / 2);
            int y = line % rows + tap / kernel - kernel / 2;
            int x = column(line % rows, i / taps.length % (columns / 2)) + tap % kernel - kernel / 2;
            picks[i] = Rows.ofPosition(map, line / rows, y, x);
        }
        return Rows.pick(
                graph,
                map,
                map.length() / map.size(3),
                picks,
                map.size(0),
                rows,
                columns / 2,
                (long) taps.length * map.size(3));
    }

    /** A half back in its places, with zeros between. */
    public Value spread(Graph graph, Value half) {
        int positions = half.length() / half.size(3);
        int[] picks = new int[2 * positions];
        Arrays.fill(picks, Rows.NONE);
        for (int i = 0; i < positions; i++) {
            picks[2 * i + column(i / half.size(2) % half.size(1), 0)] = i;
        }
        return Rows.pick(graph, half, positions, picks, half.size(0), half.size(1), 2L * half.size(2), half.size(3));
    }
}
