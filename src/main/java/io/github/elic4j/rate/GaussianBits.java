package io.github.elic4j.rate;

import io.github.elic4j.entropy.Gaussian;
import java.util.Arrays;

/** The information in values of y, from an interpolated table of the normal tail. Estimates are no part of the format. */
final class GaussianBits {
    private static final double MIN_PROBABILITY = 1e-9;

    /** This many floored probabilities multiply without underflow, and then share one logarithm. */
    private static final int FACTORS_PER_LOG = 32;

    private static final int STEPS_PER_SCALE = 256;
    private static final int MIDDLE = 5 * STEPS_PER_SCALE;
    private static final int LAST = MIDDLE + 8 * STEPS_PER_SCALE;

    /** The mass above each step from -5 to 8 scales. No bin starts further down, and further up all are floored. */
    private static final double[] TAIL = tail();

    private static final double LIKELIEST = Gaussian.probability(0, Gaussian.MIN_SCALE);

    private GaussianBits() {}

    private static double[] tail() {
        double[] tail = new double[LAST + 2];
        // A unit bin is nine of the smallest scales wide, so it holds all of the tail that it starts.
        Arrays.setAll(tail, i -> {
            double scales = Math.abs(i - MIDDLE) / (double) STEPS_PER_SCALE;
            double above = Gaussian.probability(0.5 + scales * Gaussian.MIN_SCALE, Gaussian.MIN_SCALE);
            return i < MIDDLE ? 1 - above : above;
        });
        return tail;
    }

    static double bits(double probability) {
        return information(Math.max(probability, MIN_PROBABILITY));
    }

    /** The bits of all the values together, each in a unit bin of a normal density with mean 0 and its own scale. */
    static double bits(float[] values, float[] scales) {
        double bits = 0;
        for (int start = 0; start < values.length; start += FACTORS_PER_LOG) {
            double product = 1;
            for (int i = start; i < Math.min(start + FACTORS_PER_LOG, values.length); i++) {
                product *= probability(values[i], scales[i]);
            }
            bits += information(product);
        }
        return bits;
    }

    private static double probability(float value, float scale) {
        boolean narrowest = scale <= Gaussian.MIN_SCALE;
        if (narrowest && value == 0) {
            return LIKELIEST;
        }
        double toSteps = STEPS_PER_SCALE / (double) (narrowest ? Gaussian.MIN_SCALE : scale);
        double from = MIDDLE + (Math.abs(value) - 0.5) * toSteps;
        double mass = tail(from) - tail(from + toSteps);
        return mass > MIN_PROBABILITY ? mass : MIN_PROBABILITY;
    }

    private static double tail(double at) {
        if (!(at < LAST)) {
            return TAIL[LAST];
        }
        int step = (int) at;
        return TAIL[step] + (at - step) * (TAIL[step + 1] - TAIL[step]);
    }

    private static double information(double probability) {
        return -Math.log(probability) / Math.log(2);
    }
}
