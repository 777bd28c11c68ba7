package io.github.elic4j.internal.evaluation;

import io.github.elic4j.rate.Metrics;
import io.github.elic4j.rate.RateCurve;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.stream.IntStream;

/** An evaluation's tables and notes, which the terminal and the page share. */
public final class Summary {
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

    /** What the means leave out. */
    public List<String> notes() {
        List<String> notes = new ArrayList<>();
        for (Evaluation.Result result : evaluation.results()) {
            if (result.isExact()) {
                notes.add(result.picture().name() + " came back exactly; its infinite PSNR keeps it out of the means");
            }
        }
        if (!evaluation.averaged().isEmpty() && !evaluation.curves().get(0).hasMsSsim()) {
            notes.add("MS-SSIM has no mean: it needs " + Metrics.MS_SSIM_MIN_SIDE
                    + " pixels on each side of every picture");
        }
        return notes;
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
        return "BD-rate of " + evaluation.series().get(0).name() + ": the change in size at equal PSNR";
    }

    Table bdRates() {
        RateCurve ours = evaluation.curves().get(0);
        Table table = new Table(1, "against", "BD-rate");
        for (RateCurve rival : evaluation.rivals(published)) {
            OptionalDouble percent = ours.bdRate(rival);
            table.add(
                    rival.name(),
                    percent.isPresent() ? number("%+.1f%%", percent.getAsDouble()) : "no shared PSNR range");
        }
        return table;
    }

    Table table(List<List<Measurement>> bySeries) {
        Table table = new Table(2, "codec", "setting", "bytes", "bits/pixel", "PSNR dB", "MS-SSIM");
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
                        number("%.4f", m.msSsim()));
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
