package io.github.elic4j.internal.metrics;

/**
 * JPEG XL's colour space, as SSIMULACRA 2 scales it. With l, m and s the cube roots of the eye's three cone responses plus a bias:
 * X = gain (l - m) + offset, Y = (l + m) / 2 + offset, and B = s - (l + m) / 2 + offset.
 */
public final class Xyb {
    /** Each cone's response to linear red, green and blue. */
    public static final float[][] CONES = {
        {0.30f, 0.622f, 0.078f}, {0.23f, 0.692f, 0.078f}, {0.24342269f, 0.20476744f, 0.55180987f}
    };

    public static final float BIAS = 0.0037930733f;
    public static final float X_GAIN = 7;
    public static final float X_OFFSET = 0.42f;

    /** Black comes out at 0.01. */
    public static final float Y_OFFSET = (float) (0.01 - StrictMath.cbrt(BIAS));

    public static final float B_OFFSET = 0.55f;

    private Xyb() {}
}
