package io.github.elic4j.internal.pixels;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntUnaryOperator;

/**
 * Shrinks a region: each new pixel is the mean of the area that it covers. Pieces of rows may come in any order and from several
 * threads. The sums are whole numbers, so the order changes nothing, and they are held only until their area is complete.
 */
public final class AreaAverage {
    /** Takes finished pixels, from several threads. */
    public interface Output {
        void write(int x, int y, int count, byte[] samples);
    }

    /** New pixels are summed in runs of this many. */
    private static final int RUN = 64;

    private final Rect region;
    private final int cell;
    private final Rect result;
    private final int bands;
    private final Output out;
    private final Map<Long, Run> open = new ConcurrentHashMap<>();

    /**
     * @param cell the side of the square of the picture that one given sample stands for
     * @param result the new size, which is no larger than the region's
     */
    public AreaAverage(Rect region, int cell, Rect result, int bands, Output out) {
        this.region = region;
        this.cell = cell;
        this.result = result;
        this.bands = bands;
        this.out = out;
    }

    // Lengths are in units that make both grids whole. Across, an old pixel has result.width() of them and a new one
    // region.width().

    private long left(int x) {
        return (long) (Math.max(region.x(), Math.min(region.right(), x * cell)) - region.x()) * result.width();
    }

    private long top(int y) {
        return (long) (Math.max(region.y(), Math.min(region.bottom(), y * cell)) - region.y()) * result.height();
    }

    /** Adds a piece of a row, whose place is counted in cells. The mean is weighted by {@code weights}, which are above 0. */
    public void add(int x, int y, int count, byte[] samples, IntUnaryOperator weights) {
        long start = left(x);
        long end = left(x + count);
        int first = (int) (start / region.width());
        int last = (int) ((end - 1) / region.width());
        long[] sums = across(x, count, samples, weights, last - first + 1);
        for (long from = top(y), to; from < top(y + 1); from = to) {
            int row = (int) (from / region.height());
            to = Math.min(top(y + 1), (row + 1L) * region.height());
            for (int column = first / RUN * RUN; column <= last; column += RUN) {
                long key = (long) row * result.width() + column;
                Run run = open.computeIfAbsent(key, Run::new);
                long covered = Math.min(end, ((long) column + RUN) * region.width())
                        - Math.max(start, (long) column * region.width());
                if (run.add(sums, first, to - from, covered)) {
                    open.remove(key);
                    run.write();
                }
            }
        }
    }

    /** For each new column that the piece touches, the sum of each band and then that of the weights. */
    private long[] across(int x, int count, byte[] samples, IntUnaryOperator weights, int columns) {
        long[] sums = new long[columns * (bands + 1)];
        long position = left(x);
        long edge = (position / region.width() + 1) * region.width();
        for (int i = 0, at = 0; i < count; i++) {
            int weight = weights.applyAsInt(x + i);
            for (long end = left(x + i + 1), stop; position < end; position = stop) {
                stop = Math.min(end, edge);
                long share = (stop - position) * weight;
                for (int band = 0; band < bands; band++) {
                    sums[at + band] += share * (samples[i * bands + band] & 255);
                }
                sums[at + bands] += share;
                if (stop == edge) {
                    edge += region.width();
                    at += bands + 1;
                }
            }
        }
        return sums;
    }

    private final class Run {
        private final int x;
        private final int y;
        private final int count;
        private final long[] sums;
        private long areaLeft;

        Run(long key) {
            x = (int) (key % result.width());
            y = (int) (key / result.width());
            count = Math.min(RUN, result.width() - x);
            sums = new long[count * (bands + 1)];
            areaLeft = count * region.area();
        }

        /** Returns whether that completes it. */
        synchronized boolean add(long[] across, int firstColumn, long height, long width) {
            int offset = (x - firstColumn) * (bands + 1);
            for (int i = Math.max(0, -offset); i < Math.min(sums.length, across.length - offset); i++) {
                sums[i] += height * across[offset + i];
            }
            areaLeft -= height * width;
            return areaLeft == 0;
        }

        void write() {
            byte[] samples = new byte[count * bands];
            for (int pixel = 0, at = 0; pixel < count; pixel++, at += bands + 1) {
                for (int band = 0; band < bands; band++) {
                    samples[pixel * bands + band] =
                            (byte) ((sums[at + band] + sums[at + bands] / 2) / sums[at + bands]);
                }
            }
            out.write(x, y, count, samples);
        }
    }
}
