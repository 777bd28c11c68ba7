package io.github.elic4j.internal.engine;

import static io.github.elic4j.internal.engine.FeatureMap.PATCH;
import static io.github.elic4j.internal.engine.kernel.Kernels.INPUT_SIDE;
import static io.github.elic4j.internal.engine.kernel.Kernels.PLANES;
import static java.lang.Math.ceilDiv;

import io.github.elic4j.internal.engine.WinogradFilter.Part;
import io.github.elic4j.internal.engine.WinogradFilter.Span;
import io.github.elic4j.internal.engine.WinogradFilter.Strip;
import io.github.elic4j.internal.engine.kernel.Arena;
import io.github.elic4j.internal.engine.kernel.Finish;
import io.github.elic4j.internal.engine.kernel.Kernels;
import io.github.elic4j.internal.engine.kernel.Kernels.PatchRun;
import io.github.elic4j.internal.engine.kernel.Slice;
import io.github.elic4j.internal.engine.kernel.Split;
import io.github.elic4j.internal.model.Layer.Conv;
import io.github.elic4j.internal.pixels.Rect;
import io.github.elic4j.internal.runtime.MemoryBudget;
import io.github.elic4j.internal.runtime.Workers;
import java.util.Arrays;
import java.util.List;

/**
 * A convolution wider than 1x1: transform the patches, multiply plane by plane, transform back. Patches lie on the
 * picture's own grid, so bands and regions do not change a bit of the result.
 */
final class WinogradStage extends Stage {
    /** The floats in a band of output: enough work to hide the wait at its end, and still within the last-level cache. */
    private static final int BAND_LENGTH = MemoryBudget.TIGHT ? 100_000 : 300_000;

    /** The patches that pay for transforming weights that are not kept. With fewer to each, threads share the weights. */
    private static final int PATCHES_PER_TRANSFORM = MemoryBudget.TIGHT ? 32 : 64;

    private static final int MIN_PATCHES_ALONE = 24;

    /** With one task for each of many threads, every step would wait for the slowest. */
    private static final int TASKS_PER_THREAD = 4;

    /** For the transforms, so that a thread that is done early can take some of them. */
    private static final int PIECES_PER_TASK = 3;

    private final WinogradFilter filter;
    private final Stage writer;
    private final Buffer input;
    private final Finish finish;
    private final int inStep;
    private final int outStep;
    private final int inChannels;
    private final int outChannels;
    /** The area that the patches cover: the output's, but at the input's resolution if that is lower. */
    private final Rect area;

    private final int patchColumns;
    private final int[][] inColumns;
    private final int[][] outColumns;
    private final int patchesPerTask;

