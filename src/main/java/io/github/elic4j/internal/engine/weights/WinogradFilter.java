package io.github.elic4j.internal.engine.weights;

import static io.github.elic4j.internal.engine.kernel.Kernels.INPUT_SIDE;
import static io.github.elic4j.internal.engine.kernel.Kernels.PLANES;
import static io.github.elic4j.internal.engine.kernel.Kernels.TAPS;

import io.github.elic4j.internal.engine.kernel.Arena;
import io.github.elic4j.internal.engine.kernel.Kernels;
import io.github.elic4j.internal.engine.kernel.Kernels.Mix;
import io.github.elic4j.internal.engine.kernel.Kernels.Taps;
import io.github.elic4j.internal.engine.kernel.Matrix;
import io.github.elic4j.internal.engine.kernel.Slice;
import io.github.elic4j.internal.model.Layer.Conv;
import io.github.elic4j.internal.model.Layer.Kind;
import io.github.elic4j.internal.runtime.MemoryBudget;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A convolution of any size and stride as a sum of 3x3 parts at stride 1, each run as Winograd's F(4x4, 3x3): 36
 * products in place of 144. A part that lacks an outer tap also lacks a row or column of products, so a 5x5 takes 121
 * in place of 400.
 */
public final class WinogradFilter {

    /** Larger transformed weights, and the entropy model's, are made afresh from the taps: quicker than fetching them. */
    private static final int MAX_KEPT_LENGTH = MemoryBudget.TIGHT ? 300_000 : 800_000;

    /** Three neighbouring inputs along one axis, from offset {@code start} on, and the stored tap of each, or -1. */
    public record Span(int inPhase, int outPhase, int start, int[] taps) {
        boolean reaches(int plane) {
            return plane == 0 ? taps[0] >= 0 : plane < INPUT_SIDE - 1 || taps[TAPS - 1] >= 0;
        }

        int count() {
            return (int) Arrays.stream(taps).filter(tap -> tap >= 0).count();
        }

        public boolean readsSameAs(Span other) {
            return inPhase == other.inPhase && start == other.start;
        }
    }

    /**
     * @param first whether this begins the sum of its output phase
     * @param last whether it ends that sum
     */
    public record Part(Span rows, Span columns, boolean first, boolean last, List<Strip> strips) {}

    /** A range of output channels. It holds either its 9 taps or, already transformed, its 36 planes. */
    public record Strip(
            int firstOutput, int outputs, @Nullable Slice[] matrices) {}

    private final Conv conv;
    private final boolean keepsPlanes;
    private final List<Part> parts = new ArrayList<>();

    WinogradFilter(Weights weights, Kernels kernels, Arena arena) {
        conv = weights.conv();
        keepsPlanes = keepsPlanes(conv);
        int phases = Phases.outStep(conv);
        // The two output phases of a checkerboard use the same taps.
        Map<Integer, Slice> packedTaps = new HashMap<>();
        for (int phase = 0; phase < phases * phases; phase++) {
            List<Span[]> pairs = spanPairs(phase / phases, phase % phases);
            for (int i = 0; i < pairs.size(); i++) {
                Part part =
                        new Part(pairs.get(i)[0], pairs.get(i)[1], i == 0, i == pairs.size() - 1, new ArrayList<>());
                pack(part, weights, packedTaps, kernels, arena);
                parts.add(part);
            }
        }
    }

    /** A checkerboard goes only from anchors, whose two phases are equal, to the others. */
    private List<Span[]> spanPairs(int rowPhase, int columnPhase) {
        List<Span[]> pairs = new ArrayList<>();
        for (Span rows : spans(conv, rowPhase)) {
            for (Span columns : spans(conv, columnPhase)) {
                if (conv.kind() != Kind.CHECKERBOARD
                        || (rows.inPhase() == columns.inPhase() && rowPhase != columnPhase)) {
                    pairs.add(new Span[] {rows, columns});
                }
            }
        }
        return pairs;
    }

    public static boolean keepsPlanes(Conv conv) {
        return conv.role().isTransform() && planeLength(conv) <= MAX_KEPT_LENGTH;
    }

    /** About how many floats the transformed weights take. */
    public static long planeLength(Conv conv) {
        int side = 2 * conv.kernel() + (conv.kernel() > TAPS ? 1 : 0);
        return (long) conv.in() * Arena.padded(conv.out()) * side * side;
    }

    private static List<Span> spans(Conv conv, int outPhase) {
        List<Span> spans = new ArrayList<>();

        for (int inPhase = 0; inPhase < Phases.inStep(conv); inPhase++) {
            int start = -1;
            while (Phases.tap(conv, inPhase, outPhase, start - 1) >= 0) {
                start--;
            }
            for (; start < 0 || Phases.tap(conv, inPhase, outPhase, start) >= 0; start += TAPS) {
                int[] taps = new int[TAPS];
                for (int i = 0; i < TAPS; i++) {
                    taps[i] = Phases.tap(conv, inPhase, outPhase, start + i);
                }
                spans.add(new Span(inPhase, outPhase, start, taps));
            }
        }
        return spans;
    }

