package io.github.elic4j.internal.formats.jpeg;

/**
 * The coefficients of one row of units, in zigzag order.
 *
 * @param present for each block, a bit for each AC coefficient that is not zero. The others' values mean nothing.
 */
@SuppressWarnings("ArrayRecordComponent")
record Blocks(int[] values, long[] present) {
    static final int SIZE = 64;

    Blocks(int count) {
        this(new int[count * SIZE], new long[count]);
    }
}
