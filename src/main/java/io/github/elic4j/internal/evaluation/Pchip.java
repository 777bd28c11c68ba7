package io.github.elic4j.internal.evaluation;

/** The monotone piecewise cubic of Fritsch and Butland through given points, with SciPy's slopes at the ends. */
public final class Pchip {
    private final double[] x;
    private final double[] y;
    private final double[] slopes;

    /** Needs at least two points, with x strictly rising. */
    public Pchip(double[] x, double[] y) {
        this.x = x;
        this.y = y;
        int last = x.length - 1;
        slopes = new double[x.length];
        for (int i = 1; i < last; i++) {
            if (secant(i - 1) * secant(i) > 0) {
                double before = 2 * span(i) + span(i - 1);
                double after = span(i) + 2 * span(i - 1);
                slopes[i] = (before + after) / (before / secant(i - 1) + after / secant(i));
            }
        }
        slopes[0] = last == 1 ? secant(0) : endSlope(0, 1);
        slopes[last] = last == 1 ? secant(0) : endSlope(last - 1, last - 2);
    }

    /** Between two values within the points' range. */
    public double integral(double from, double to) {
        double sum = 0;
        for (int i = 0; i + 1 < x.length; i++) {
            sum += area(i, to) - area(i, from);
        }
        return sum;
    }

    /** Under one piece, from its start up to a value. */
    private double area(int piece, double upTo) {
        double t = Math.clamp((upTo - x[piece]) / span(piece), 0, 1);
        double square = 3 * secant(piece) - 2 * slopes[piece] - slopes[piece + 1];
        double cube = slopes[piece] + slopes[piece + 1] - 2 * secant(piece);
        return span(piece) * t * (y[piece] + span(piece) * t * (slopes[piece] / 2 + t * (square / 3 + t * cube / 4)));
    }

    private double endSlope(int end, int neighbour) {
        double slope = ((2 * span(end) + span(neighbour)) * secant(end) - span(end) * secant(neighbour))
                / (span(end) + span(neighbour));
        if (slope * secant(end) <= 0) {
            return 0;
        }
        boolean overshoots = secant(end) * secant(neighbour) <= 0 && Math.abs(slope) > 3 * Math.abs(secant(end));
        return overshoots ? 3 * secant(end) : slope;
    }

    private double span(int piece) {
        return x[piece + 1] - x[piece];
    }

    private double secant(int piece) {
        return (y[piece + 1] - y[piece]) / span(piece);
    }
}
