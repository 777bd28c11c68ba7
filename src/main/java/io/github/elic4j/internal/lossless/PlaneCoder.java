package io.github.elic4j.internal.lossless;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Codes a plane without loss, in either direction. Alpha, exact pictures and corrections all use it.
 *
 * <p>A row may repeat the one above. A pixel in a flat area may continue it. Otherwise {@link PatternModel} may guess
 * the pixel, and failing that each channel is coded as its difference from a prediction. Neighbours are named by the
 * compass: w is the pixel to the left, n the one above.
 */
public final class PlaneCoder {
    public enum Prediction {
        /** For pictures: the median of w, n and w + n - nw, plus the miss in the channel before. */
        MEDIAN,
        /** For signed values that scatter around 0. */
        ZERO
    }

    private static final int ACTIVITIES = 12;
    private static final int MISSES = 6;
    private static final int EXPONENTS = 8;
    private static final int FLAT_CONTEXT = 2;

    private final BitCoder coder;
    private final Plane plane;
    private final int channels;
    private final boolean median;
    private final @Nullable PatternModel patterns;
    private final AdaptiveBits repeats;
    private final AdaptiveBits zeros;
    private final AdaptiveBits signs;
    private final AdaptiveBits exponents;
    private final AdaptiveBits mantissas;
    private boolean rowRepeated;

    public PlaneCoder(BitCoder coder, Plane plane, int channels, Prediction prediction, boolean usePatterns) {
        this.coder = coder;
        this.plane = plane;
        this.channels = channels;
        median = prediction == Prediction.MEDIAN;
        patterns = usePatterns ? new PatternModel(coder, plane) : null;
        int contexts = channels * MISSES * ACTIVITIES;
        repeats = new AdaptiveBits(coder, FLAT_CONTEXT + 4);
        zeros = new AdaptiveBits(coder, 2 * contexts);
        signs = new AdaptiveBits(coder, channels * 27);
        exponents = new AdaptiveBits(coder, contexts * EXPONENTS);
        mantissas = new AdaptiveBits(coder, contexts * EXPONENTS);
    }

    public void codeRows() {
        for (int y = 0; y < plane.height; y++) {
            codeRow(y);
        }
    }

    /** Rows go from top to bottom. */
    void codeRow(int y) {
        int[] pixels = plane.pixels;
        int start = plane.index(0, y);
        int end = start + plane.width;
        int up = plane.stride;
        rowRepeated =
                repeats.code(rowRepeated ? 1 : 0, Arrays.equals(pixels, start, end, pixels, start - up, end - up));
        if (rowRepeated) {
            System.arraycopy(pixels, start - up, pixels, start, plane.width);
            return;
        }
        for (int at = start; at < end; at++) {
            int w = pixels[at - 1];
            boolean flat = ((w ^ pixels[at - up - 1]) | (w ^ pixels[at - up]) | (w ^ pixels[at - up + 1])) == 0;
            int further = (w == pixels[at - 2] ? 1 : 0) + (w == pixels[at - up + 2] ? 2 : 0);
            // Where patterns are on, they know more about the rim of a flat area.
            flat &= patterns == null || (further == 3 && w == pixels[at - 2 * up]);
            pixels[at] = flat && repeats.code(FLAT_CONTEXT + further, pixels[at] == w) ? w : codePixel(at, flat);
        }
    }

    private int codePixel(int at, boolean isNotW) {
        if (patterns == null) {
            return codeChannels(at, isNotW);
        }
        int guess = patterns.guess(at, isNotW);
        int pixel = guess != PatternModel.NONE ? guess : codeChannels(at, isNotW);
        patterns.learn(pixel);
        return pixel;
    }

    private int codeChannels(int at, boolean isNotW) {
        int[] pixels = plane.pixels;
        int up = at - plane.stride;
        int pixel = 0;
        int miss = 0;
        for (int channel = 0, shift = 0; channel < channels; channel++, shift += 8) {
            int w = pixels[at - 1] >> shift & 0xff;
            int n = pixels[up] >> shift & 0xff;
            int nw = median ? pixels[up - 1] >> shift & 0xff : 0;
            int ne = pixels[up + 1] >> shift & 0xff;
            int base = median ? Math.max(Math.min(w, n), Math.min(Math.max(w, n), w + n - nw)) : 0;
            int predicted = median ? base + miss : 0;
            int dw = (byte) (w - nw);
            int dn = (byte) (n - nw);
            int activity = Math.abs(dw) + Math.abs(dn) + Math.abs((byte) (median ? ne - n : ne));
            int context = (channel * MISSES + Math.min(bitLength(Math.abs(miss)), MISSES - 1)) * ACTIVITIES
                    + (activity < 4 ? activity : Math.min(bitLength(activity) + 1, ACTIVITIES - 1));
            int signContext =
                    channel * 27 + 13 + 9 * Integer.signum(miss) + 3 * Integer.signum(dw) + Integer.signum(dn);
            int difference = (byte) ((pixels[at] >> shift) - predicted);
            int value = predicted;
            if (!zeros.code(2 * context + (isNotW ? 1 : 0), difference == 0)) {
                boolean positive = signs.code(signContext, difference > 0);
                int magnitude = codeMagnitude(context * EXPONENTS, Math.abs(difference));
                value += positive ? magnitude : -magnitude;
            }
            pixel |= (value & 0xff) << shift;
            miss = (byte) (value - base);
        }
        return pixel;
    }

    /** The exponent in unary, the next bit with a learnt probability, and the lower bits plainly. */
    private int codeMagnitude(int context, int magnitude) {
        int exponent = 0;
        while (exponent < EXPONENTS - 1 && !exponents.code(context + exponent, magnitude >> exponent == 1)) {
            exponent++;
        }
        if (exponent == 0) {
            return 1;
        }
        int lowBits = exponent - 1;
        int high = mantissas.code(context + exponent, (magnitude >> lowBits & 1) == 0) ? 2 : 3;
        return lowBits == 0 ? high : high << lowBits | coder.uniform(lowBits, magnitude & (1 << lowBits) - 1);
    }

    static int bitLength(int value) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(value);
    }
}
