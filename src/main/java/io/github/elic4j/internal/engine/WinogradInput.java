package io.github.elic4j.internal.engine;

import static io.github.elic4j.internal.engine.FeatureMap.PATCH;
import static io.github.elic4j.internal.engine.kernel.Kernels.INPUT_SIDE;

import io.github.elic4j.internal.engine.kernel.Arena;
import io.github.elic4j.internal.engine.kernel.Slice;
import io.github.elic4j.internal.engine.weights.Phases;
import io.github.elic4j.internal.engine.weights.WinogradFilter;
import io.github.elic4j.internal.engine.weights.WinogradFilter.Span;
import io.github.elic4j.internal.pixels.Rect;

/**
 * A map that a {@link WinogradStage} reads, and the weights that it reads it with. In each method, {@code area} is what the stage's patches
 * cover.
 *
 * @param writer the stage that brings the map up to date
 */
record WinogradInput(WinogradFilter filter, Stage writer, Buffer buffer) {
    int channels() {
        return Arena.padded(filter.conv().in());
    }

    /** Where the columns of a span lie in the map's rows. */
    int[] columns(Rect area, Span span) {
        int count = PATCH * Math.ceilDiv(area.width(), PATCH) + INPUT_SIDE - PATCH;
        return buffer.map().columnOffsets(step() * (area.x() + span.start()) + span.inPhase(), step(), count);
    }

    /** Where the rows of a span lie for one row of patches. Those outside the map are {@code outside}. */
    Slice[] rows(Rect area, Span span, int patchRow, Slice outside) {
        FeatureMap map = buffer.map();
        Slice[] rows = new Slice[INPUT_SIDE];
        for (int i = 0; i < INPUT_SIDE; i++) {
            int y = step() * (area.y() + PATCH * patchRow + span.start() + i) + span.inPhase();
            rows[i] = y < map.area().y() || y >= map.area().bottom()
                    ? outside
                    : map.patchRow((y - map.area().y()) / PATCH).plus(map.rowOffset(y));
        }
        return rows;
    }

    /** The map's first patch row that this row of patches may read. */
    int firstRow(Rect area, int patchRow) {
        return rowAt(area, patchRow, -PATCH + 1);
    }

    /** Has the writer make what the rows of patches before {@code end} read. */
    void require(Rect area, int end) {
        int lastStart = -1;
        for (WinogradFilter.Part part : filter.parts()) {
            lastStart = Math.max(lastStart, part.rows().start());
        }
        writer.require(rowAt(area, end, lastStart + 1) + 1);
    }

    /** The map's patch row at an offset from the top of a row of patches. */
    private int rowAt(Rect area, int patchRow, int offset) {
        return Math.floorDiv(
                step() * (area.y() + PATCH * patchRow + offset)
                        - buffer.map().area().y(),
                PATCH);
    }

    private int step() {
        return Phases.inStep(filter.conv());
    }
}
