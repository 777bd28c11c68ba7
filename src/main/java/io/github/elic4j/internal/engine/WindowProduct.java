package io.github.elic4j.internal.engine;

import io.github.elic4j.internal.engine.kernel.Arena;
import io.github.elic4j.internal.engine.kernel.Matrix;
import io.github.elic4j.internal.engine.kernel.Slice;
import io.github.elic4j.internal.engine.kernel.Split;
import io.github.elic4j.internal.pixels.Rect;
import java.util.Arrays;

/** A linear layer whose weights are no part of the network. At each position it reads the first channels of ŷ at 3x3 positions, and a 1. */
public final class WindowProduct {
    /** Takes the outputs of one row, position after position, on any thread. */
    public interface Rows {
        void accept(int y, float[] values, int at);
    }

    /** What is read in one tile. All of it counts as 0 outside the tile. */
    public record Inputs(FeatureMap yHat, int channels) {
        public int length() {
            return 9 * channels + 1;
        }

        public void gather(int x, int y, float[] to, int at) {
            for (int tap = 0; tap < 9; tap++) {
                copy(x + tap % 3 - 1, y + tap / 3 - 1, to, at + tap * channels);
            }
            to[at + length() - 1] = isInside(x, y) ? 1 : 0;
        }

        private void copy(int x, int y, float[] to, int at) {
            if (isInside(x, y)) {
                System.arraycopy(yHat.data(y), yHat.index(x, y), to, at, channels);
            } else {
                Arrays.fill(to, at, at + channels, 0);
            }
        }

        private boolean isInside(int x, int y) {
            return x >= 0 && y >= 0 && x < yHat.width() && y < yHat.height();
        }
    }

    private WindowProduct() {}

    /**
     * @param weights [input, output], with a multiple of {@link Arena#LINE} outputs
     * @param area the positions wanted, which may reach past the tile
     */
    public static void apply(Session session, Inputs inputs, float[] weights, Rect area, Rows out) {
        int length = inputs.length();
        int outputs = weights.length / length;
        Matrix matrix = new Matrix.Source(weights, 0, outputs, 1, length, outputs)
                .pack(false, session.kernels(0), session.arena());
        int stride = Arena.padded(length);
        int rows = Split.wholeRows(area.width());
        session.reserveScratch(rows * (stride + outputs));
        session.workers().forEach(area.height(), (row, worker) -> {
            Slice windows = session.scratch(worker);
            Slice sums = windows.plus(rows * stride);
            for (int i = 0; i < rows; i++) {
                inputs.gather(area.x() + i, area.y() + row, windows.data(), windows.at() + i * stride);
            }
            session.kernels(worker).multiply(windows, stride, rows, matrix, null, sums, outputs, null);
            out.accept(area.y() + row, sums.data(), sums.at());
        });
    }
}
