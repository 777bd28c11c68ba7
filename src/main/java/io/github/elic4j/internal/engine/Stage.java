package io.github.elic4j.internal.engine;

import java.util.ArrayList;
import java.util.List;

/**
 * One parallel step of a pipeline: something that makes rows of patches, and the position-wise layers that follow it.
 * Those run on each few patches as soon as they are made, while they are in cache.
 */
abstract class Stage {
    /** A position-wise layer over {@code count} patches of one row. */
    interface Follower {
        void apply(int row, int column, int count, int worker);
    }

    protected final Session session;
    protected final Buffer output;

    private final List<Follower> followers = new ArrayList<>();
    private final List<Stage> sideInputs = new ArrayList<>();
    private final List<Buffer> made = new ArrayList<>();
    private final List<Buffer> used = new ArrayList<>();
    private boolean banded;
    private int done;

    Stage(Session session, FeatureMap output) {
        this.session = session;
        this.output = make(output);
    }

    /** Adds a map that this stage writes first. */
    final Buffer make(FeatureMap map) {
        Buffer buffer = new Buffer(map);
        made.add(buffer);
        use(buffer, this);
        return buffer;
    }

    /** Notes that followers need the same rows of a map that {@code writer} has brought up to date. */
    final void use(Buffer buffer, Stage writer) {
        if (!used.contains(buffer)) {
            used.add(buffer);
            buffer.hold(() -> done);
        }
        if (writer != this) {
            sideInputs.add(writer);
        }
    }

    final void follow(Follower follower) {
        followers.add(follower);
    }

    /** Makes this stage, the last at its resolution, set the pace with whole bands whatever the demand. */
    final void workInBands() {
        banded = true;
    }

    /** The patch rows made so far. */
    final int done() {
        return done;
    }

    /** Makes at least the patch rows before {@code rows}. */
    final void require(int rows) {
        int total = output.map().patchRows();
        while (done < Math.min(rows, total)) {
            int band = bandRows();
            // Ending just where the demand does keeps this stage no further ahead of the next than it must be.
            int wanted = (banded ? total : Math.min(rows, total)) - done;
            int step = wanted < band + (band + 1) / 2 ? Math.max(wanted, band) : band;
            int end = Math.min(total, stopAtOrAfter(done + step));
            prepare(end);
            for (Stage side : sideInputs) {
                side.require(end);
            }
            for (Buffer buffer : made) {
                buffer.extendTo(end, maxRun(), session);
            }
            compute(done, end);
            done = end;
            finishBand();
            for (Buffer buffer : used) {
                buffer.releaseUnneeded(session);
            }
        }
    }

    protected final boolean hasFollowers() {
        return !followers.isEmpty();
    }

    protected final void runFollowers(int row, int column, int count, int worker) {
        for (Follower follower : followers) {
            follower.apply(row, column, count, worker);
        }
    }

    /** The fewest patch rows worth a step. */
    protected abstract int bandRows();

    /** The first row from this one on where a step may end. */
    protected abstract int stopAtOrAfter(int row);

    /** The most patches that one call of {@link #runFollowers} covers. */
    protected abstract int maxRun();

    /** Has earlier stages make what the rows before {@code end} need. */
    protected void prepare(int end) {}

    protected abstract void compute(int from, int end);

    protected void finishBand() {}
}
