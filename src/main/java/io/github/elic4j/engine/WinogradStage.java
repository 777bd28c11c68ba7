package io.github.elic4j.engine;

import static io.github.elic4j.engine.FeatureMap.BLOCK;
import static io.github.elic4j.engine.Kernels.PLANES;
import static io.github.elic4j.engine.Kernels.TILE;

import io.github.elic4j.engine.Kernels.Tiles;
import io.github.elic4j.engine.WinogradFilter.Part;
import io.github.elic4j.engine.WinogradFilter.Span;
import io.github.elic4j.engine.WinogradFilter.Strip;
import io.github.elic4j.model.Layer.Conv;
import java.util.Arrays;
import java.util.List;

/**
 * A convolution wider than 1x1: transform the tiles, multiply plane by plane, transform back. Tiles lie on the
 * picture's own grid, so bands and regions do not change a bit of the result.
 */
final class WinogradStage extends Stage {
    /** The floats in a band of output: enough work to hide the wait at its end, and still within the last-level cache. */
    private static final int BAND_LENGTH = Memory.TIGHT ? 100_000 : 300_000;

    /** The tiles that pay for transforming weights that are not kept. With fewer to each, threads share the weights. */
    private static final int TILES_PER_TRANSFORM = Memory.TIGHT ? 32 : 64;

    private static final int MIN_TILES_ALONE = 24;

    private final WinogradFilter filter;
    private final Stage writer;
    private final Buffer input;
    private final Finish finish;
    private final int inStep;
    private final int outStep;
    private final int inChannels;
    private final int outChannels;
    /** The area that the tiles cover: the output's, but at the input's resolution if that is lower. */
    private final Rect area;

    private final int tileColumns;
    private final int[][] inColumns;
    private final int[][] outColumns;
    private final int tilesPerTask;

    WinogradStage(Session session, Conv conv, Stage writer, Buffer input, FeatureMap output) {
        super(session, output);
        this.filter = session.filter(conv);
        this.writer = writer;
        this.input = input;
        this.finish = session.finish(conv, conv.relu());
        this.inStep = Weights.inStep(filter.conv());
        this.outStep = Weights.outStep(filter.conv());
        this.inChannels = Memory.padded(filter.conv().in());
        this.outChannels = output.stride();
        this.area = output.area().cells(outStep);
        this.tileColumns = ceilDiv(area.width(), BLOCK);
        int wanted = Math.max(session.kernels(0).preferredRows(), filter.keepsPlanes() ? 0 : TILES_PER_TRANSFORM);
        int fitInSlab =
                (Memory.SLAB - filter.scratchLength()) / (PLANES * (inChannels + outChannels)) - 2 * Kernels.ROWS;
        this.tilesPerTask = Math.min(wanted, Math.max(fitInSlab, TILES_PER_TRANSFORM));
        List<Part> parts = filter.parts();
        this.inColumns = new int[parts.size()][BLOCK * tileColumns + TILE - BLOCK];
        this.outColumns = new int[parts.size()][BLOCK * tileColumns];
        for (int p = 0; p < parts.size(); p++) {
            Span span = parts.get(p).columns();
            fillColumns(inColumns[p], input.map(), inStep * (area.x() + span.start()) + span.inPhase(), inStep);
            fillColumns(outColumns[p], output, outStep * area.x() + span.outPhase(), outStep);
        }
        input.hold(() -> done() == output.blockRows() ? Integer.MAX_VALUE : inputRow(done() / outStep, -BLOCK + 1));
        if (outStep > 1) {
            // Phases are written one after another over two rows, so this map cannot be a single run.
            this.output.hold(this::done);
        }
    }

    private static void fillColumns(int[] columns, FeatureMap map, int first, int step) {
        for (int i = 0; i < columns.length; i++) {
            columns[i] = map.columnOffset(first + i * step);
        }
    }

    /** The input's block row at an offset from the top of a row of tiles. */
    private int inputRow(int tileRow, int offset) {
        return Math.floorDiv(
                inStep * (area.y() + BLOCK * tileRow + offset)
                        - input.map().area().y(),
                BLOCK);
    }

