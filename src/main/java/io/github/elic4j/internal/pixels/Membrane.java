package io.github.elic4j.internal.pixels;

/**
 * A grid of colours, some of them pinned, and the smoothest surface through those. It is solved on a grid of half the
 * size first, so a few sweeps suffice however far apart the pins are.
 */
final class Membrane {
    /** Red, green, blue, and the number of pixels that pin the cell. */
    private static final int VALUES = 4;

    private static final int PINS = 3;
    private static final int SWEEPS = 8;

    private final int columns;
    private final int rows;
    /** Colours are sums until the surface is solved. */
    private final float[] cells;

    Membrane(int columns, int rows) {
        this.columns = columns;
        this.rows = rows;
        cells = new float[Math.multiplyExact(VALUES * columns, rows)];
    }

    /** With all its smaller grids. */
    static long bytes(int columns, int rows) {
        long own = (long) columns * rows * VALUES * Float.BYTES;
        return columns * (long) rows <= 1 ? own : own + bytes((columns + 1) / 2, (rows + 1) / 2);
    }

    private int index(int column, int row) {
        return VALUES * (Math.max(0, Math.min(row, rows - 1)) * columns + Math.max(0, Math.min(column, columns - 1)));
    }

    /** A cell is pinned to the mean of the pixels that it is given. */
    void pin(int column, int row, byte[] rgb, int at) {
        int cell = index(column, row);
        for (int c = 0; c < 3; c++) {
            cells[cell + c] += rgb[at + c] & 255;
        }
        cells[cell + PINS]++;
    }

    /** Without any pin, the surface is black. */
    void solve() {
        Membrane coarse = columns == 1 && rows == 1 ? this : halved();
        if (coarse != this) {
            coarse.solve();
        }
        for (int row = 0, cell = 0; row < rows; row++) {
            for (int column = 0; column < columns; column++, cell += VALUES) {
                float pins = cells[cell + PINS];
                for (int c = 0; c < 3; c++) {
                    cells[cell + c] = pins > 0 ? cells[cell + c] / pins : coarse.at(column, row, 2, c);
                }
            }
        }
        for (int sweep = 0; sweep < SWEEPS; sweep++) {
            relax();
        }
    }

    private Membrane halved() {
        Membrane coarse = new Membrane((columns + 1) / 2, (rows + 1) / 2);
        for (int row = 0, from = 0; row < rows; row++) {
            for (int column = 0; column < columns; column++) {
                for (int i = 0, to = coarse.index(column / 2, row / 2); i < VALUES; i++) {
                    coarse.cells[to + i] += cells[from++];
                }
            }
        }
        return coarse;
    }

    /** Moves each free cell to the mean of its neighbours. */
    private void relax() {
        for (int row = 0, cell = 0; row < rows; row++) {
            int up = row > 0 ? VALUES * columns : 0;
            int down = row < rows - 1 ? VALUES * columns : 0;
            for (int column = 0; column < columns; column++, cell += VALUES) {
                int left = column > 0 ? VALUES : 0;
                int right = column < columns - 1 ? VALUES : 0;
                for (int at = cell; at < cell + 3 && cells[cell + PINS] == 0; at++) {
                    cells[at] = (cells[at - up] + cells[at + down] + cells[at - left] + cells[at + right]) / 4;
                }
            }
        }
    }

    /** One channel, interpolated at a point of a grid that is {@code scale} times as fine. */
    float at(int x, int y, int scale, int channel) {
        float across = Math.max(0, (x + 0.5f) / scale - 0.5f);
        float down = Math.max(0, (y + 0.5f) / scale - 0.5f);
        float upper = inRow(across, (int) down, channel);
        return upper + (down - (int) down) * (inRow(across, (int) down + 1, channel) - upper);
    }

    private float inRow(float across, int row, int channel) {
        float left = cells[index((int) across, row) + channel];
        return left + (across - (int) across) * (cells[index((int) across + 1, row) + channel] - left);
    }
}
