package io.github.elic4j.internal.engine.kernel;

import org.jspecify.annotations.Nullable;

/**
 * All the arithmetic of the engine. Both implementations do the same operations in the same order for each output, so
 * they give the same bits; docs/format-network.md fixes that order. An instance serves one thread at a time.
 */
public interface Kernels {
    /** The rows of a product come in multiples of this. */
    int ROWS = 4;

    /** The positions along the side of a patch, which is what Winograd's method computes at a time. */
    int PATCH = 4;

    /** The side of the input that a patch needs. */
    int INPUT_SIDE = 6;

    /** The side of the convolution that turns the one into the other. */
    int TAPS = 3;

    int PLANES = INPUT_SIDE * INPUT_SIDE;

    /** C2 takes up a method after 600 calls with 15,000 loop iterations among them. */
    int PRIMING_CALLS = 1100;

    /** The outputs in the next panel of a {@link Matrix}, when this many remain. */
    int panelWidth(int remaining, boolean sparse);

    /** Whether a product with this many outputs gains from inputs of zero, given a {@link Matrix} that is laid out for it. */
    boolean skipsZeros(int outputs);

    /** The rows that make a product efficient. */
    int preferredRows();

    /** The outputs that make a product efficient, when a layer is split among threads by outputs. */
    int preferredOutputs(int outputs);

    /** Calls the kernels on dummy data until the JIT takes them up. */
    void prime();

    /** c = finish(addend + a b). The addend has c's stride, and may be c. */
    void multiply(
            Slice a,
            int aStride,
            int rows,
            Matrix b,
            @Nullable Slice addend,
            Slice c,
            int cStride,
            @Nullable Finish finish);

    /** Makes one row of six planes of weights, each as long as a tap. */
    void weightsToPlanes(Taps taps, Slice planes, int planeStride);

    /** Transforms the 6x6 inputs of a run of patches into 36 planes, each [patch][channel]. */
    void toPlanes(PatchRun in, int channels, Slice planes, int planeStride);

    /** Transforms 36 planes into the 4x4 outputs of a run of patches. */
    void fromPlanes(Slice planes, int planeStride, int channels, PatchRun out, Finish finish);

    /** x += trunk sigmoid(gate). */
    void gate(Slice x, Slice trunk, Slice gate, int length);

    /**
     * Patches {@code first} to {@code first + count} of one row. Position (i, j) of patch t starts at {@code rows[i] +
     * columns[4 t + j]}, where either may be {@link Arena#OUTSIDE}.
     */
    public record PatchRun(Slice[] rows, int[] columns, int first, int count) {}

    /**
     * 3x3 matrices of one length in one array, row by row. Each has the factor that mixes it into its column; the three columns are then
     * mixed by the rows of {@link Mix}.
     */
    public record Taps(float[] data, int[] starts, float[] factors, int length) {}

    /** The weights' transform, from three values to six, for the points 0, 1, -1, 2, -2 and infinity. */
    final class Mix {
        private static final float[][] FACTORS = {
            {1f / 4, 0, 0},
            {-1f / 6, -1f / 6, -1f / 6},
            {-1f / 6, 1f / 6, -1f / 6},
            {1f / 24, 1f / 12, 1f / 6},
            {1f / 24, -1f / 12, 1f / 6},
            {0, 0, 1}
        };

        private Mix() {}

        public static float factor(int plane, int tap) {
            return FACTORS[plane][tap];
        }
    }

    /** The sigmoid's exp(-v), as the series for exp(-v / 32), squared five times. It is good to 2e-6. */
    final class Exp {
        /** Past this the sigmoid is within 1.2e-7 of its limit. */
        static final float LIMIT = 16;

        static final float SCALE = -1f / 32;
        static final float C2 = 1f / 2;
        static final float C3 = 1f / 6;
        static final float C4 = 1f / 24;
        static final float C5 = 1f / 120;
        static final float C6 = 1f / 720;
        static final float C7 = 1f / 5040;

        private Exp() {}
    }
}