    @Override
    protected int bandRows() {
        int chosen = session.bandBlocks();
        if (chosen > 0) {
            return ceilDiv(chosen, output.map().blockColumns());
        }
        int threads = session.workers().threads();
        int tiles = Math.max(
                threads * (Memory.TIGHT ? Math.min(tilesPerTask, TILES_PER_TRANSFORM) : tilesPerTask),
                BAND_LENGTH / (FeatureMap.BLOCK_POSITIONS * Math.max(48, outChannels)) / (outStep * outStep));
        return outStep * Math.max(1, (tiles + tileColumns / 3) / tileColumns);
    }

    @Override
    protected int stopAtOrAfter(int row) {
        return ceilDiv(row, outStep) * outStep;
    }

    @Override
    protected int maxRun() {
        return outStep * Math.min(tileColumns, tilesPerTask + Kernels.ROWS);
    }

    @Override
    protected void prepare(int end) {
        int lastStart = -1;
        for (Part part : filter.parts()) {
            lastStart = Math.max(lastStart, part.rows().start());
        }
        writer.require(inputRow(ceilDiv(end, outStep), lastStart + 1) + 1);
    }

    @Override
    protected void finishBand() {
        input.releaseUnneeded(session);
    }

    @Override
    protected void compute(int from, int end) {
        int firstRow = from / outStep;
        int rows = ceilDiv(end, outStep) - firstRow;
        int threads = session.workers().threads();
        if (!filter.keepsPlanes() && rows * tileColumns < threads * MIN_TILES_ALONE && threads > 1) {
            int tiles = rows * tileColumns;
            session.reserveScratch(filter.scratchLength());
            Slice in = session.shared(0, planesLength(tiles, inChannels));
            Slice out = session.shared(1, planesLength(tiles, outChannels));
            new Batch(new Rect(0, firstRow, tileColumns, rows), 0, tiles, in, out).runTogether();
            return;
        }
        // Each thread has the same columns in every stage, if they can be shared out evenly enough.
        int lanes = tileColumns % threads == 0 || tileColumns >= 8 * threads ? threads : 1;
        int widest = ceilDiv(tileColumns, lanes);
        Split largest = Split.of(rows * widest, tilesPerTask, threads / lanes);
        int tasks = largest.parts();
        session.reserveScratch(filter.scratchLength()
                + planesLength(largest.largest(), inChannels)
                + planesLength(largest.largest(), outChannels)
                + planeStride(largest.largest(), inChannels));
        session.workers().forEachInShares(lanes * tasks, (task, worker) -> {
            int lane = task / tasks;
            int left = tileColumns * lane / lanes;
            Rect tiles = new Rect(left, firstRow, tileColumns * (lane + 1) / lanes - left, rows);
            Split split = new Split(rows * tiles.width(), tasks);
            int count = split.size(task % tasks);
            Slice out = session.scratch(worker).plus(filter.scratchLength());
            // Where it can, a plane of sums overwrites the plane of inputs before it, which is still in cache.
            boolean overlap = filter.parts().size() == 1 && filter.keepsPlanes() && outChannels <= inChannels;
            Slice in = out.plus(overlap ? planeStride(count, inChannels) : planesLength(count, outChannels));
            new Batch(tiles, split.start(task % tasks), count, in, out).runAlone(worker);
        });
    }

    /** The extra line keeps the planes from sharing cache sets. */
    private static int planeStride(int tiles, int channels) {
        return Split.wholeRows(tiles) * channels + Memory.LINE;
    }

    private static int planesLength(int tiles, int channels) {
        return PLANES * planeStride(tiles, channels);
    }

    /** Consecutive tiles of a rectangle of them, with room for their planes before and after the product. */
    private final class Batch {
        private final Rect lane;
        private final int first;
        private final int tiles;
        private final Slice in;
        private final Slice out;
        private final int inStride;
        private final int outStride;

        Batch(Rect lane, int first, int tiles, Slice in, Slice out) {
            this.lane = lane;
            this.first = first;
            this.tiles = tiles;
            this.in = in;
            this.out = out;
            this.inStride = planeStride(tiles, inChannels);
            this.outStride = planeStride(tiles, outChannels);
        }

        void runAlone(int worker) {
            for (int p = 0; p < filter.parts().size(); p++) {
                Part part = filter.parts().get(p);
                if (readsNewInput(p)) {
                    transformInput(p, 0, tiles, worker);
                }
                for (Strip strip : part.strips()) {
                    for (int row = 0; row < TILE; row++) {
                        multiply(part, strip, row, worker);
                    }
                }
                if (part.last()) {
                    transformOutput(p, 0, tiles, worker);
                }
            }
        }

