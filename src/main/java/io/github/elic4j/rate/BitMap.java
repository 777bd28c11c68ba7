package io.github.elic4j.rate;

import io.github.elic4j.internal.model.Architecture;
import java.util.Objects;

/** The bits spent on each block of 16x16 pixels. Those of z are spread over the blocks that it describes. */
public final class BitMap {
    /** Pixels along the side of a block. */
    public static final int BLOCK_SIDE = Architecture.LATENT_SIZE;

    private final int columns;
    private final int rows;
    private final double[] bits;

    /** @param bits row by row */
    public BitMap(int columns, int rows, double[] bits) {
        if (columns < 0 || rows < 0 || (long) columns * rows != bits.length) {
            throw new IllegalArgumentException(bits.length + " values do not fill " + columns + "x" + rows + " blocks");
        }
        this.columns = columns;
        this.rows = rows;
        this.bits = bits.clone();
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
}
