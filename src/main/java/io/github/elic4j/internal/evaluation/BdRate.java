package io.github.elic4j.internal.evaluation;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;

/** The Bjøntegaard delta rate between two curves of any metric. */
public final class BdRate {
    /** One setting's size, and its value in a metric for which more is better. */
    public record Sample(double rate, double value) {}

    private BdRate() {}

    /**
     * How much larger, in per cent, our files are than the anchor's. Log rate is interpolated by PCHIP, and averaged over the values
     * that both curves reach between {@code lowest} and {@code highest}.
     *
     * @return empty if there are none
     */
    public static OptionalDouble between(List<Sample> ours, List<Sample> anchor, double lowest, double highest) {
        List<Sample> one = frontier(ours);
        List<Sample> other = frontier(anchor);
        if (one.isEmpty() || other.isEmpty()) {
            return OptionalDouble.empty();
        }
        double from = Math.max(lowest, Math.max(one.get(0).value(), other.get(0).value()));
        double to = Math.min(
                highest, Math.min(one.getLast().value(), other.getLast().value()));
        if (from >= to) {
            return OptionalDouble.empty();
        }
        double gap = logRate(one).integral(from, to) - logRate(other).integral(from, to);
        return OptionalDouble.of(100 * Math.expm1(gap / (to - from)));
    }

    /** The samples that no other beats, by strictly rising value. */
    private static List<Sample> frontier(List<Sample> samples) {
        List<Sample> sorted = new ArrayList<>(samples);
        sorted.removeIf(sample -> Double.isNaN(sample.value()));
        sorted.sort(Comparator.comparingDouble(Sample::rate).thenComparingDouble(sample -> -sample.value()));
        List<Sample> best = new ArrayList<>();
        for (Sample sample : sorted) {
            if (best.isEmpty() || sample.value() > best.getLast().value()) {
                best.add(sample);
            }
        }
        return best;
    }

    private static Pchip logRate(List<Sample> samples) {
        return new Pchip(
                samples.stream().mapToDouble(Sample::value).toArray(),
                samples.stream().mapToDouble(sample -> Math.log(sample.rate())).toArray());
    }
}