        void runTogether() {
            Workers workers = session.workers();
            Split tasks = Split.of(tiles, MIN_TILES_ALONE, workers.threads());
            for (int i = 0; i < filter.parts().size(); i++) {
                int p = i;
                Part part = filter.parts().get(p);
                List<Strip> strips = part.strips();
                if (readsNewInput(p)) {
                    workers.forEachInShares(
                            tasks.parts(),
                            (task, worker) -> transformInput(p, tasks.start(task), tasks.size(task), worker));
                }
                workers.forEachInShares(
                        TILE * strips.size(),
                        (task, worker) -> multiply(part, strips.get(task / TILE), task % TILE, worker));
                if (part.last()) {
                    workers.forEachInShares(
                            tasks.parts(),
                            (task, worker) -> transformOutput(p, tasks.start(task), tasks.size(task), worker));
                }
            }
        }

        private boolean readsNewInput(int p) {
            Part part = filter.parts().get(p);
            Part previous = filter.parts().get(Math.max(p - 1, 0));
            return p == 0
                    || !part.rows().readsSameAs(previous.rows())
                    || !part.columns().readsSameAs(previous.columns());
        }

        private void transformInput(int p, int start, int count, int worker) {
            Span span = filter.parts().get(p).rows();
            FeatureMap map = input.map();
            Slice[] rows = new Slice[TILE];
            for (int tile = start, run; tile < start + count; tile += run) {
                int column = lane.x() + (first + tile) % lane.width();
                int top = area.y() + BLOCK * (lane.y() + (first + tile) / lane.width()) + span.start();
                run = Math.min(start + count - tile, lane.right() - column);
                for (int i = 0; i < TILE; i++) {
                    int y = inStep * (top + i) + span.inPhase();
                    rows[i] = y < map.area().y() || y >= map.area().bottom()
                            ? new Slice(in.data(), Memory.OUTSIDE)
                            : map.blockRow((y - map.area().y()) / BLOCK).plus(map.rowOffset(y));
                }
                session.kernels(worker)
                        .toPlanes(
                                new Tiles(rows, inColumns[p], column, run),
                                inChannels,
                                in.plus(tile * inChannels),
                                inStride);
            }
        }

        private void multiply(Part part, Strip strip, int row, int worker) {
            Kernels kernels = session.kernels(worker);
            filter.forEachPlane(part, strip, row, kernels, session.scratch(worker), (plane, weights) -> {
                Slice sums = out.plus(plane * outStride + strip.firstOutput());
                if (weights != null) {
                    kernels.multiply(
                            in.plus(plane * inStride),
                            inChannels,
                            Split.wholeRows(tiles),
                            weights,
                            part.first() ? null : sums,
                            sums,
                            outChannels,
                            null);
                } else if (part.first()) {
                    for (int at = sums.at(); at < sums.at() + tiles * outChannels; at += outChannels) {
                        Arrays.fill(sums.data(), at, at + strip.outputs(), 0);
                    }
                }
            });
        }

        private void transformOutput(int p, int start, int count, int worker) {
            Span span = filter.parts().get(p).rows();
            FeatureMap map = output.map();
            Slice[] rows = new Slice[BLOCK];
            for (int tile = start, run; tile < start + count; tile += run) {
                int column = lane.x() + (first + tile) % lane.width();
                int tileRow = lane.y() + (first + tile) / lane.width();
                run = Math.min(start + count - tile, lane.right() - column);
                int block = outStep * column;
                for (int i = 0; i < BLOCK; i++) {
                    int y = outStep * (BLOCK * tileRow + i) + span.outPhase();
                    rows[i] = y >= map.height()
                            ? new Slice(out.data(), Memory.OUTSIDE)
                            : output.run(y / BLOCK, block, worker).plus(map.rowOffset(y) - block * map.blockLength());
                }
                session.kernels(worker)
                        .fromPlanes(
                                out.plus(tile * outChannels),
                                outStride,
                                outChannels,
                                new Tiles(rows, outColumns[p], column, run),
                                finish);
                if (p == filter.parts().size() - 1) {
                    for (int row = outStep * tileRow; row < Math.min(outStep * (tileRow + 1), map.blockRows()); row++) {
                        runFollowers(row, block, Math.min(outStep * run, map.blockColumns() - block), worker);
                    }
                }
            }
        }
    }
}
