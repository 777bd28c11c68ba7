package io.github.elic4j.internal.engine.weights;

import static io.github.elic4j.internal.engine.kernel.Kernels.TAPS;
import static io.github.elic4j.internal.model.Architecture.RGB;

import io.github.elic4j.internal.engine.kernel.Arena;
import io.github.elic4j.internal.engine.kernel.Finish;
import io.github.elic4j.internal.engine.kernel.Kernels;
import io.github.elic4j.internal.engine.kernel.Matrix;
import io.github.elic4j.internal.model.Architecture;
import io.github.elic4j.internal.model.Layer;
import io.github.elic4j.internal.model.Layer.Conv;
import io.github.elic4j.internal.model.Layer.Residual;
import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.model.Quality;
import io.github.elic4j.internal.model.Role;
import java.util.ArrayList;
import java.util.List;

/**
 * The first three layers of g_a at one quality, multiplied out so that their largest map is never computed. With x for that map, they are
 *
 * <pre>x = first(picture)    m = middle(reduce(x))    result = down(x + expand(m))</pre>
 *
 * <p>Only reduce and middle end in a ReLU, and linear layers that follow each other are one linear layer. So reduce(first(…)) is one
 * convolution of the picture, and the result is the sum of two: down(expand(…)) of the narrow m, and down(first(…)) of the picture. The
 * last has 13x13 taps, and runs as a 3x3 convolution of windows of the picture: position (x, y) holds the 5x5 pixels around (4 x, 4 y), row by row.
 */
public final class MergedStem {
    /** How many of g_a's layers it stands for. */
    public static final int LAYERS = 3;

    /** The side of a window, the pixels from one to the next, and the channels of one. */
    public static final int SIDE = 5;

    public static final int STEP = 4;
    public static final int CHANNELS = SIDE * SIDE * RGB;

    /** It is made anew for each quality. From about this size on, one picture pays for that. */
    private static final int FROM_PIXELS = 512 * 512;

    /** The floats that its weights take, which is one slab. */
    public static final int LENGTH = Arena.SMALL_SLAB;

    /**
     * What must be added at one side or corner of the result. The real layers take x to be zero outside the picture, but the merged ones
     * compute it there too.
     *
     * @param below -1 for the top, 1 for the bottom and 0 for neither; {@code right} is the same across
     * @param weights from the windows that reach past the edge, and a 1 for the bias
     */
    public record Edge(int below, int right, Matrix weights) {
        /** How many windows it reads along an axis with this direction. */
        public static int windows(int direction) {
            return direction == 0 ? TAPS : 1;
        }

        /** The offset from an output position to the first of them. */
        public static int firstWindow(int direction) {
            return direction == 0 ? -1 : Math.max(direction, 0);
        }
    }

    public final WinogradFilter reduce;
    public final Finish reduceFinish;
    public final Conv middle;
    public final WinogradFilter fromMiddle;
    public final WinogradFilter fromWindows;
    public final Finish finish;
    public final List<Edge> edges = new ArrayList<>();

    MergedStem(Network network, Quality quality, Kernels kernels) {
        List<Layer> layers = network.architecture().analysis().layers();
        Residual residual = (Residual) layers.get(1);
        Linear first = Linear.of((Conv) layers.get(0), network, quality);
        Linear reducing = Linear.of(residual.reduce(), network, quality);
        Linear expand = Linear.of(residual.expand(), network, quality);
        Linear down = Linear.of((Conv) layers.get(2), network, quality);
        Arena arena = new Arena(Arena.SMALL_SLAB);
        middle = residual.middle();

        Linear reduced = reducing.after(first, 0);
        reduce = new WinogradFilter(reduced.weights(Role.READS_PICTURE, SIDE, 2).folded(), kernels, arena);
        reduceFinish = reduced.finish(reducing.bias(), true);

        List<float[]> rows = new ArrayList<>();
        Linear[] viaTap = new Linear[SIDE * SIDE];
        for (int tap = 0; tap < viaTap.length; tap++) {
            Linear expanded = down.after(expand, tap);
            rows.addAll(List.of(expanded.rows()));
            viaTap[tap] = down.after(first, tap);
            Linear.add(viaTap[tap].bias(), expanded.bias(), 1);
        }
        Linear ofMiddle = new Linear(rows.toArray(float[][]::new), down.bias());
        fromMiddle = new WinogradFilter(ofMiddle.weights(Role.ANALYSIS, SIDE, 2), kernels, arena);

        Linear ofWindows = sumOfTaps(viaTap, 0, 0, 1);
        fromWindows = new WinogradFilter(ofWindows.weights(Role.ANALYSIS, TAPS, 1), kernels, arena);
        finish = ofWindows.finish(down.bias(), false);

        for (int below = -1; below <= 1; below++) {
            for (int right = -1; right <= 1; right += below == 0 ? 2 : 1) {
                // The taps past a corner lie past two sides, so they are taken off twice and must be put back once.
                Linear excess = sumOfTaps(viaTap, below, right, below * right == 0 ? -1 : 1);
                edges.add(new Edge(below, right, excess.packedWithBias(kernels, arena)));
            }
        }
    }

    /** Whether g_a begins with such layers, and merging them gains: m is narrow enough, and the picture large enough. */
    public static boolean suits(Architecture architecture, long pixels) {
        List<Layer> layers = architecture.analysis().layers();
        return pixels >= FROM_PIXELS
                && layers.get(0) instanceof Conv first
                && layers.get(1) instanceof Residual residual
                && layers.get(2) instanceof Conv down
                && first.kernel() == SIDE
                && down.kernel() == SIDE
                && first.out() - residual.middle().out() >= 2 * Arena.LINE;
    }

    /** What some taps of down make of the windows: all of them for 0, or those that lie past an edge in that direction. */
    private static Linear sumOfTaps(Linear[] viaTap, int below, int right, float sign) {
        int across = Edge.windows(right);
        int outputs = viaTap[0].bias().length;
        Linear sum = new Linear(new float[Edge.windows(below) * across * CHANNELS][outputs], new float[outputs]);
        for (int tap = 0; tap < viaTap.length; tap++) {
            if (!isPast(below, tap / SIDE) || !isPast(right, tap % SIDE)) {
                continue;
            }
            Linear.add(sum.bias(), viaTap[tap].bias(), sign);
            for (int input = 0; input < CHANNELS; input++) {
                int y = place(below, tap / SIDE, input / RGB / SIDE);
                int x = place(right, tap % SIDE, input / RGB % SIDE);
                if (x >= 0 && y >= 0) {
                    int window = y / SIDE * across + x / SIDE;
                    int channel = (y % SIDE * SIDE + x % SIDE) * RGB + input % RGB;
                    Linear.add(
                            sum.rows()[window * CHANNELS + channel], viaTap[tap].rows()[input], sign);
                }
            }
        }
        return sum;
    }

    /** At its first position down has two taps outside the map, and at its last it has one. */
    private static boolean isPast(int direction, int tap) {
        return direction == 0 || (direction < 0 ? tap < SIDE / 2 : tap == SIDE - 1);
    }

    /**
     * Along one axis, where the pixel that a tap of down reads through a tap of first lies in the windows of that direction, laid end to
     * end. It is negative for a pixel before the picture.
     */
    private static int place(int direction, int downTap, int firstTap) {
        int pixel = 2 * downTap + firstTap;
        int window = Math.min(pixel / STEP, TAPS - 1);
        return (window - 1 - Edge.firstWindow(direction)) * SIDE + pixel - window * STEP;
    }
}
