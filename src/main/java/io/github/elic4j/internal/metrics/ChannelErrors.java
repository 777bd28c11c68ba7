package io.github.elic4j.internal.metrics;

import io.github.elic4j.internal.pixels.Rect;
import java.util.Arrays;

/**
 * The errors of {@link Ssimulacra2} in one channel at one scale, summed as the rows pass. Structure is SSIM's loss; ringing is detail that the
 * original lacks; blur is detail that was lost.
 *
 * <p>Like {@link SsimPyramid} it works on the sum s and the difference d of the two pictures, which keeps small errors precise in floats.
 */
final class ChannelErrors {
    static final int KINDS = 3;

    /** From the middle outwards. The original's recursive filter, for a σ of 1.5, comes to exactly these taps. */
    private static final float[] TAPS = {0.26462111f, 0.21292859f, 0.10933537f, 0.03601111f, 0.00941437f};

    static final int REACH = 4;

    /** Keeps SSIM finite where the picture is flat. */
    private static final float C2 = 0.0009f;

    private static final int SPAN = 2 * REACH + 1;

    /** The cell, from the window's corner. */
    private final Rect cell;

    private final int height;

    /** The latest rows of s, d, s² and d², oldest first. Outside the window they are 0. */
    private final float[][][] recent;

    private final float[] column;
    private final float[] padded;
    private final float[][] shifted;
    private final float[][] blurred;
    private final float[][] middle;
    private final float[] errors;
    private final float[][] columnSums;
    private int rows;

    ChannelErrors(Rect cell, Rect window) {
        this.cell = new Rect(cell.x() - window.x(), cell.y() - window.y(), cell.width(), cell.height());
        height = window.height();
        recent = new float[4][SPAN][window.width()];
        column = new float[window.width()];
        padded = new float[window.width() + 2 * REACH];
        shifted = new float[SPAN][cell.width()];
        blurred = new float[4][cell.width()];
        middle = new float[2][cell.width()];
        errors = new float[cell.width()];
        columnSums = new float[2 * KINDS][cell.width()];
    }

    void add(float[] original, float[] other) {
        sumAndDifference(original, other, recent[0][0], recent[1][0]);
        advance();
        while (rows >= height && rows < height + REACH) {
            Arrays.fill(recent[0][0], 0);
            Arrays.fill(recent[1][0], 0);
            advance();
        }
    }

    /** Of each kind of error, and then of their fourth powers. */
    double[] sums() {
        double[] sums = new double[columnSums.length];
        for (int i = 0; i < sums.length; i++) {
            for (float ofColumn : columnSums[i]) {
                sums[i] += ofColumn;
            }
        }
        return sums;
    }

    /** The oldest rows of s and d have just been overwritten with new ones. */
    private void advance() {
        square(recent[0][0], recent[2][0]);
        square(recent[1][0], recent[3][0]);
        for (float[][] map : recent) {
            float[] newest = map[0];
            System.arraycopy(map, 1, map, 0, SPAN - 1);
            map[SPAN - 1] = newest;
        }
        int y = rows++ - REACH;
        if (y >= cell.y() && y < cell.bottom()) {
            compare();
        }
    }

    private void compare() {
        for (int map = 0; map < recent.length; map++) {
            blur(recent[map], column);
            System.arraycopy(column, 0, padded, REACH, column.length);
            for (int tap = 0; tap < SPAN; tap++) {
                System.arraycopy(padded, cell.x() + tap, shifted[tap], 0, cell.width());
            }
            blur(shifted, blurred[map]);
        }
        structure(blurred[0], blurred[1], blurred[2], blurred[3], errors);
        addBrightness(blurred[1], errors);
        accumulate(errors, 1, columnSums[0], columnSums[KINDS]);
        for (int map = 0; map < middle.length; map++) {
            System.arraycopy(recent[map][REACH], cell.x(), middle[map], 0, cell.width());
        }
        detailGained(middle[0], middle[1], blurred[0], blurred[1], errors);
        accumulate(errors, 1, columnSums[1], columnSums[KINDS + 1]);
        accumulate(errors, -1, columnSums[2], columnSums[KINDS + 2]);
    }

    private static void blur(float[][] rows, float[] out) {
        blurMiddle(rows[2], rows[3], rows[4], rows[5], rows[6], out);
        blurSides(rows[0], rows[1], rows[7], rows[8], out);
    }

    private static void blurMiddle(float[] a, float[] b, float[] c, float[] d, float[] e, float[] out) {
        float centre = TAPS[0];
        float inner = TAPS[1];
        float outer = TAPS[2];
        for (int i = 0; i < out.length; i++) {
            out[i] = outer * (a[i] + e[i]) + inner * (b[i] + d[i]) + centre * c[i];
        }
    }

    private static void blurSides(float[] a, float[] b, float[] c, float[] d, float[] out) {
        float inner = TAPS[3];
        float outer = TAPS[4];
        for (int i = 0; i < out.length; i++) {
            out[i] += outer * (a[i] + d[i]) + inner * (b[i] + c[i]);
        }
    }

    private static void sumAndDifference(float[] a, float[] b, float[] sum, float[] difference) {
        for (int i = 0; i < sum.length; i++) {
            sum[i] = a[i] + b[i];
            difference[i] = a[i] - b[i];
        }
    }

    private static void square(float[] in, float[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = in[i] * in[i];
        }
    }

    private static void structure(float[] s, float[] d, float[] ss, float[] dd, float[] out) {
        for (int i = 0; i < out.length; i++) {
            float variance = dd[i] - d[i] * d[i];
            out[i] = (variance + variance) / (ss[i] - s[i] * s[i] + variance + 2 * C2);
        }
    }

    private static void addBrightness(float[] d, float[] losses) {
        for (int i = 0; i < losses.length; i++) {
            losses[i] += d[i] * d[i] * (1 - losses[i]);
        }
    }

    /** (1 + the other's detail) / (1 + the original's) - 1, where detail is a sample's distance from its local mean. */
    private static void detailGained(float[] s, float[] d, float[] meanS, float[] meanD, float[] out) {
        for (int i = 0; i < out.length; i++) {
            float ofS = s[i] - meanS[i];
            float ofD = d[i] - meanD[i];
            float twiceOriginal = Math.abs(ofS + ofD);
            out[i] = (Math.abs(ofS - ofD) - twiceOriginal) / (2 + twiceOriginal);
        }
    }

    /** Adds the errors of one sign. Each is at least 1e-9, since the fourth power of less would be a slow subnormal number. */
    private static void accumulate(float[] errors, float sign, float[] sums, float[] fourthPowers) {
        for (int i = 0; i < sums.length; i++) {
            float error = (Math.abs(errors[i]) + sign * errors[i]) * 0.5f;
            float square = error * error + 1e-18f;
            sums[i] += error;
            fourthPowers[i] += square * square;
        }
    }
}
