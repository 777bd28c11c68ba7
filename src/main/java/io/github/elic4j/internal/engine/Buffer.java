package io.github.elic4j.internal.engine;

import io.github.elic4j.internal.engine.kernel.Slice;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** A map between the stages of a pipeline. It holds only the rows that some stage still needs. */
final class Buffer {
    private final FeatureMap map;
    private final List<IntSupplier> holds = new ArrayList<>();
    /** For a map that never leaves its stage: each worker's current run of patches. */
    private Slice @Nullable [] runs;

    private int runLength;

    Buffer(FeatureMap map) {
        this.map = map;
    }

    FeatureMap map() {
        return map;
    }

    /** Keeps the patch rows from this one on. */
    void hold(IntSupplier firstNeededRow) {
        holds.add(firstNeededRow);
    }

    /** Makes room for the rows before {@code endRow}, of which a worker handles {@code maxRun} patches at a time. */
    void extendTo(int endRow, int maxRun, Session session) {
        if (holds.size() > 1) {
            map.extendTo(endRow);
            return;
        }
        runLength = maxRun * map.patchLength();
        runs = new Slice[session.workers().threads()];
        for (int worker = 0; worker < runs.length; worker++) {
            runs[worker] = session.arena().allocate(runLength);
        }
    }

    void releaseUnneeded(Session session) {
        if (runs != null) {
            for (int worker = runs.length - 1; worker >= 0; worker--) {
                session.arena().free(runs[worker], runLength);
            }
            runs = null;
        }
        int needed = Integer.MAX_VALUE;
        for (IntSupplier hold : holds) {
            needed = Math.min(needed, hold.getAsInt());
        }
        map.releaseBefore(needed);
    }

    /** The start of the run of patches that a worker is on. */
    Slice run(int row, int column, int worker) {
        return runs != null ? runs[worker] : map.patchRow(row).plus(column * map.patchLength());
    }
}
