package io.github.elic4j.internal.metrics;

import io.github.elic4j.internal.pixels.Rect;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One scale of {@link Ssimulacra2}. It turns linear rows into XYB, has their errors measured, and passes them on at half the size. */
final class XybScale implements RowPairs {
    private final int height;
    private final RowPairs next;
    private final @Nullable ChannelErrors[] errors = new ChannelErrors[Ssimulacra2.CHANNELS];
    private final float[][] xyb;
    private final float[] cone;
    private final float[][] half;
    private int rows;

    /** @param cell the part of the window that counts */
    XybScale(int scale, Rect cell, Rect window, RowPairs next) {
        this.height = window.height();
        this.next = next;
        for (int channel = 0; channel < errors.length; channel++) {
            errors[channel] = Ssimulacra2.counts(channel, scale) ? new ChannelErrors(cell, window) : null;
        }
        xyb = new float[LinearRows.PLANES][window.width()];
        cone = new float[window.width()];
        half = new float[LinearRows.PLANES][(window.width() + 1) / 2];
    }

    @Override
    public void add(float[][] row) {
        toXyb(row, 0);
        toXyb(row, 3);
        for (int channel = 0; channel < errors.length; channel++) {
            ChannelErrors ofChannel = errors[channel];
            if (ofChannel != null) {
                ofChannel.add(xyb[channel], xyb[3 + channel]);
            }
        }
        addToHalf(row);
        // An odd last row or column counts twice.
        if (rows == height && height % 2 == 1) {
            addToHalf(row);
        }
    }

    double[] sums(int channel) {
        ChannelErrors ofChannel = errors[channel];
        return ofChannel == null ? new double[2 * ChannelErrors.KINDS] : ofChannel.sums();
    }

    private void addToHalf(float[][] row) {
        for (int plane = 0; plane < half.length; plane++) {
            if (rows % 2 == 0) {
                Arrays.fill(half[plane], 0);
            }
            addPairs(row[plane], half[plane]);
        }
        if (++rows % 2 == 0) {
            next.add(half);
        }
    }

    private static void addPairs(float[] from, float[] to) {
        for (int i = 0; i < from.length / 2; i++) {
            to[i] += (from[2 * i] + from[2 * i + 1]) / 4;
        }
        if (from.length % 2 == 1) {
            to[to.length - 1] += from[from.length - 1] / 2;
        }
    }

    private void toXyb(float[][] row, int first) {
        float[] x = xyb[first];
        float[] y = xyb[first + 1];
        float[] b = xyb[first + 2];
        response(row, first, Xyb.CONES[0], x);
        response(row, first, Xyb.CONES[1], cone);
        opposeLongAndMedium(x, cone, y);
        if (errors[2] != null) {
            response(row, first, Xyb.CONES[2], b);
            opposeShort(b, y);
        }
    }

    // C2 vectorises only small loops whose arrays share one index, so each step has its own.

    private static void response(float[][] row, int first, float[] mix, float[] out) {
        float[] red = row[first];
        float[] green = row[first + 1];
        float[] blue = row[first + 2];
        float ofRed = mix[0];
        float ofGreen = mix[1];
        float ofBlue = mix[2];
        for (int i = 0; i < out.length; i++) {
            out[i] = ofRed * red[i] + ofGreen * green[i] + ofBlue * blue[i] + Xyb.BIAS;
        }
        cubeRoots(out);
    }

    /** To 1e-6, for values from the bias to 1: a parabola in the fourth root, and then one step of Halley's method. */
    private static void cubeRoots(float[] values) {
        for (int i = 0; i < values.length; i++) {
            float value = values[i];
            float fourth = (float) Math.sqrt((float) Math.sqrt(value));
            float guess = (0.33596585f * fourth + 0.71116909f) * fourth - 0.04256868f;
            float cube = guess * guess * guess;
            values[i] = guess * (cube + value + value) / (cube + cube + value);
        }
    }

    private static void opposeLongAndMedium(float[] longThenX, float[] medium, float[] y) {
        for (int i = 0; i < y.length; i++) {
            y[i] = (longThenX[i] + medium[i]) * 0.5f + Xyb.Y_OFFSET;
            longThenX[i] = Xyb.X_GAIN * (longThenX[i] - medium[i]) + Xyb.X_OFFSET;
        }
    }

    private static void opposeShort(float[] shortThenB, float[] y) {
        for (int i = 0; i < y.length; i++) {
            shortThenB[i] += Xyb.Y_OFFSET + Xyb.B_OFFSET - y[i];
        }
    }
}
