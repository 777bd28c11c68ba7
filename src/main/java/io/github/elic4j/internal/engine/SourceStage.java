package io.github.elic4j.internal.engine;

import static io.github.elic4j.internal.engine.FeatureMap.PATCH;
import static java.lang.Math.ceilDiv;

import io.github.elic4j.internal.pixels.Rect;

/** The first stage of a pipeline, whose rows come from outside. */
final class SourceStage extends Stage {
    private static final int BAND_PATCHES = 96;

    private final int rowMultiple;
    private final RowSource source;

    SourceStage(Session session, FeatureMap output, int rowMultiple, RowSource source) {
        super(session, output);
        this.rowMultiple = rowMultiple;
        this.source = source;
        // The source writes whole rows, so they must exist even if only followers read them.
        this.output.hold(this::done);
    }

    @Override
    protected int bandRows() {
        // Sources give each row of positions to one thread.
        return Math.max(
                ceilDiv(BAND_PATCHES, output.map().patchColumns()),
                ceilDiv(session.workers().threads(), PATCH));
    }

    @Override
    protected int stopAtOrAfter(int row) {
        int top = output.map().area().y();
        return ceilDiv(ceilDiv(top + PATCH * row, rowMultiple) * rowMultiple - top, PATCH);
    }

    @Override
    protected int maxRun() {
        return Math.max(1, session.kernels(0).preferredRows() / PATCH);
    }

    @Override
    protected void compute(int from, int end) {
        FeatureMap map = output.map();
        Rect area = map.area();
        source.fill(
                map, new Rect(area.x(), area.y() + PATCH * from, area.width(), PATCH * (end - from)).intersect(area));
        if (hasFollowers()) {
            int runs = ceilDiv(map.patchColumns(), maxRun());
            session.workers().forEach((end - from) * runs, (task, worker) -> {
                int column = task % runs * maxRun();
                runFollowers(from + task / runs, column, Math.min(maxRun(), map.patchColumns() - column), worker);
            });
        }
    }
}
