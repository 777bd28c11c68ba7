package io.github.elic4j.internal.entropy;

import java.util.Arrays;

/** {@link Gaussian#probability} from an interpolated table of the normal tail, for estimates. It is no part of the format. */
public final class GaussianTail {

    private static final int STEPS_PER_SCALE = 256;
    private static final int MIDDLE = 5 * STEPS_PER_SCALE;
    private static final int LAST = MIDDLE + 8 * STEPS_PER_SCALE;

    /** The mass above each step from -5 to 8 scales. No bin starts further down, and further up all are negligible. */
    private static final double[] TAIL = tail();

    private static final double LIKELIEST = Gaussian.probability(0, Gaussian.MIN_SCALE);

    private GaussianTail() {}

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

    /** The mass of the unit bin around a value. */
    public static double probability(float value, float scale) {
        boolean narrowest = scale <= Gaussian.MIN_SCALE;
        if (narrowest && value == 0) {
            return LIKELIEST;
        }
        double toSteps = STEPS_PER_SCALE / (double) (narrowest ? Gaussian.MIN_SCALE : scale);
        double from = MIDDLE + (Math.abs(value) - 0.5) * toSteps;
        return tail(from) - tail(from + toSteps);
    }

    private static double tail(double at) {
        if (!(at < LAST)) {
            return TAIL[LAST];
        }
        int step = (int) at;
        return TAIL[step] + (at - step) * (TAIL[step + 1] - TAIL[step]);
    }
}
