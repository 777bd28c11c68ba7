package io.github.elic4j.internal.evaluation;

import static org.apache.commons.text.StringEscapeUtils.escapeHtml4;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.files.Picture;
import io.github.elic4j.files.PictureFormat;
import io.github.elic4j.internal.batch.CoreShare;
import io.github.elic4j.internal.evaluation.Evaluation.Result;
import io.github.elic4j.rate.Coder;
import io.github.elic4j.rate.Metric;
import io.github.elic4j.rate.RateCurve;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** An evaluation as one page that needs no script and no other file. Needs XChart and Commons Text. */
public final class HtmlReport {
    /** More pictures than this get crops at even intervals, which keeps the page to a few megabytes. */
    private static final int MAX_CROPPED = 24;

    private static final int CROP_SIDE = 160;

    private static final String HEAD = """
            <!DOCTYPE html>
            <html lang="en">
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
            <style>
            body { font: 15px/1.45 system-ui, sans-serif; color: #1b1b1b; background: #fff;
                   max-width: 1000px; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere }
            h2 { font-size: 1.25em; margin-top: 1.8em }
            h3 { font-size: 1.05em; margin: 2em 0 .6em }
            small, figcaption { color: #555; font-weight: normal }
            img { width: 100% }
            table { border-collapse: collapse; font-variant-numeric: tabular-nums; display: block; overflow-x: auto }
            th, td { padding: .15em .8em; text-align: right; border-bottom: 1px solid #e4e4e4; white-space: nowrap }
            .name { text-align: left }
            .crops { display: flex; flex-wrap: wrap; gap: 10px }
            .crops img { image-rendering: pixelated }
            figure { margin: 0; flex: 0 1 320px }
            figcaption { font-size: .87em }
            summary { cursor: pointer; margin: .5em 0 }
            </style>
            """;

    private final Evaluation evaluation;
    private final List<RateCurve> published;
    private final Summary summary;
    private final StringBuilder page = new StringBuilder(HEAD);

    private HtmlReport(Evaluation evaluation, List<RateCurve> published) {
        this.evaluation = evaluation;
        this.published = published;
        this.summary = new Summary(evaluation, published);
    }

    /**
     * Codes the cropped pictures once more, on the threads of {@code resources}.
     *
     * @param published other codecs' curves on the same pictures
     */
    public static String render(String title, Evaluation evaluation, List<RateCurve> published, ElicCodec resources)
            throws IOException {
        HtmlReport report = new HtmlReport(evaluation, published);
        report.element("title", title);
        report.element("h1", title);
        report.overview();
        report.pictures(resources);
        return report.page.append("</html>\n").toString();
    }

    private void overview() throws IOException {
        evaluation.failures().forEach(failure -> element("p", "Not measured: " + failure));
        summary.notes().forEach(note -> element("p", note + "."));
        if (evaluation.averaged().isEmpty()) {
            return;
        }
        RateCurve ours = evaluation.curves().get(0);
        List<RateCurve> rivals = evaluation.rivals(published);
        element("p", "Every size is that of a real file, header included. Up and to the left is better.");
        for (Metric metric : List.of(Metric.SSIMULACRA2, Metric.MS_SSIM, Metric.PSNR)) {
            if (ours.has(metric)) {
                page.append(image(
                        RateCharts.of(metric.toString(), metric, ours, rivals).paint(2),
                        metric + " against bits per pixel"));
            }
        }
        element("h2", summary.bdRateTitle());
        page.append(summary.bdRates().html());
        element("h2", summary.meansTitle());
        page.append(summary.means().html());
    }

