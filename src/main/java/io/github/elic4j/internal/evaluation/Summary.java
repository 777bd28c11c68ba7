package io.github.elic4j.internal.evaluation;

import io.github.elic4j.rate.Metric;
import io.github.elic4j.rate.Metrics;
import io.github.elic4j.rate.RateCurve;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.stream.IntStream;

/** An evaluation's tables and notes, which the terminal and the page share. */
public final class Summary {
    /** Bjøntegaard's method fits a cubic. */
    private static final int SOUND_POINTS = 4;

    private final Evaluation evaluation;
    private final List<RateCurve> published;

    public Summary(Evaluation evaluation, List<RateCurve> published) {
        this.evaluation = evaluation;
        this.published = published;
    }

    public String text() {
        String newline = System.lineSeparator();
        if (evaluation.averaged().isEmpty()) {
            StringBuilder text = new StringBuilder();
            for (Evaluation.Result result : evaluation.results()) {
                text.append(result.picture().name()).append(newline);
                text.append(table(result.measurements()).text()).append(newline);
            }
            return text.toString();
        }
        return meansTitle()
                + newline
                + means().text()
                + newline
                + bdRateTitle()
                + newline
                + bdRates().text();
    }

    /** What the means leave out, and what makes a BD-rate doubtful. */
    public List<String> notes() {
        List<String> notes = new ArrayList<>();
        for (Evaluation.Result result : evaluation.results()) {
            if (result.isExact()) {
                notes.add(result.picture().name() + " came back exactly; its infinite PSNR keeps it out of the means");
            }
        }
        if (!evaluation.averaged().isEmpty() && !evaluation.curves().get(0).has(Metric.MS_SSIM)) {
            notes.add("MS-SSIM has no mean: it needs " + Metrics.MS_SSIM_MIN_SIDE
                    + " pixels on each side of every picture");
        }
        if (!evaluation.averaged().isEmpty()) {
            addCurveNotes(notes);
        }
        return notes;
    }

    private void addCurveNotes(List<String> notes) {
        RateCurve ours = evaluation.curves().get(0);
        List<RateCurve> all = new ArrayList<>(evaluation.rivals(published));
        all.add(0, ours);
        for (RateCurve curve : all) {
            int points = curve.points().size();
            if (points < SOUND_POINTS) {
                notes.add(curve.name()
                        + (points == 1
                                ? " has one point, too few for a BD-rate"
                                : " has " + points + " points, so its BD-rates are rough")
                        + "; a curve should have " + SOUND_POINTS);
            }
            long shared = curve.pictures().keySet().stream()
                    .filter(ours.pictures()::containsKey)
                    .count();
            if (!curve.pictures().isEmpty() && shared < ours.pictures().size()) {
                notes.add(curve.name() + " has results for " + shared + " of these "
                        + ours.pictures().size() + " pictures");
            }
        }
    }

    String meansTitle() {
        int count = evaluation.averaged().size();
        return count == 1 ? "One picture" : "Means over " + count + " pictures";
    }

    Table means() {
        return table(IntStream.range(0, evaluation.series().size())
                .mapToObj(evaluation::means)
                .toList());
    }

    String bdRateTitle() {
        return "BD-rate of " + evaluation.series().get(0).name() + ": the change in size at an equal score";
    }

    Table bdRates() {
        Table table = new Table(2, "against", "compared by", "SSIMULACRA 2", "MS-SSIM", "PSNR");
        for (RateCurve rival : evaluation.rivals(published)) {
            table.add(
                    rival.name(),
                    evaluation.sharesPictures(rival) ? "pictures" : "means",
                    bdRate(rival, Metric.SSIMULACRA2),
                    bdRate(rival, Metric.MS_SSIM),
                    bdRate(rival, Metric.PSNR));
        }
        return table;
    }

    private String bdRate(RateCurve rival, Metric metric) {
        RateCurve ours = evaluation.curves().get(0);
        OptionalDouble percent = evaluation.bdRate(rival, metric);
        if (percent.isPresent()) {
            return number("%+.1f%%", percent.getAsDouble());
        } else if (!rival.has(metric) || !ours.has(metric)) {
            return "-";
        }
        return Math.min(ours.points().size(), rival.points().size()) < 2 ? "too few points" : "no shared range";
    }

    Table table(List<List<Measurement>> bySeries) {
        Table table = new Table(2, "codec", "setting", "bytes", "bits/pixel", "PSNR dB", "MS-SSIM", "SSIMULACRA 2");
        for (int s = 0; s < bySeries.size(); s++) {
            Series series = evaluation.series().get(s);
            for (int c = 0; c < bySeries.get(s).size(); c++) {
                Measurement m = bySeries.get(s).get(c);
                table.add(
                        series.name(),
                        series.coders().get(c).name(),
                        number("%,.0f", m.bytes()),
                        number("%.4f", m.bitsPerPixel()),
                        number("%.2f", m.psnr()),
                        number("%.4f", m.msSsim()),
                        number("%.2f", m.ssimulacra2()));
            }
        }
        return table;
    }

    static String number(String format, double value) {
        return Double.isNaN(value)
                ? "-"
                : Double.isInfinite(value) ? "exact" : String.format(Locale.ROOT, format, value);
    }
}
