package io.github.elic4j.internal.engine;

import io.github.elic4j.internal.engine.kernel.Arena;
import io.github.elic4j.internal.engine.kernel.Kernels;
import io.github.elic4j.internal.engine.kernel.Slice;
import io.github.elic4j.internal.pixels.Rect;
import io.github.elic4j.internal.runtime.Workers;
import java.util.ArrayList;
import java.util.List;

/**
 * Channels over an area, stored in patches of 4x4 positions with the channels innermost. Winograd's method computes a patch at a time, and to a 1x1 convolution a run of patches is a plain matrix. Only a band of patch rows need be present.
 */
public final class FeatureMap {
    static final int PATCH = Kernels.PATCH;
    static final int PATCH_POSITIONS = PATCH * PATCH;

    private final Rect area;
    private final int channels;
    private final int stride;
    private final Arena arena;
    private final List<Slice> rows = new ArrayList<>();
    private int firstRow;

    /** A whole map of zeros, in memory of its own. */
    public FeatureMap(int width, int height, int channels) {
        this(Rect.ofSize(width, height), channels, new Arena(0));
        extendTo(patchRows());
    }

    /** A map with no rows yet. The area starts at a corner of a patch. */
    FeatureMap(Rect area, int channels, Arena arena) {
        this.area = area;
        this.channels = channels;
        this.stride = Arena.padded(channels);
        this.arena = arena;
    }

    public Rect area() {
        return area;
    }

    public int width() {
        return area.width();
    }

    public int height() {
        return area.height();
    }

    public int channels() {
        return channels;
    }

    public float get(int x, int y, int channel) {
        return data(y)[index(x, y) + channel];
    }

    public void set(int x, int y, int channel, float value) {
        data(y)[index(x, y) + channel] = value;
    }

    /** The array that holds row y. */
    public float[] data(int y) {
        return patchRow((y - area.y()) / PATCH).data();
    }

    /** Where a position's channels start in {@link #data}. */
    public int index(int x, int y) {
        return patchRow((y - area.y()) / PATCH).at() + rowOffset(y) + columnOffset(x);
    }

    /** Copies part of a map with the same channels, so that its corner lands on (toX, toY). */
    public void copyFrom(FeatureMap from, Rect part, int toX, int toY) {
        for (int y = 0; y < part.height(); y++) {
            float[] source = from.data(part.y() + y);
            float[] target = data(toY + y);
            for (int x = 0; x < part.width(); x++) {
                System.arraycopy(
                        source, from.index(part.x() + x, part.y() + y), target, index(toX + x, toY + y), stride);
            }
        }
    }

    /** Copies part of a picture's map from this one, which stands for {@code place}, to one whose (0, 0) stands for (x, y). */
    public void copyTo(FeatureMap to, Rect place, Rect part, int x, int y, Workers workers) {
        workers.forEach(
                part.height(),
                (row, worker) -> to.copyFrom(
                        this,
                        new Rect(part.x() - place.x(), part.y() - place.y() + row, part.width(), 1),
                        part.x() - x,
                        part.y() - y + row));
    }

    /** The rows that are present now, for other threads to read while this map grows. */
    public FeatureMap presentRows() {
        return channelsFrom(0);
    }

    /** Gives the map's memory back to the session that made it. */
    public void release() {
        releaseBefore(patchRows());
    }

    /** A view of the present rows, whose channel 0 is this one. */
    FeatureMap channelsFrom(int first) {
        FeatureMap view = new FeatureMap(area, channels, arena);
        view.firstRow = firstRow;
        for (Slice row : rows) {
            view.rows.add(row.plus(first));
        }
        return view;
    }

    /** Floats from one position to the next. */
    int stride() {
        return stride;
    }

    int patchLength() {
        return PATCH_POSITIONS * stride;
    }

    int patchColumns() {
        return Math.ceilDiv(area.width(), PATCH);
    }

    int patchRows() {
        return Math.ceilDiv(area.height(), PATCH);
    }

    Slice patchRow(int row) {
        return rows.get(row - firstRow);
    }

    /** From the start of a patch to row y in it. */
    int rowOffset(int y) {
        return (y & PATCH - 1) * PATCH * stride;
    }

    /** From the start of a row to column x in it. */
    int columnOffset(int x) {
        int column = x - area.x();
        return column < 0 || column >= area.width()
                ? Arena.OUTSIDE
                : (column / PATCH * PATCH_POSITIONS + column % PATCH) * stride;
    }

    /** The same for {@code count} columns that are {@code step} apart. */
    int[] columnOffsets(int first, int step, int count) {
        int[] offsets = new int[count];
        for (int i = 0; i < count; i++) {
            offsets[i] = columnOffset(first + i * step);
        }
        return offsets;
    }

    void extendTo(int endRow) {
        while (firstRow + rows.size() < endRow) {
            rows.add(arena.allocate(rowLength()));
        }
    }

    void releaseBefore(int row) {
        for (; firstRow < row && !rows.isEmpty(); firstRow++) {
            arena.free(rows.remove(0), rowLength());
        }
    }

    private int rowLength() {
        return Math.multiplyExact(patchColumns(), patchLength());
    }
}