    private void pictures(ElicCodec resources) throws IOException {
        List<Result> results = evaluation.results();
        Map<Integer, String> crops = new ConcurrentHashMap<>();
        List<CoreShare.Job> jobs = new ArrayList<>();
        int cropped = Math.min(MAX_CROPPED, results.size());
        for (int i = 0; i < cropped; i++) {
            int index = (int) ((long) i * results.size() / cropped);
            Result result = results.get(index);
            jobs.add(new CoreShare.Job() {
                @Override
                public long pixels() {
                    return (long) result.width() * result.height();
                }

                @Override
                public void run(int threads) throws IOException {
                    crops.put(index, crops(result, threads));
                }
            });
        }
        CoreShare.run(resources, jobs);

        element("h2", "Pictures");
        element(
                "p",
                "Crops show the busiest part, enlarged, from files of equal size. Figures are the whole picture's.");
        for (int i = 0; i < results.size(); i++) {
            Result result = results.get(i);
            page.append("<h3>" + escapeHtml4(result.picture().name()) + " <small>" + result.width() + "&times;"
                    + result.height() + "</small></h3>\n");
            page.append(crops.getOrDefault(i, ""));
            page.append("<details><summary>Every setting</summary>\n");
            page.append(summary.table(result.measurements()).html()).append("</details>\n");
        }
    }

    /** The first series sets the size, and every other is shown as near to it as it can get. */
    private String crops(Result result, int threads) throws IOException {
        SideBySide crops = new SideBySide(result.picture().image(), CROP_SIDE);
        SideBySide.Crop first = crops.through(coderToShow(result).withThreads(threads));
        StringBuilder html = new StringBuilder("<div class=\"crops\">" + figure(crops.original(), "original"));
        for (int i = 0; i < evaluation.series().size(); i++) {
            Series series = evaluation.series().get(i);
            Coder nearest = series.coders()
                    .get(nearest(result.measurements().get(i), first.bytes()))
                    .withThreads(threads);
            html.append(figure(series.name(), i == 0 ? first : crops.atSize(nearest, first.bytes())));
        }
        return html.append("</div>\n").toString();
    }

    private static int nearest(List<Measurement> measurements, long bytes) {
        return IntStream.range(0, measurements.size())
                .boxed()
                .min(Comparator.comparingLong(i -> Math.abs(measurements.get(i).bytes() - bytes)))
                .orElseThrow();
    }

    /** The smallest file of the first series that is no smaller than every other series' smallest; else its largest. */
    private Coder coderToShow(Result result) {
        List<List<Measurement>> all = result.measurements();
        long reachable = all.stream()
                .mapToLong(series ->
                        series.stream().mapToLong(Measurement::bytes).min().orElse(0))
                .max()
                .orElse(0);
        List<Measurement> ours = all.get(0);
        int best = 0;
        for (int i = 1; i < ours.size(); i++) {
            long bytes = ours.get(i).bytes();
            long bestBytes = ours.get(best).bytes();
            if (bestBytes < reachable ? bytes > bestBytes : bytes >= reachable && bytes < bestBytes) {
                best = i;
            }
        }
        return evaluation.series().get(0).coders().get(best);
    }

    private static String figure(String codec, SideBySide.Crop crop) throws IOException {
        return figure(
                crop.image(),
                codec + ", " + crop.setting() + ": " + Summary.number("%,.0f", crop.bytes()) + " bytes, "
                        + Summary.number("%.1f dB", crop.psnr()) + ", SSIMULACRA 2 "
                        + Summary.number("%.1f", crop.ssimulacra2()));
    }

    private static String figure(BufferedImage image, String caption) throws IOException {
        return "<figure>" + image(image, caption) + "<figcaption>" + escapeHtml4(caption) + "</figcaption></figure>";
    }

    private static String image(BufferedImage image, String description) throws IOException {
        ByteArrayOutputStream png = new ByteArrayOutputStream();
        Picture.of(image).write(PictureFormat.PNG, png);
        return "<img alt=\"" + escapeHtml4(description) + "\" src=\"data:image/png;base64,"
                + Base64.getEncoder().encodeToString(png.toByteArray()) + "\">\n";
    }

    private void element(String tag, String text) {
        page.append("<" + tag + ">" + escapeHtml4(text) + "</" + tag + ">\n");
    }
}
