package io.github.elic4j.rate;

import io.github.elic4j.model.Architecture;
import java.util.Objects;

/** The bits spent on each square of a picture. Those of z are spread over the squares that it describes. */
public final class BitMap {
    /** Pixels along the side of a square. */
    public static final int SQUARE = Architecture.LATENT_SIZE;

    private final int columns;
    private final int rows;
    private final double[] bits;

    BitMap(int columns, int rows) {
        this.columns = columns;
        this.rows = rows;
        this.bits = new double[columns * rows];
    }

    public int columns() {
        return columns;
    }

    public int rows() {
        return rows;
    }

    public double bits(int column, int row) {
        return bits[row * columns + Objects.checkIndex(column, columns)];
    }

    void add(int column, int row, double more) {
        bits[row * columns + column] += more;
    }
}
