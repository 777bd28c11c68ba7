package io.github.elic4j.engine;

import java.util.ArrayList;
import java.util.List;

/**
 * Channels over an area, stored in blocks of 4x4 positions with the channels innermost. A run of blocks is thus both a
 * run of Winograd tiles and a plain matrix for a 1x1 convolution. Only a band of block rows need be present.
 */
public final class FeatureMap {
    static final int BLOCK = 4;
    static final int BLOCK_POSITIONS = BLOCK * BLOCK;

    private final Rect area;
    private final int channels;
    private final int stride;
    private final Memory memory;
    private final List<Slice> rows = new ArrayList<>();
    private int firstRow;

    /** A whole map of zeros, in memory of its own. */
    public FeatureMap(int width, int height, int channels) {
        this(Rect.ofSize(width, height), channels, new Memory(0));
        extendTo(blockRows());
    }

    /** A map with no rows yet. The area starts at a corner of a block. */
    FeatureMap(Rect area, int channels, Memory memory) {
        this.area = area;
        this.channels = channels;
        this.stride = Memory.padded(channels);
        this.memory = memory;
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
        return blockRow((y - area.y()) / BLOCK).data();
    }

    /** Where a position's channels start in {@link #data}. */
    public int index(int x, int y) {
        return blockRow((y - area.y()) / BLOCK).at() + rowOffset(y) + columnOffset(x);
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

    /** Gives the map's memory back to the session that made it. */
    public void release() {
        releaseBefore(blockRows());
    }

    /** A view of a whole map, whose channel 0 is this one. */
    FeatureMap channelsFrom(int first) {
        FeatureMap view = new FeatureMap(area, channels, memory);
        for (Slice row : rows) {
            view.rows.add(row.plus(first));
        }
        return view;
    }

    /** Floats from one position to the next. */
    int stride() {
        return stride;
    }

    int blockLength() {
        return BLOCK_POSITIONS * stride;
    }

    int blockColumns() {
        return (area.width() + BLOCK - 1) / BLOCK;
    }

    int blockRows() {
        return (area.height() + BLOCK - 1) / BLOCK;
    }

    Slice blockRow(int row) {
        return rows.get(row - firstRow);
    }

    /** From the start of a block to row y in it. */
    int rowOffset(int y) {
        return (y & BLOCK - 1) * BLOCK * stride;
    }

    /** From the start of a row to column x in it. */
    int columnOffset(int x) {
        int column = x - area.x();
        return column < 0 || column >= area.width()
                ? Memory.OUTSIDE
                : (column / BLOCK * BLOCK_POSITIONS + column % BLOCK) * stride;
    }

    void extendTo(int endRow) {
        while (firstRow + rows.size() < endRow) {
            rows.add(memory.allocate(rowLength()));
        }
    }

    void releaseBefore(int row) {
        for (; firstRow < row && !rows.isEmpty(); firstRow++) {
            memory.free(rows.remove(0), rowLength());
        }
    }

    private int rowLength() {
        return Math.multiplyExact(blockColumns(), blockLength());
    }
}
