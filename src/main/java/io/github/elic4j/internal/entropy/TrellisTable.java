package io.github.elic4j.internal.entropy;

import org.jspecify.annotations.Nullable;

/**
 * What the trellis's indices stand for and how likely they are, for one scale and one of its two quantisers. The even quantiser has
 * the even multiples of a unit, and the odd one has the odd multiples and zero. docs/format.md specifies both.
 */
public final class TrellisTable {
    /** Narrower distributions are almost all zeros, where a trellis gains nothing. This index is a σ / Δ of 0.22. */
    public static final int FIRST_SCALE = 8;

    /** In steps Δ. */
    private static final float UNIT = 0.6f;

    /** g_a learns to pull latents of small σ towards μ, and g_s to expect whole steps. So their levels lie up to this much further out. */
    private static final float SHIFT = 0.3f;

    private static final int SCALES_PER_KNOT = 4;

    /**
     * At every fourth scale from the first, in hundredths of an octave: the width against σ and the extra weight of zero, for the even
     * quantiser and then for the odd. They are fitted to the indices that both built-in models give on training pictures.
     */
    private static final int[][] KNOTS = {
        {113, 752, 22, -93},
        {60, 375, 15, -145},
        {35, 168, -12, -209},
        {8, 15, -14, -176},
        {2, -20, -13, -131},
        {-4, -37, -10, -109},
        {-11, -53, -8, -96},
        {-12, -58, -9, -99},
        {-11, -58, -9, -98},
        {-10, -65, -12, -88},
        {-12, -62, -11, -96}
    };

    /** Of Student's distribution. Real residuals have heavier tails than the normal one that the model assumes. */
    private static final double FREEDOM = 12;

    /** Filled on demand. A race only builds an equal, immutable table twice. */
    private static final @Nullable TrellisTable[] TABLES = new TrellisTable[2 * Gaussian.SCALES];

    private final int odd;
    private final float shift;
    private final double width;
    private final double zeroWeight;
    private final double total;
    private final SymbolTable symbols;
    private final double[] weights;
    private final float[] bits;
    private final float[] levels;

    private TrellisTable(int scale, int odd) {
        this.odd = odd;
        shift = SHIFT * narrowness(scale);
        width = Gaussian.scale(scale) * fitted(scale, 2 * odd);
        zeroWeight = fitted(scale, 2 * odd + 1);
        int reach = (int) Math.ceil(5 * Gaussian.scale(scale)) + 2;
        levels = new float[reach + 1];
        for (int index = 1; index <= reach; index++) {
            levels[index] = nonZeroLevel(index);
        }
        weights = new double[reach + 1];
        double sum = 0;
        for (int index = 0; index <= reach; index++) {
            weights[index] = weight(index);
            sum += (index == 0 ? 1 : 2) * weights[index];
        }
        total = sum;
        symbols = new SymbolTable(reach, index -> weights[Math.abs(index)] / total);
        bits = new float[reach + 1];
        for (int index = 0; index <= reach; index++) {
            bits[index] = (float)
                    Math.min(RangeEncoder.PRECISION, StrictMath.log(total / weights[index]) / StrictMath.log(2));
        }
    }

    /** @param number twice the scale's {@link Gaussian#index}, plus 1 for the odd quantiser */
    public static TrellisTable of(int number) {
        TrellisTable table = TABLES[number];
        if (table == null) {
            table = new TrellisTable(number / 2, number % 2);
            TABLES[number] = table;
        }
        return table;
    }

    /** 1 up to a σ / Δ of 0.31, falling to 0 at 1.8. */
    public static float narrowness(int scale) {
        return Math.clamp(32 - scale, 0, 20) / 20f;
    }

    private static double fitted(int scale, int column) {
        int at = Math.min(scale - FIRST_SCALE, SCALES_PER_KNOT * (KNOTS.length - 1));
        int below = KNOTS[at / SCALES_PER_KNOT][column];
        int above = KNOTS[Math.ceilDiv(at, SCALES_PER_KNOT)][column];
        return StrictMath.pow(2, (below + (above - below) * (at % SCALES_PER_KNOT) / (double) SCALES_PER_KNOT) / 100);
    }

    private double weight(int size) {
        double distance = level(size) / width;
        return size == 0 ? zeroWeight : StrictMath.pow(1 + distance * distance / FREEDOM, -(FREEDOM + 1) / 2);
    }

    /** The (ŷ - μ) / Δ of an index that is not negative. */
    public float level(int size) {
        return size < levels.length ? levels[size] : nonZeroLevel(size);
    }

    private float nonZeroLevel(int size) {
        return (2 * size - odd) * UNIT + shift;
    }

    /** The largest index whose level is at most this, or 0. */
    public int below(float level) {
        return (int) ((level - shift) * (0.5f / UNIT) + 0.5f * odd);
    }

    /** About what an index of this size costs. */
    public float bits(int size) {
        return bits[Math.min(size, bits.length - 1)];
    }

    /** Before any rounding to a table. */
    public double probability(int size) {
        return (size < weights.length ? weights[size] : weight(size)) / total;
    }

    public SymbolTable symbols() {
        return symbols;
    }
}
