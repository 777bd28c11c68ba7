package io.github.elic4j.internal.engine.kernel;

import static io.github.elic4j.internal.engine.kernel.Kernels.ROWS;
import static java.lang.Math.ceilDiv;

/** Rows of a product, cut into nearly equal parts that are whole multiples of {@code unit} but for the last. */
public record Split(int rows, int parts, int unit) {
    public Split(int rows, int parts) {
        this(rows, parts, ROWS);
    }

    /** Parts of at most {@code preferred} rows, and if there are enough rows the same number for each thread. */
    public static Split of(int rows, int preferred, int threads) {
        return of(rows, preferred, threads, ROWS);
    }

    /** The same, with parts that begin at multiples of {@code unit}, itself one of {@link Kernels#ROWS}. */
    public static Split of(int rows, int preferred, int threads, int unit) {
        return new Split(
                rows, Math.min(ceilDiv(ceilDiv(rows, preferred), threads) * threads, ceilDiv(rows, unit)), unit);
    }

    public static int wholeRows(int rows) {
        return ceilDiv(rows, ROWS) * ROWS;
    }

    public int start(int part) {
        return (int) Math.min(rows, (long) ceilDiv(rows, unit) * part / parts * unit);
    }

    public int size(int part) {
        return start(part + 1) - start(part);
    }

    public int largest() {
        return ceilDiv(ceilDiv(rows, unit), parts) * unit;
    }
}
