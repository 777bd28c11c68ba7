package io.github.elic4j.internal.engine;

import static io.github.elic4j.internal.engine.FeatureMap.PATCH;
import static io.github.elic4j.internal.engine.PixelWindows.CHANNELS;

import io.github.elic4j.internal.engine.kernel.Arena;
import io.github.elic4j.internal.engine.kernel.Kernels;
import io.github.elic4j.internal.engine.kernel.Matrix;
import io.github.elic4j.internal.engine.kernel.Slice;
import io.github.elic4j.internal.pixels.Rect;

/**
 * Mends one side or corner of a {@link MergedStem}'s result. The real layers take the map between them to be zero outside the picture, but
 * the merged one computes it there too. This takes that part off again.
 *
 * @param below -1 for the top, 1 for the bottom and 0 for neither; {@code right} is the same across
 * @param weights from the windows that reach past the edge, and a 1 for the bias
 */
record StemEdge(int below, int right, Matrix weights) {
    /** How many windows count along an axis with this direction. */
    static int windows(int direction) {
        return direction == 0 ? Kernels.TAPS : 1;
    }

    /** From a position to the first of them. */
    static int firstWindow(int direction) {
        return direction == 0 ? -1 : Math.max(direction, 0);
    }

    /** Mends a run of patches of {@code result}, whose sides are whole patches, where it touches this edge. */
    void mend(FeatureMap result, Rect patches, Slice run, FeatureMap windows, Kernels kernels) {
        Rect area = result.area();
        Rect edge = new Rect(
                right > 0 ? area.right() - 1 : area.x(),
                below > 0 ? area.bottom() - 1 : area.y(),
                right == 0 ? area.width() : 1,
                below == 0 ? area.height() : 1);
        Rect part = edge.intersect(new Rect(
                area.x() + PATCH * patches.x(), area.y() + PATCH * patches.y(), PATCH * patches.width(), PATCH));
        // One product takes a column of a patch, or for the top and bottom a row.
        int down = below == 0 ? 1 : 0;
        for (int x = part.x(); x < part.right() && part.height() > 0; x += PATCH) {
            int left = down == 1 ? x : x & -PATCH;
            int stride = Arena.padded(weights.inputs());
            float[] inputs = new float[PATCH * stride];
            for (int i = 0; i < PATCH; i++) {
                int column = left + i * (1 - down);
                if (column >= part.x() && column < part.right()) {
                    gather(windows, column, part.y() + i * down, inputs, i * stride);
                }
            }
            Slice sums = run.plus(
                    result.rowOffset(part.y()) + result.columnOffset(left) - patches.x() * result.patchLength());
            int step = down == 1 ? result.rowOffset(1) : result.stride();
            kernels.multiply(new Slice(inputs, 0), stride, PATCH, weights, sums, sums, step, null);
        }
    }

    private void gather(FeatureMap windows, int x, int y, float[] to, int first) {
        int count = windows(below) * windows(right);
        for (int i = 0; i < count; i++) {
            int row = y + firstWindow(below) + i / windows(right);
            int column = x + firstWindow(right) + i % windows(right);
            if (row >= windows.area().y() && column >= windows.area().x()) {
                System.arraycopy(windows.data(row), windows.index(column, row), to, first + i * CHANNELS, CHANNELS);
            }
        }
        to[first + count * CHANNELS] = 1;
    }
}
