package io.github.elic4j.internal.engine;

import static io.github.elic4j.internal.engine.FeatureMap.PATCH;
import static io.github.elic4j.internal.engine.weights.MergedStem.CHANNELS;

import io.github.elic4j.internal.engine.kernel.Arena;
import io.github.elic4j.internal.engine.kernel.Kernels;
import io.github.elic4j.internal.engine.kernel.Slice;
import io.github.elic4j.internal.engine.weights.MergedStem;
import io.github.elic4j.internal.engine.weights.MergedStem.Edge;
import io.github.elic4j.internal.pixels.Rect;
import java.util.List;

/** Adds a {@link MergedStem}'s corrections to the outermost positions of its result, whose sides are whole patches. */
record StemEdges(Session session, List<Edge> edges, FeatureMap windows, Buffer output) implements Stage.Follower {
    @Override
    public void apply(int row, int column, int count, int worker) {
        for (Edge edge : edges) {
            mend(edge, new Rect(column, row, count, 1), output.run(row, column, worker), session.kernels(worker));
        }
    }

    private void mend(Edge edge, Rect patches, Slice run, Kernels kernels) {
        FeatureMap result = output.map();
        int below = edge.below();
        int right = edge.right();
        Rect area = result.area();
        Rect line = new Rect(
                right > 0 ? area.right() - 1 : area.x(),
                below > 0 ? area.bottom() - 1 : area.y(),
                right == 0 ? area.width() : 1,
                below == 0 ? area.height() : 1);
        Rect part = line.intersect(new Rect(
                area.x() + PATCH * patches.x(), area.y() + PATCH * patches.y(), PATCH * patches.width(), PATCH));
        // One product takes a column of a patch, or for the top and bottom a row.
        int down = below == 0 ? 1 : 0;
        for (int x = part.x(); x < part.right() && part.height() > 0; x += PATCH) {
            int left = down == 1 ? x : x & -PATCH;
            int stride = Arena.padded(edge.weights().inputs());
            float[] inputs = new float[PATCH * stride];
            for (int i = 0; i < PATCH; i++) {
                int column = left + i * (1 - down);
                if (column >= part.x() && column < part.right()) {
                    gather(edge, column, part.y() + i * down, inputs, i * stride);
                }
            }
            Slice sums = run.plus(
                    result.rowOffset(part.y()) + result.columnOffset(left) - patches.x() * result.patchLength());
            int step = down == 1 ? result.rowOffset(1) : result.stride();
            kernels.multiply(new Slice(inputs, 0), stride, PATCH, edge.weights(), sums, sums, step, null);
        }
    }

    private void gather(Edge edge, int x, int y, float[] to, int first) {
        int across = Edge.windows(edge.right());
        int count = Edge.windows(edge.below()) * across;
        for (int i = 0; i < count; i++) {
            int row = y + Edge.firstWindow(edge.below()) + i / across;
            int column = x + Edge.firstWindow(edge.right()) + i % across;
            if (row >= windows.area().y() && column >= windows.area().x()) {
                System.arraycopy(windows.data(row), windows.index(column, row), to, first + i * CHANNELS, CHANNELS);
            }
        }
        to[first + count * CHANNELS] = 1;
    }
}
