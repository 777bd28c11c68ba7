package io.github.elic4j.internal.entropy;

import org.jspecify.annotations.Nullable;

/** The distribution of y's symbols: a normal density with mean 0 and scale σ' = σ / Δ, over unit bins. */
public final class Gaussian {
    /** Smaller scales count as this one. */
    public static final float MIN_SCALE = 0.11f;

    /** Every scale is rounded to one of this many. */
    public static final int SCALES = 96;

    private static final int MIN_SCALE_BITS = Float.floatToRawIntBits(MIN_SCALE);
    /** A float's bits are a piecewise-linear logarithm; this step in them makes eight tables an octave. */
    private static final int STEP_SHIFT = 20;

    private static final double REACH_IN_SCALES = 4.5;
    private static final double SQRT_HALF = Math.sqrt(0.5);
    private static final double SQRT_PI = Math.sqrt(Math.PI);

    /** Filled on demand. A race only builds an equal, immutable table twice. */
    private static final @Nullable SymbolTable[] TABLES = new SymbolTable[SCALES];

    private Gaussian() {}

    /** Which of the {@link #SCALES} is nearest. */
    public static int index(float scale) {
        int above = Math.max(Float.floatToRawIntBits(scale), MIN_SCALE_BITS) - MIN_SCALE_BITS;
        return Math.min((above + (1 << STEP_SHIFT - 1)) >> STEP_SHIFT, SCALES - 1);
    }

    public static double scale(int index) {
        return Float.intBitsToFloat(MIN_SCALE_BITS + (index << STEP_SHIFT));
    }

    public static SymbolTable table(int index) {
        SymbolTable table = TABLES[index];
        return table != null ? table : build(index);
    }

    private static SymbolTable build(int index) {
        double scale = scale(index);
        SymbolTable table = new SymbolTable((int) Math.ceil(REACH_IN_SCALES * scale), s -> probability(s, scale));
        TABLES[index] = table;
        return table;
    }

    /** The mass of the unit bin around {@code centre}. */
    public static double probability(double centre, double scale) {
        double toErfc = SQRT_HALF / Math.max(scale, MIN_SCALE);
        double distance = Math.abs(centre);
        return (erfc((distance - 0.5) * toErfc) - erfc((distance + 0.5) * toErfc)) / 2;
    }

    /** To a relative error of 1e-9, by operations that Java specifies exactly. */
    static double erfc(double x) {
        if (x < 0) {
            return 2 - erfc(-x);
        }
        double density = StrictMath.exp(-x * x) / SQRT_PI;
        if (x < 3) {
            double sum = 0;
            double term = x;
            for (int n = 3; sum + term != sum; n += 2) {
                sum += term;
                term *= 2 * x * x / n;
            }
            return 1 - 2 * density * sum;
        }
        double fraction = x;
        for (int n = 16; n > 0; n--) {
            fraction = x + 0.5 * n / fraction;
        }
        return density / fraction;
    }
}
