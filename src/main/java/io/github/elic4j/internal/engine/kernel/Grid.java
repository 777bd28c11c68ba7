package io.github.elic4j.internal.engine.kernel;

import static io.github.elic4j.internal.engine.kernel.Sums.FIRST;

/** A row-major matrix as the portable product sees it: its lines are its rows or, if {@code transposed}, its columns. */
record Grid(Slice origin, int stride, boolean transposed) {
    private static final int COLUMNS_AT_ONCE = 4;
    private static final int ROWS_AT_ONCE = 64;

    float[] data() {
        return origin.data();
    }

    /** From one line to the next. */
    int lineStep() {
        return transposed ? 1 : stride;
    }

    /** From one value of a line to the next. */
    int valueStep() {
        return transposed ? stride : 1;
    }

    int at(int line, int index) {
        return origin.at() + line * lineStep() + index * valueStep();
    }

    void load(int firstLine, float[][] to, int firstTarget, int count, int length) {
        int whole = transposed ? count & -COLUMNS_AT_ONCE : 0;
        for (int row = 0; row < length && transposed; row += ROWS_AT_ONCE) {
            for (int line = 0; line < whole; line += COLUMNS_AT_ONCE) {
                loadColumns(firstLine + line, to, firstTarget + line, row, Math.min(length, row + ROWS_AT_ONCE));
            }
        }
        for (int line = whole; line < count; line++) {
            float[] target = to[firstTarget + line];
            if (transposed) {
                for (int i = 0; i < length; i++) {
                    target[FIRST + i] = data()[at(firstLine + line, i)];
                }
            } else {
                System.arraycopy(data(), at(firstLine + line, 0), target, FIRST, length);
            }
        }
    }

    private void loadColumns(int column, float[][] to, int target, int firstRow, int endRow) {
        float[] data = data();
        float[] t0 = to[target];
        float[] t1 = to[target + 1];
        float[] t2 = to[target + 2];
        float[] t3 = to[target + 3];
        for (int i = FIRST + firstRow, at = at(column, firstRow); i < FIRST + endRow; i++, at += stride) {
            t0[i] = data[at];
            t1[i] = data[at + 1];
            t2[i] = data[at + 2];
            t3[i] = data[at + 3];
        }
    }

    /** For a transposed grid. Its columns are padded outputs, so they come in fours. */
    void store(float[][] from, int firstSource, int count, int length) {
        for (int row = 0; row < length; row += ROWS_AT_ONCE) {
            for (int line = 0; line < count; line += COLUMNS_AT_ONCE) {
                storeColumns(from, firstSource + line, line, row, Math.min(length, row + ROWS_AT_ONCE));
            }
        }
    }

    private void storeColumns(float[][] from, int source, int column, int firstRow, int endRow) {
        float[] data = data();
        float[] s0 = from[source];
        float[] s1 = from[source + 1];
        float[] s2 = from[source + 2];
        float[] s3 = from[source + 3];
        for (int i = FIRST + firstRow, at = at(column, firstRow); i < FIRST + endRow; i++, at += stride) {
            data[at] = s0[i];
            data[at + 1] = s1[i];
            data[at + 2] = s2[i];
            data[at + 3] = s3[i];
        }
    }
}
