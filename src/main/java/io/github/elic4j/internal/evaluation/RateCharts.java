package io.github.elic4j.internal.evaluation;

import io.github.elic4j.rate.Metric;
import io.github.elic4j.rate.RateCurve;
import io.github.elic4j.rate.RateCurve.Point;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Rate-distortion charts of one curve among its rivals. */
public final class RateCharts {
    private RateCharts() {}

    /** Rivals without this metric are left out. */
    public static LineChart of(String title, Metric metric, RateCurve ours, List<RateCurve> all) {
        String label = switch (metric) {
            case PSNR -> "PSNR (dB, RGB)";
            case MS_SSIM -> "-10 log10(1 - MS-SSIM)";
            case SSIMULACRA2 -> "SSIMULACRA 2";
        };
        List<RateCurve> rivals = all.stream().filter(rival -> rival.has(metric)).toList();
        ToDoubleFunction<Point> quality = metric::of;
        LineChart chart = new LineChart(title, "bits per pixel", label);
        // The legend then reads from the top curve to the bottom one.
        Comparator<RateCurve> bestFirst =
                Comparator.comparingDouble(rival -> -ours.bdRate(rival, metric).orElse(-100));
        for (RateCurve rival : rivals.stream().sorted(bestFirst).toList()) {
            chart.add(rival.name(), values(rival, Point::bitsPerPixel), values(rival, quality));
        }
        chart.highlight(ours.name(), values(ours, Point::bitsPerPixel), values(ours, quality));
        if (ours.points().size() > 1) {
            // Published curves run far beyond the rates that ours covers, and would squeeze it into a corner.
            double right = ours.points().stream()
                    .mapToDouble(Point::bitsPerPixel)
                    .max()
                    .orElseThrow();
            DoubleSummaryStatistics range =
                    ours.points().stream().mapToDouble(quality).summaryStatistics();
            double bottom = rivals.stream()
                    .mapToDouble(rival -> values(rival, quality)[0])
                    .reduce(range.getMin(), Math::min);
            chart.limit(
                    0, 1.05 * right, Math.floor(Math.max(bottom, range.getMin() - 3)), Math.ceil(range.getMax() + 0.3));
        }
        return chart;
    }

    private static double[] values(RateCurve curve, ToDoubleFunction<Point> value) {
        return curve.points().stream()
                .sorted(Comparator.comparingDouble(Point::bitsPerPixel))
                .mapToDouble(value)
                .toArray();
    }
}
