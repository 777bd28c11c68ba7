package io.github.elic4j.codec;

/** A quality as a file stores it. The encoder works with this value, so both sides derive the same rate. */
public record Quality(int hundredths) {
    static final int MAX_HUNDREDTHS = 10_000;

    /** Stands for the one rate of a model that has no quality setting. */
    public static final Quality SINGLE_RATE = new Quality(0xffff);

    private static final double SINGLE_RATE_COUNTS_AS = 60;

    /** From 0 to 100. */
    public static Quality of(double quality) {
        return new Quality((int) Math.round(100 * quality));
    }

    public boolean isRated() {
        return hundredths != SINGLE_RATE.hundredths;
    }

    /** From 0 to 100. */
    public double value() {
        return isRated() ? hundredths / 100.0 : SINGLE_RATE_COUNTS_AS;
    }

    /** The network's t, from 0 to 1. */
    public double rate() {
        return isRated() ? hundredths / (double) MAX_HUNDREDTHS : 0;
    }
}