    WinogradStage(Session session, Conv conv, Stage writer, Buffer input, FeatureMap output) {
        super(session, output);
        this.filter = session.filter(conv);
        this.writer = writer;
        this.input = input;
        this.finish = session.finish(conv, conv.relu());
        this.inStep = Phases.inStep(filter.conv());
        this.outStep = Phases.outStep(filter.conv());
        this.inChannels = Arena.padded(filter.conv().in());
        this.outChannels = output.stride();
        this.area = output.area().cells(outStep);
        this.patchColumns = ceilDiv(area.width(), PATCH);
        int wanted = Math.max(session.kernels(0).preferredRows(), filter.keepsPlanes() ? 0 : PATCHES_PER_TRANSFORM);
        int fitInSlab =
                (Arena.SLAB - filter.scratchLength()) / (PLANES * (inChannels + outChannels)) - 2 * Kernels.ROWS;
        this.patchesPerTask = Math.min(wanted, Math.max(fitInSlab, PATCHES_PER_TRANSFORM));
        List<Part> parts = filter.parts();
        this.inColumns = new int[parts.size()][PATCH * patchColumns + INPUT_SIDE - PATCH];
        this.outColumns = new int[parts.size()][PATCH * patchColumns];
        for (int p = 0; p < parts.size(); p++) {
            Span span = parts.get(p).columns();
            fillColumns(inColumns[p], input.map(), inStep * (area.x() + span.start()) + span.inPhase(), inStep);
            fillColumns(outColumns[p], output, outStep * area.x() + span.outPhase(), outStep);
        }
        input.hold(() -> done() == output.patchRows() ? Integer.MAX_VALUE : inputRow(done() / outStep, -PATCH + 1));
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

    /** The input's patch row at an offset from the top of a row of patches. */
    private int inputRow(int patchRow, int offset) {
        return Math.floorDiv(
                inStep * (area.y() + PATCH * patchRow + offset)
                        - input.map().area().y(),
                PATCH);
    }

    @Override
    protected int bandRows() {
        int chosen = session.bandPatches();
        if (chosen > 0) {
            return ceilDiv(chosen, output.map().patchColumns());
        }
        int threads = session.workers().threads();
        int patches = Math.max(
                threads * (MemoryBudget.TIGHT ? Math.min(patchesPerTask, PATCHES_PER_TRANSFORM) : patchesPerTask),
                BAND_LENGTH / (FeatureMap.PATCH_POSITIONS * Math.max(48, outChannels)) / (outStep * outStep));
        if (MemoryBudget.ROOMY && filter.keepsPlanes() && threads > 2) {
            patches = Math.max(patches, threads * TASKS_PER_THREAD * Math.min(patchesPerTask, MIN_PATCHES_ALONE));
        }
        return outStep * Math.max(1, (patches + patchColumns / 3) / patchColumns);
    }

    @Override
    protected int stopAtOrAfter(int row) {
        return ceilDiv(row, outStep) * outStep;
    }

    @Override
    protected int maxRun() {
        return outStep * Math.min(patchColumns, patchesPerTask + Kernels.ROWS);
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
        if (!filter.keepsPlanes() && rows * patchColumns < threads * MIN_PATCHES_ALONE && threads > 1) {
            int patches = rows * patchColumns;
            session.reserveScratch(filter.scratchLength());
            Slice in = session.shared(0, planesLength(patches, inChannels));
            Slice out = session.shared(1, planesLength(patches, outChannels));
            new Batch(new Rect(0, firstRow, patchColumns, rows), 0, patches, in, out)
                    .run(session.workers()::forEachInShares, Split.of(patches, MIN_PATCHES_ALONE, threads), false);
            return;
        }
        // Each thread has the same columns in every stage, if they can be shared out evenly enough.
        int lanes = patchColumns % threads == 0 || patchColumns >= 8 * threads ? threads : 1;
        int widest = ceilDiv(patchColumns, lanes);
        Split largest = Split.of(rows * widest, patchesPerTask, threads / lanes);
        int tasks = largest.parts();
        session.reserveScratch(filter.scratchLength()
                + planesLength(largest.largest(), inChannels)
                + planesLength(largest.largest(), outChannels)
                + planeStride(largest.largest(), inChannels));
        session.workers().forEachInShares(lanes * tasks, (task, worker) -> {
            int lane = task / tasks;
            int left = patchColumns * lane / lanes;
            Rect patches = new Rect(left, firstRow, patchColumns * (lane + 1) / lanes - left, rows);
            Split split = new Split(rows * patches.width(), tasks);
            int count = split.size(task % tasks);
            Slice out = session.scratch(worker).plus(filter.scratchLength());
            // Where it can, a plane of sums overwrites the plane of inputs before it, which is still in cache.
            boolean overlap = filter.parts().size() == 1 && filter.keepsPlanes() && outChannels <= inChannels;
            Slice in = out.plus(overlap ? planeStride(count, inChannels) : planesLength(count, outChannels));
            new Batch(patches, split.start(task % tasks), count, in, out)
                    .run(
                            (pieces, piece) -> session.workers().forEachPiece(worker, pieces, piece),
                            Split.of(count, session.kernels(0).preferredRows() / PIECES_PER_TASK, 1),
                            overlap);
        });
    }

    /** The extra line keeps the planes from sharing cache sets. */
    private static int planeStride(int patches, int channels) {
        return Split.wholeRows(patches) * channels + Arena.LINE;
    }

    private static int planesLength(int patches, int channels) {
        return PLANES * planeStride(patches, channels);
    }

    /** Runs the pieces of one step of a batch, and returns when all are done. */
    private interface Steps {
        void forEach(int pieces, Workers.Task piece);
    }

    /** Consecutive patches of a rectangle of them, with room for their planes before and after the product. */
    private final class Batch {
        private final Rect lane;
        private final int first;
        private final int patches;
        private final Slice in;
        private final Slice out;
        private final int inStride;
        private final int outStride;

        Batch(Rect lane, int first, int patches, Slice in, Slice out) {
            this.lane = lane;
            this.first = first;
            this.patches = patches;
            this.in = in;
            this.out = out;
            this.inStride = planeStride(patches, inChannels);
            this.outStride = planeStride(patches, outChannels);
        }

        /** @param inOrder whether the planes must be multiplied one after another */
        void run(Steps steps, Split pieces, boolean inOrder) {
            for (int i = 0; i < filter.parts().size(); i++) {
                int p = i;
                Part part = filter.parts().get(p);
                if (readsNewInput(p)) {
                    steps.forEach(
                            pieces.parts(),
                            (piece, worker) -> transformInput(p, pieces.start(piece), pieces.size(piece), worker));
                }
                int rows = INPUT_SIDE * part.strips().size();
                int each = inOrder ? rows : 1;
                steps.forEach(rows / each, (piece, worker) -> {
                    for (int row = piece * each; row < (piece + 1) * each; row++) {
                        multiply(part, part.strips().get(row / INPUT_SIDE), row % INPUT_SIDE, worker);
                    }
                });
                if (part.last()) {
                    steps.forEach(
                            pieces.parts(),
                            (piece, worker) -> transformOutput(p, pieces.start(piece), pieces.size(piece), worker));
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
            Slice[] rows = new Slice[INPUT_SIDE];
            for (int patch = start, run; patch < start + count; patch += run) {
                int column = lane.x() + (first + patch) % lane.width();
                int top = area.y() + PATCH * (lane.y() + (first + patch) / lane.width()) + span.start();
                run = Math.min(start + count - patch, lane.right() - column);
                for (int i = 0; i < INPUT_SIDE; i++) {
                    int y = inStep * (top + i) + span.inPhase();
                    rows[i] = y < map.area().y() || y >= map.area().bottom()
                            ? new Slice(in.data(), Arena.OUTSIDE)
                            : map.patchRow((y - map.area().y()) / PATCH).plus(map.rowOffset(y));
                }
                session.kernels(worker)
                        .toPlanes(
                                new PatchRun(rows, inColumns[p], column, run),
                                inChannels,
                                in.plus(patch * inChannels),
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
                            Split.wholeRows(patches),
                            weights,
                            part.first() ? null : sums,
                            sums,
                            outChannels,
                            null);
                } else if (part.first()) {
                    for (int at = sums.at(); at < sums.at() + patches * outChannels; at += outChannels) {
                        Arrays.fill(sums.data(), at, at + strip.outputs(), 0);
                    }
                }
            });
        }

        private void transformOutput(int p, int start, int count, int worker) {
            Span span = filter.parts().get(p).rows();
            FeatureMap map = output.map();
            Slice[] rows = new Slice[PATCH];
            for (int patch = start, run; patch < start + count; patch += run) {
                int column = lane.x() + (first + patch) % lane.width();
                int patchRow = lane.y() + (first + patch) / lane.width();
                run = Math.min(start + count - patch, lane.right() - column);
                int outColumn = outStep * column;
                for (int i = 0; i < PATCH; i++) {
                    int y = outStep * (PATCH * patchRow + i) + span.outPhase();
                    rows[i] = y >= map.height()
                            ? new Slice(out.data(), Arena.OUTSIDE)
                            : output.run(y / PATCH, outColumn, worker)
                                    .plus(map.rowOffset(y) - outColumn * map.patchLength());
                }
                session.kernels(worker)
                        .fromPlanes(
                                out.plus(patch * outChannels),
                                outStride,
                                outChannels,
                                new PatchRun(rows, outColumns[p], column, run),
                                finish);
                if (p == filter.parts().size() - 1) {
                    for (int row = outStep * patchRow;
                            row < Math.min(outStep * (patchRow + 1), map.patchRows());
                            row++) {
                        runFollowers(row, outColumn, Math.min(outStep * run, map.patchColumns() - outColumn), worker);
                    }
                }
            }
        }
    }
}
