package io.github.elic4j.internal.model;

/** A quality as a file stores it. The encoder works with this value, so both sides derive the same t. */
public record Quality(int hundredths) {
    public static final int MAX_HUNDREDTHS = 10_000;

    /** Stands for the one rate of a model that has no quality setting. */
    public static final Quality SINGLE_RATE = new Quality(0xffff);

    private static final double SINGLE_RATE_COUNTS_AS = 60;

    /** From 0 to 100. */
    public static Quality of(double quality) {
        return new Quality((int) Math.round(100 * quality));
    }

    public boolean isSingleRate() {
        return hundredths == SINGLE_RATE.hundredths;
    }

    /** From 0 to 100. */
    public double value() {
        return isSingleRate() ? SINGLE_RATE_COUNTS_AS : hundredths / 100.0;
    }

    /** What the network is told: t, from 0 to 1. */
    public double t() {
        return isSingleRate() ? 0 : hundredths / (double) MAX_HUNDREDTHS;
    }
}
