package io.github.elic4j.internal.metrics;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * MS-SSIM (Wang, Simoncelli and Bovik, 2003) of one channel, with the conventions of pytorch-msssim. Rows stream
 * through the five scales, so memory grows only with the width.
 *
 * <p>It works on the sum s and the difference d of the two pictures. That needs four blurs in place of five, and the
 * small quantity 1 - cs = 2 var(d) / (var(s) + var(d) + 2 C2) keeps its precision in floats. Every loop reads all its
 * arrays at one index, which is what C2 needs to vectorise it.
 */
public final class SsimPyramid {
    private static final int TAPS = 11;
    private static final double[] EXPONENTS = {0.0448, 0.2856, 0.3001, 0.2363, 0.1333};

    /** The window must fit in the last scale. */
    public static final int MIN_SIDE = ((TAPS - 1) << (EXPONENTS.length - 1)) + 1;

    private static final float TWICE_C1 = 2 * 2.55f * 2.55f;
    private static final float TWICE_C2 = 2 * 7.65f * 7.65f;
    private static final float[] WINDOW = window();

    private final int level;
    private final int width;
    private final int height;
    private final @Nullable SsimPyramid next;

    /** The latest rows of s, d, s² and d², oldest first. */
    private final float[][][] recent;

    private final float[][] shifted;
    private final float[][] blurred;
    private final float[] losses;
    private final float[] columnLosses;
    private int rows;

    public SsimPyramid(int width, int height) {
        this(0, width, height);
    }

    private SsimPyramid(int level, int width, int height) {
        this.level = level;
        this.width = width;
        this.height = height;
        next = level + 1 < EXPONENTS.length ? new SsimPyramid(level + 1, (width + 1) / 2, (height + 1) / 2) : null;
        recent = new float[4][TAPS][width];
        shifted = new float[TAPS][width];
        blurred = new float[4][width];
        losses = new float[width];
        columnLosses = new float[width - TAPS + 1];
    }

    private static float[] window() {
        double[] bell = new double[TAPS];
        Arrays.setAll(bell, i -> StrictMath.exp(-(i - 5) * (i - 5) / (2 * 1.5 * 1.5)));
        double sum = Arrays.stream(bell).sum();
        float[] window = new float[TAPS];
        for (int i = 0; i < TAPS; i++) {
            window[i] = (float) (bell[i] / sum);
        }
        return window;
    }

    /** Takes the next row of one channel from both pictures' interleaved RGB. */
    public void add(byte[] first, byte[] second, int channel) {
        float[] sum = recent[0][0];
        float[] difference = recent[1][0];
        for (int x = 0, at = channel; x < width; x++, at += 3) {
            int a = first[at] & 255;
            int b = second[at] & 255;
            sum[x] = a + b;
            difference[x] = a - b;
        }
        advance();
    }

    /** The index, once every row is in. */
    public double value() {
        double loss = 0;
        for (float column : columnLosses) {
            loss += column;
        }
        double mean = 1 - loss / columnLosses.length / (height - TAPS + 1);
        return StrictMath.pow(Math.max(mean, 0), EXPONENTS[level]) * (next == null ? 1 : next.value());
    }

    /** The oldest rows of s and d have just been overwritten with new ones. */
    private void advance() {
        square(recent[0][0], recent[2][0]);
        square(recent[1][0], recent[3][0]);
        for (float[][] map : recent) {
            float[] newest = map[0];
            System.arraycopy(map, 1, map, 0, TAPS - 1);
            map[TAPS - 1] = newest;
        }
        if (++rows >= TAPS) {
            compare();
        }
        if (next != null && (height - rows) % 2 == 0) {
            halve(recent[0], next.recent[0][0]);
            halve(recent[1], next.recent[1][0]);
            next.advance();
        }
    }

    /** Averages 2x2 blocks of the last two rows. An odd side gets a row or a column of zeros in front. */
    private void halve(float[][] map, float[] half) {
        float[] upper = map[TAPS - 2];
        float[] lower = map[TAPS - 1];
        int odd = width % 2;
        half[0] = (upper[0] + lower[0]) / 4;
        for (int to = odd, x = odd; to < half.length; to++, x += 2) {
            half[to] = (upper[x] + lower[x] + (upper[x + 1] + lower[x + 1])) / 4;
        }
    }

    private void compare() {
        for (int map = 0; map < recent.length; map++) {
            blur(recent[map], shifted[0]);
            for (int tap = 1; tap < TAPS; tap++) {
                System.arraycopy(shifted[0], tap, shifted[tap], 0, columnLosses.length);
            }
            blur(shifted, blurred[map]);
        }
        structureLosses(blurred[0], blurred[1], blurred[2], blurred[3], losses);
        if (next == null) {
            addLuminanceLosses(blurred[0], blurred[1], losses);
        }
        accumulate(losses, columnLosses);
    }

    private static void blur(float[][] rows, float[] out) {
        blurMiddle(rows[3], rows[4], rows[5], rows[6], rows[7], out);
        blurSides(rows[0], rows[1], rows[2], rows[8], rows[9], rows[10], out);
    }

    private static void blurMiddle(float[] a, float[] b, float[] c, float[] d, float[] e, float[] out) {
        float outer = WINDOW[3];
        float inner = WINDOW[4];
        float centre = WINDOW[5];
        for (int i = 0; i < out.length; i++) {
            out[i] = outer * (a[i] + e[i]) + inner * (b[i] + d[i]) + centre * c[i];
        }
    }

    private static void blurSides(float[] a, float[] b, float[] c, float[] d, float[] e, float[] f, float[] out) {
        float outer = WINDOW[0];
        float middle = WINDOW[1];
        float inner = WINDOW[2];
        for (int i = 0; i < out.length; i++) {
            out[i] += outer * (a[i] + f[i]) + middle * (b[i] + e[i]) + inner * (c[i] + d[i]);
        }
    }

    private static void structureLosses(float[] s, float[] d, float[] ss, float[] dd, float[] out) {
        for (int i = 0; i < out.length; i++) {
            float variance = dd[i] - d[i] * d[i];
            out[i] = (variance + variance) / (ss[i] - s[i] * s[i] + variance + TWICE_C2);
        }
    }

    private static void addLuminanceLosses(float[] s, float[] d, float[] losses) {
        for (int i = 0; i < losses.length; i++) {
            float loss = 2 * d[i] * d[i] / (s[i] * s[i] + d[i] * d[i] + TWICE_C1);
            losses[i] += loss * (1 - losses[i]);
        }
    }

    private static void square(float[] in, float[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = in[i] * in[i];
        }
    }

    private static void accumulate(float[] in, float[] sums) {
        for (int i = 0; i < sums.length; i++) {
            sums[i] += in[i];
        }
    }
}
