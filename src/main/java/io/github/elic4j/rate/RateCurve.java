package io.github.elic4j.rate;

import io.github.elic4j.internal.evaluation.BdRate;
import io.github.elic4j.internal.evaluation.CurveJson;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;

/**
 * One codec's rate and distortion at several settings.
 *
 * @param points each averaged over the same pictures
 * @param pictures each picture's own points, by its name; empty if only the means are known
 */
public record RateCurve(String name, List<Point> points, Map<String, List<Point>> pictures) {
    private static final double LOWEST_SCORE = 50;
    private static final double HIGHEST_SCORE = 85;

    /**
     * One setting's result.
     *
     * @param psnr in decibels, over R, G and B
     * @param msSsim NaN where it is not known, like {@code ssimulacra2}
     */
    public record Point(double bitsPerPixel, double psnr, double msSsim, double ssimulacra2) {
        public Point {
            if (!(bitsPerPixel > 0 && Double.isFinite(bitsPerPixel) && Double.isFinite(psnr))) {
                throw new IllegalArgumentException(
                        "a point needs a positive rate and a finite PSNR, not " + bitsPerPixel + " and " + psnr);
            }
        }

        public Point(double bitsPerPixel, double psnr, double msSsim) {
            this(bitsPerPixel, psnr, msSsim, Double.NaN);
        }

        public Point(double bitsPerPixel, double psnr) {
            this(bitsPerPixel, psnr, Double.NaN);
        }
    }

    public RateCurve {
        points = List.copyOf(points);
        Map<String, List<Point>> copy = new TreeMap<>();
        pictures.forEach((picture, own) -> copy.put(picture, List.copyOf(own)));
        pictures = Collections.unmodifiableMap(copy);
    }

    /** Of which only the means are known. */
    public RateCurve(String name, List<Point> points) {
        this(name, points, Map.of());
    }

    /** From each picture's points, which must be at the same settings and in the same order. */
    public static RateCurve ofPictures(String name, Map<String, List<Point>> pictures) {
        int settings = pictures.values().stream().mapToInt(List::size).max().orElse(0);
        if (pictures.values().stream().anyMatch(own -> own.size() != settings)) {
            throw new IllegalArgumentException(name + " needs the same number of points for each picture");
        }
        List<Point> means = new ArrayList<>();
        for (int i = 0; i < settings; i++) {
            int setting = i;
            List<Point> all =
                    pictures.values().stream().map(own -> own.get(setting)).toList();
            means.add(new Point(
                    mean(all, Point::bitsPerPixel),
                    mean(all, Point::psnr),
                    mean(all, Point::msSsim),
                    mean(all, Point::ssimulacra2)));
        }
        return new RateCurve(name, means, pictures);
    }

    private static double mean(List<Point> points, ToDoubleFunction<Point> value) {
        return points.stream().mapToDouble(value).sum() / points.size();
    }

    /** The one curve in a file such as {@link #toJson()}, {@code elic eval --json} and CompressAI write. */
    public static RateCurve read(Path file) throws IOException {
        List<RateCurve> curves = readAll(file);
        if (curves.size() > 1) {
            throw CurveJson.malformed(file, "it holds " + curves.size() + " curves; use RateCurve.readAll", null);
        }
        return curves.get(0);
    }

    /** The curves in a results file, or in an object that maps names to {@code bpp} and {@code psnr_rgb} arrays, or to {@code pictures} that each have such arrays. */
    public static List<RateCurve> readAll(Path file) throws IOException {
        return CurveJson.read(file);
    }

    /** In the layout of CompressAI's results files. */
    public String toJson() {
        return CurveJson.print(CurveJson.write(this));
    }

    /** Whether every point has a value in this metric. */
    public boolean has(Metric metric) {
        return !points.isEmpty() && points.stream().noneMatch(point -> Double.isNaN(metric.of(point)));
    }

    /** Short for {@code bdRate(anchor, Metric.PSNR)}. */
    public OptionalDouble bdRate(RateCurve anchor) {
        return bdRate(anchor, Metric.PSNR);
    }

    /**
     * The Bjøntegaard delta rate of the means: how much larger, in per cent, this curve's files are than the anchor's at an equal value of
     * the metric. Negative is smaller. Log rate is interpolated by PCHIP and averaged over the range that the two share. A point that
     * another of its curve beats in both rate and value is left out.
     *
     * @return empty if the curves share no range
     */
    public OptionalDouble bdRate(RateCurve anchor, Metric metric) {
        return bdRate(points, anchor.points, metric);
    }

    /**
     * The mean of each picture's own BD-rate, over the pictures that have one.
     *
     * @return empty if the curves share no picture, or no range in any
     */
    public OptionalDouble bdRateByPicture(RateCurve anchor, Metric metric) {
        return pictures.entrySet().stream()
                .flatMapToDouble(own ->
                        bdRate(own.getValue(), anchor.pictures.getOrDefault(own.getKey(), List.of()), metric).stream())
                .average();
    }

    private static OptionalDouble bdRate(List<Point> ours, List<Point> theirs, Metric metric) {
        boolean limited = metric == Metric.SSIMULACRA2;
        return BdRate.between(
                samples(ours, metric),
                samples(theirs, metric),
                limited ? LOWEST_SCORE : Double.NEGATIVE_INFINITY,
                limited ? HIGHEST_SCORE : Double.POSITIVE_INFINITY);
    }

    private static List<BdRate.Sample> samples(List<Point> points, Metric metric) {
        return points.stream()
                .map(point -> new BdRate.Sample(point.bitsPerPixel(), metric.of(point)))
                .toList();
    }
}
