package io.github.elic4j.engine;

import static io.github.elic4j.engine.Kernels.ROWS;
import static io.github.elic4j.engine.Stage.ceilDiv;

/** Rows of a product, cut into nearly equal parts that are whole multiples of {@link Kernels#ROWS} but for the last. */
record Split(int rows, int parts) {
    /** Parts of at most {@code preferred} rows, and if there are enough rows the same number for each thread. */
    static Split of(int rows, int preferred, int threads) {
        return new Split(rows, Math.min(ceilDiv(ceilDiv(rows, preferred), threads) * threads, ceilDiv(rows, ROWS)));
    }

    static int wholeRows(int rows) {
        return ceilDiv(rows, ROWS) * ROWS;
    }

    int start(int part) {
        return (int) Math.min(rows, (long) ceilDiv(rows, ROWS) * part / parts * ROWS);
    }

    int size(int part) {
        return start(part + 1) - start(part);
    }

    int largest() {
        return ceilDiv(ceilDiv(rows, ROWS), parts) * ROWS;
    }
}