    private void pack(Part part, Weights weights, Map<Integer, Slice> packedTaps, Kernels kernels, Arena arena) {
        int total = Arena.padded(conv.out());
        for (int first = 0, outputs; first < total; first += outputs) {
            outputs = keepsPlanes ? total : kernels.preferredOutputs(total - first);
            Arena tapArena = keepsPlanes ? new Arena(0) : arena;
            int stride = planeStride(outputs);
            @Nullable Slice[] taps = new Slice[TAPS * TAPS];
            Slice next = null;
            for (int i = 0; i < taps.length; i++) {
                int row = part.rows().taps()[i / TAPS];
                int column = part.columns().taps()[i % TAPS];
                if (row >= 0 && column >= 0) {
                    int key = (first * conv.kernel() + row) * conv.kernel() + column;
                    if (!packedTaps.containsKey(key)) {
                        // The kernel reads all the taps of a part from one array.
                        next = next == null
                                ? tapArena.allocate(
                                        part.rows().count() * part.columns().count() * stride)
                                : next.plus(stride);
                        weights.source(row, column, 0, conv.in()).pack(first, outputs, kernels, next);
                        packedTaps.put(key, next);
                    }
                    taps[i] = packedTaps.get(key);
                }
            }
            Strip strip = new Strip(first, outputs, taps);
            part.strips().add(keepsPlanes ? transformed(part, strip, kernels, arena) : strip);
        }
    }

    private Strip transformed(Part part, Strip strip, Kernels kernels, Arena arena) {
        int length = conv.in() * strip.outputs();
        Slice scratch = new Arena(0).allocate(scratchLength(strip));
        @Nullable Slice[] planes = new Slice[PLANES];
        for (int row = 0; row < INPUT_SIDE; row++) {
            transformRow(part, strip, row, kernels, scratch, (plane, matrix) -> {
                if (matrix != null) {
                    Slice kept = arena.allocate(length);
                    matrix.values().copyTo(kept, length);
                    planes[plane] = kept;
                }
            });
        }
        return new Strip(strip.firstOutput(), strip.outputs(), planes);
    }

    public Conv conv() {
        return conv;
    }

    public boolean keepsPlanes() {
        return keepsPlanes;
    }

    public List<Part> parts() {
        return parts;
    }

    /** What {@link #forEachPlane} needs for any strip. */
    public int scratchLength() {
        return keepsPlanes ? 0 : scratchLength(parts.get(0).strips().get(0));
    }

    private int scratchLength(Strip strip) {
        return INPUT_SIDE * planeStride(strip.outputs());
    }

    /** The extra line keeps matrices that are read together from sharing cache sets. */
    private int planeStride(int outputs) {
        return conv.in() * outputs + Arena.LINE;
    }

    /** Takes the weights of one plane, valid during the call, or null where they are all zero. */
    public interface PlaneUser {
        void accept(int plane, @Nullable Matrix weights);
    }

    /** Goes through one row of six planes. */
    public void forEachPlane(Part part, Strip strip, int row, Kernels kernels, Slice scratch, PlaneUser user) {
        if (!keepsPlanes) {
            transformRow(part, strip, row, kernels, scratch, user);
            return;
        }
        for (int plane = row * INPUT_SIDE; plane < (row + 1) * INPUT_SIDE; plane++) {
            Slice kept = strip.matrices()[plane];
            user.accept(plane, kept == null ? null : new Matrix(kept, conv.in(), strip.outputs()));
        }
    }

    private void transformRow(Part part, Strip strip, int row, Kernels kernels, Slice scratch, PlaneUser user) {
        int stride = planeStride(strip.outputs());
        Taps taps = taps(strip, row);
        if (taps != null) {
            kernels.weightsToPlanes(taps, scratch, stride);
        }
        for (int column = 0; column < INPUT_SIDE; column++) {
            user.accept(
                    row * INPUT_SIDE + column,
                    taps != null && part.columns().reaches(column)
                            ? new Matrix(scratch.plus(column * stride), conv.in(), strip.outputs())
                            : null);
        }
    }

    /** Null if none counts in this row of planes. One that does not count is another's values times zero, since those are in cache. */
    private @Nullable Taps taps(Strip strip, int row) {
        int[] starts = new int[TAPS * TAPS];
        float[] factors = new float[TAPS * TAPS];
        Slice any = null;
        for (int i = 0; i < starts.length; i++) {
            Slice tap = strip.matrices()[i];
            if (tap != null && Mix.factor(row, i / TAPS) != 0) {
                any = tap;
                starts[i] = tap.at();
                factors[i] = Mix.factor(row, i / TAPS);
            }
        }
        if (any == null) {
            return null;
        }
        for (int i = 0; i < starts.length; i++) {
            starts[i] = factors[i] == 0 ? any.at() : starts[i];
        }
        return new Taps(any.data(), starts, factors, conv.in() * strip.outputs());
    }
}
