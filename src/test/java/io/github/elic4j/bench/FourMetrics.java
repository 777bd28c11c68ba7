package io.github.elic4j.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.elic4j.internal.evaluation.BdRate;
import io.github.elic4j.internal.evaluation.PlainPicture;
import io.github.elic4j.internal.pixels.PixelReader;
import io.github.elic4j.internal.runtime.Sha256;
import io.github.elic4j.rate.Coder;
import io.github.elic4j.rate.Metric;
import io.github.elic4j.rate.Metrics;
import io.github.elic4j.rate.NamedPicture;
import io.github.elic4j.rate.RateCurve;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One codec's real files of some pictures, in our three metrics and in Butteraugli, which no model was trained on. */
record FourMetrics(RateCurve curve, Map<String, List<Double>> butteraugli) {
    static final String HEADING = "| SSIMULACRA 2 | MS-SSIM | Butteraugli | PSNR |";

    private record Row(RateCurve.Point point, double butteraugli) {}

    static FourMetrics measure(String name, List<Coder> coders, List<NamedPicture> pictures) throws IOException {
        Map<String, List<RateCurve.Point>> points = new TreeMap<>();
        Map<String, List<Double>> butteraugli = new TreeMap<>();
        for (NamedPicture picture : pictures) {
            BufferedImage image = PlainPicture.of(picture.image());
            List<Row> rows = coders.parallelStream()
                    .map(coder -> row(coder.withThreads(1), image))
                    .toList();
            points.put(picture.name(), rows.stream().map(Row::point).toList());
            butteraugli.put(picture.name(), rows.stream().map(Row::butteraugli).toList());
        }
        return new FourMetrics(RateCurve.ofPictures(name, points), butteraugli);
    }

    private static Row row(Coder coder, BufferedImage image) {
        try {
            byte[] file = coder.encode(image);
            // Results are kept by the file's content, since Butteraugli takes longer than all the rest.
            String name = Sha256.shortHex(file)
                    + Sha256.shortHex(PixelReader.of(image).readRgb());
            byte[] text = Tools.once(name, () -> {
                BufferedImage back = coder.decode(file);
                return (Math.min(99, Metrics.psnr(image, back)) + " " + Metrics.msSsim(image, back) + " "
                                + Metrics.ssimulacra2(image, back) + " " + Tools.butteraugli(image, back))
                        .getBytes(UTF_8);
            });
            double[] values = Arrays.stream(new String(text, UTF_8).split(" "))
                    .mapToDouble(Double::parseDouble)
                    .toArray();
            return new Row(
                    new RateCurve.Point(
                            8.0 * file.length / image.getWidth() / image.getHeight(), values[0], values[1], values[2]),
                    values[3]);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The part of the results that is about one picture. */
    FourMetrics only(String picture) {
        return new FourMetrics(
                RateCurve.ofPictures(
                        curve.name(), Map.of(picture, curve.pictures().get(picture))),
                Map.of(picture, butteraugli.get(picture)));
    }

    /** The mean BD-rates, picture by picture, as cells under {@link #HEADING}. */
    String against(FourMetrics anchor) {
        OptionalDouble byButteraugli = butteraugli.keySet().stream()
                .filter(anchor.butteraugli::containsKey)
                .flatMapToDouble(picture -> BdRate.between(
                        samples(picture), anchor.samples(picture), Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY)
                        .stream())
                .average();
        return Stream.of(
                        curve.bdRateByPicture(anchor.curve, Metric.SSIMULACRA2),
                        curve.bdRateByPicture(anchor.curve, Metric.MS_SSIM),
                        byButteraugli,
                        curve.bdRateByPicture(anchor.curve, Metric.PSNR))
                .map(percent -> percent.isEmpty() ? "" : String.format(Locale.ROOT, "%+.1f%%", percent.getAsDouble()))
                .collect(Collectors.joining(" | ", "| ", " |"));
    }

    private List<BdRate.Sample> samples(String picture) {
        return IntStream.range(0, butteraugli.get(picture).size())
                .mapToObj(i -> new BdRate.Sample(
                        curve.pictures().get(picture).get(i).bitsPerPixel(),
                        -Math.log(butteraugli.get(picture).get(i) + 1e-3)))
                .toList();
    }

    /** A line for each setting. */
    String means() {
        StringBuilder lines = new StringBuilder();
        for (int i = 0; i < curve.points().size(); i++) {
            int setting = i;
            RateCurve.Point mean = curve.points().get(i);
            DoubleSummaryStatistics scores = curve.pictures().values().stream()
                    .mapToDouble(own -> own.get(setting).ssimulacra2())
                    .summaryStatistics();
            lines.append(String.format(
                    Locale.ROOT,
                    "  %.3f bpp, SSIMULACRA 2 %.1f (%.1f to %.1f), MS-SSIM %.4f, Butteraugli %.3f, %.2f dB%n",
                    mean.bitsPerPixel(),
                    mean.ssimulacra2(),
                    scores.getMin(),
                    scores.getMax(),
                    mean.msSsim(),
                    butteraugli.values().stream()
                            .mapToDouble(own -> own.get(setting))
                            .average()
                            .orElseThrow(),
                    mean.psnr()));
        }
        return lines.toString();
    }
}
