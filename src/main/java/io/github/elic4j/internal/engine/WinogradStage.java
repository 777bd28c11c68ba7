package io.github.elic4j.internal.engine;

import static io.github.elic4j.internal.engine.FeatureMap.PATCH;
import static io.github.elic4j.internal.engine.kernel.Kernels.INPUT_SIDE;
import static io.github.elic4j.internal.engine.kernel.Kernels.PLANES;
import static java.lang.Math.ceilDiv;

import io.github.elic4j.internal.engine.kernel.Arena;
import io.github.elic4j.internal.engine.kernel.Finish;
import io.github.elic4j.internal.engine.kernel.Kernels;
import io.github.elic4j.internal.engine.kernel.Kernels.PatchRun;
import io.github.elic4j.internal.engine.kernel.Slice;
import io.github.elic4j.internal.engine.kernel.Split;
import io.github.elic4j.internal.engine.weights.Phases;
import io.github.elic4j.internal.engine.weights.WinogradFilter.Part;
import io.github.elic4j.internal.engine.weights.WinogradFilter.Span;
import io.github.elic4j.internal.engine.weights.WinogradFilter.Strip;
import io.github.elic4j.internal.pixels.Rect;
import io.github.elic4j.internal.runtime.MemoryBudget;
import io.github.elic4j.internal.runtime.Workers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A convolution wider than 1x1: transform the patches, multiply plane by plane, transform back. Patches lie on the
 * picture's own grid, so bands and regions do not change a bit of the result. It may also be the sum of several convolutions,
 * if none of them raises the resolution; they then share the transform back.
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

    /**
     * One part of one input's filter.
     *
     * @param first whether it begins a sum, and {@code last} whether it ends one
     * @param readsAnew whether it reads other positions than the term before it
     */
    @SuppressWarnings("ArrayRecordComponent")
    private record Term(
            WinogradInput input,
            Part part,
            boolean first,
            boolean last,
            boolean readsAnew,
            int[] inColumns,
            int[] outColumns) {}

    private final List<WinogradInput> inputs;
    private final List<Term> terms = new ArrayList<>();
    private final Finish finish;
    private final int outStep;
    private final int outChannels;
    /** The area that the patches cover: the output's, but at the input's resolution if that is lower. */
    private final Rect area;

    private final int patchColumns;
    private final int patchesPerTask;

    // Over all inputs: whether no weights need transforming, and the most room that one takes.
    private boolean keepsPlanes = true;
    private int inChannels;
    private int weightsLength;

    WinogradStage(Session session, List<WinogradInput> inputs, Finish finish, FeatureMap output) {
        super(session, output);
        this.inputs = inputs;
        this.finish = finish;
        this.outStep = Phases.outStep(inputs.getFirst().filter().conv());
        this.outChannels = output.stride();
        this.area = output.area().cells(outStep);
        this.patchColumns = ceilDiv(area.width(), PATCH);
        for (int i = 0; i < inputs.size(); i++) {
            add(inputs.get(i), i == 0, i == inputs.size() - 1);
        }
        int wanted = Math.max(session.kernels(0).preferredRows(), keepsPlanes ? 0 : PATCHES_PER_TRANSFORM);
        int fitInSlab = (Arena.SLAB - weightsLength) / (PLANES * (inChannels + outChannels)) - 2 * Kernels.ROWS;
        this.patchesPerTask = Math.min(wanted, Math.max(fitInSlab, PATCHES_PER_TRANSFORM));
        if (outStep > 1) {
            // Phases are written one after another over two rows, so this map cannot be a single run.
            this.output.hold(this::done);
        }
    }

    private void add(WinogradInput input, boolean first, boolean last) {
        keepsPlanes &= input.filter().keepsPlanes();
        inChannels = Math.max(inChannels, input.channels());
        weightsLength = Math.max(weightsLength, input.filter().scratchLength());
        FeatureMap map = output.map();
        input.buffer()
                .hold(() -> done() == map.patchRows() ? Integer.MAX_VALUE : input.firstRow(area, done() / outStep));
        Part previous = null;
        for (Part part : input.filter().parts()) {
            terms.add(new Term(
                    input,
                    part,
                    first && part.first(),
                    last && part.last(),
                    previous == null
                            || !part.rows().readsSameAs(previous.rows())
                            || !part.columns().readsSameAs(previous.columns()),
                    input.columns(area, part.columns()),
                    map.columnOffsets(outStep * area.x() + part.columns().outPhase(), outStep, PATCH * patchColumns)));
            previous = part;
        }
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
        if (MemoryBudget.ROOMY && keepsPlanes && threads > 2) {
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
        for (WinogradInput input : inputs) {
            input.require(area, ceilDiv(end, outStep));
        }
    }

    @Override
    protected void finishBand() {
        for (WinogradInput input : inputs) {
            input.buffer().releaseUnneeded(session);
        }
    }

    @Override
    protected void compute(int from, int end) {
        int firstRow = from / outStep;
        int rows = ceilDiv(end, outStep) - firstRow;
        int threads = session.workers().threads();
        if (!keepsPlanes && rows * patchColumns < threads * MIN_PATCHES_ALONE && threads > 1) {
            int patches = rows * patchColumns;
            session.reserveScratch(weightsLength);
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
        session.reserveScratch(weightsLength
                + planesLength(largest.largest(), inChannels)
                + planesLength(largest.largest(), outChannels)
                + planeStride(largest.largest(), inChannels));
        session.workers().forEachInShares(lanes * tasks, (task, worker) -> {
            int lane = task / tasks;
            int left = patchColumns * lane / lanes;
            Rect patches = new Rect(left, firstRow, patchColumns * (lane + 1) / lanes - left, rows);
            Split split = new Split(rows * patches.width(), tasks);
            int count = split.size(task % tasks);
            Slice out = session.scratch(worker).plus(weightsLength);
            // Where it can, a plane of sums overwrites the plane of inputs before it, which is still in cache.
            boolean overlap = terms.size() == 1 && keepsPlanes && outChannels <= inChannels;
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
        private final int outStride;

        Batch(Rect lane, int first, int patches, Slice in, Slice out) {
            this.lane = lane;
            this.first = first;
            this.patches = patches;
            this.in = in;
            this.out = out;
            this.outStride = planeStride(patches, outChannels);
        }

        /** @param inOrder whether the planes must be multiplied one after another */
        void run(Steps steps, Split pieces, boolean inOrder) {
            for (int i = 0; i < terms.size(); i++) {
                Term term = terms.get(i);
                boolean endsPatches = i == terms.size() - 1;
                if (term.readsAnew()) {
                    steps.forEach(
                            pieces.parts(),
                            (piece, worker) -> transformInput(term, pieces.start(piece), pieces.size(piece), worker));
                }
                List<Strip> strips = term.part().strips();
                int rows = INPUT_SIDE * strips.size();
                int each = inOrder ? rows : 1;
                steps.forEach(rows / each, (piece, worker) -> {
                    for (int row = piece * each; row < (piece + 1) * each; row++) {
                        multiply(term, strips.get(row / INPUT_SIDE), row % INPUT_SIDE, worker);
                    }
                });
                if (term.last()) {
                    steps.forEach(
                            pieces.parts(),
                            (piece, worker) -> transformOutput(
                                    term, endsPatches, pieces.start(piece), pieces.size(piece), worker));
                }
            }
        }

        private void transformInput(Term term, int start, int count, int worker) {
            int channels = term.input().channels();
            Slice outside = new Slice(in.data(), Arena.OUTSIDE);
            for (int patch = start, run; patch < start + count; patch += run) {
                int column = lane.x() + (first + patch) % lane.width();
                int patchRow = lane.y() + (first + patch) / lane.width();
                run = Math.min(start + count - patch, lane.right() - column);
                Slice[] rows = term.input().rows(area, term.part().rows(), patchRow, outside);
                session.kernels(worker)
                        .toPlanes(
                                new PatchRun(rows, term.inColumns(), column, run),
                                channels,
                                in.plus(patch * channels),
                                planeStride(patches, channels));
            }
        }

        private void multiply(Term term, Strip strip, int row, int worker) {
            Kernels kernels = session.kernels(worker);
            int channels = term.input().channels();
            int inStride = planeStride(patches, channels);
            term.input()
                    .filter()
                    .forEachPlane(term.part(), strip, row, kernels, session.scratch(worker), (plane, weights) -> {
                        Slice sums = out.plus(plane * outStride + strip.firstOutput());
                        if (weights != null) {
                            kernels.multiply(
                                    in.plus(plane * inStride),
                                    channels,
                                    Split.wholeRows(patches),
                                    weights,
                                    term.first() ? null : sums,
                                    sums,
                                    outChannels,
                                    null);
                        } else if (term.first()) {
                            for (int at = sums.at(); at < sums.at() + patches * outChannels; at += outChannels) {
                                Arrays.fill(sums.data(), at, at + strip.outputs(), 0);
                            }
                        }
                    });
        }

        private void transformOutput(Term term, boolean endsPatches, int start, int count, int worker) {
            Span span = term.part().rows();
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
                                new PatchRun(rows, term.outColumns(), column, run),
                                finish);
                if (endsPatches) {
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
