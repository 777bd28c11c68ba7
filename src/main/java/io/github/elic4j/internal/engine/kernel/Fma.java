package io.github.elic4j.internal.engine.kernel;

/** a b + c, rounded once. Without the instruction, {@link Math#fma} is thousands of times slower than this. */
final class Fma {
    private static final boolean HARDWARE = Jvm.HAS_FMA;

    private Fma() {}

    static float fma(float a, float b, float c) {
        return HARDWARE ? Math.fma(a, b, c) : emulated(a, b, c);
    }

    /** The product is exact in a double. Rounding the sum to odd makes the second rounding, to float, harmless. */
    static float emulated(float a, float b, float c) {
        double product = (double) a * b;
        double sum = product + c;
        long bits = Double.doubleToRawLongBits(sum);
        // A float's rounding boundaries all end in 28 zero bits; away from them, rounding twice does no harm.
        if ((bits & 0xfffffff) != 0) {
            return (float) sum;
        }
        double ofC = sum - product;
        double error = (product - (sum - ofC)) + (c - ofC);
        if (error > 0 || error < 0) {
            bits += (error > 0) == (sum > 0) ? 1 : -1;
        }
        return (float) Double.longBitsToDouble(bits);
    }
}
