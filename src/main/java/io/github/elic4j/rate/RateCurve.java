package io.github.elic4j.rate;

import io.github.elic4j.internal.evaluation.CurveJson;
import io.github.elic4j.internal.evaluation.Pchip;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;

/** One codec's rate and distortion at several settings, each averaged over the same pictures. */
public record RateCurve(String name, List<Point> points) {
    /**
     * One setting's result.
     *
     * @param psnr in decibels, over R, G and B
     * @param msSsim NaN where it is not known
     */
    public record Point(double bitsPerPixel, double psnr, double msSsim) {
        public Point {
            if (!(bitsPerPixel > 0 && Double.isFinite(bitsPerPixel) && Double.isFinite(psnr))) {
                throw new IllegalArgumentException(
                        "a point needs a positive rate and a finite PSNR, not " + bitsPerPixel + " and " + psnr);
            }
        }

        public Point(double bitsPerPixel, double psnr) {
            this(bitsPerPixel, psnr, Double.NaN);
        }
    }

    public RateCurve {
        points = List.copyOf(points);
    }

    /** The one curve in a file such as {@link #toJson()}, {@code elic eval --json} and CompressAI write. */
    public static RateCurve read(Path file) throws IOException {
        List<RateCurve> curves = readAll(file);
        if (curves.size() > 1) {
            throw CurveJson.malformed(file, "it holds " + curves.size() + " curves; use RateCurve.readAll", null);
        }
        return curves.get(0);
    }

    /** The curves in a results file, or in an object that maps names to {@code bpp} and {@code psnr_rgb} arrays. */
    public static List<RateCurve> readAll(Path file) throws IOException {
        return CurveJson.read(file);
    }

    /** In the layout of CompressAI's results files. */
    public String toJson() {
        return CurveJson.print(CurveJson.write(this));
    }

    public boolean hasMsSsim() {
        return !points.isEmpty() && points.stream().noneMatch(point -> Double.isNaN(point.msSsim()));
    }

    /**
     * The Bjøntegaard delta rate: how much larger, in per cent, this curve's files are than the anchor's at equal PSNR.
     * Negative is smaller. Log rate is interpolated by PCHIP and averaged over the PSNR range that the two share. A
     * point that another of its curve beats in both rate and PSNR is left out.
     *
     * @return empty if the curves share no range of PSNR
     */
    public OptionalDouble bdRate(RateCurve anchor) {
        List<Point> ours = frontier();
        List<Point> theirs = anchor.frontier();
        if (ours.isEmpty() || theirs.isEmpty()) {
            return OptionalDouble.empty();
        }
        double from = Math.max(ours.get(0).psnr(), theirs.get(0).psnr());
        double to = Math.min(
                ours.get(ours.size() - 1).psnr(), theirs.get(theirs.size() - 1).psnr());
        if (from >= to) {
            return OptionalDouble.empty();
        }
        double gap = logRate(ours).integral(from, to) - logRate(theirs).integral(from, to);
        return OptionalDouble.of(100 * Math.expm1(gap / (to - from)));
    }

    /** The points that no other beats, by strictly rising PSNR. */
    private List<Point> frontier() {
        List<Point> sorted = new ArrayList<>(points);
        sorted.sort(Comparator.comparingDouble(Point::bitsPerPixel).thenComparingDouble(point -> -point.psnr()));
        List<Point> best = new ArrayList<>();
        for (Point point : sorted) {
            if (best.isEmpty() || point.psnr() > best.get(best.size() - 1).psnr()) {
                best.add(point);
            }
        }
        return best;
    }

    private static Pchip logRate(List<Point> points) {
        return new Pchip(
                points.stream().mapToDouble(Point::psnr).toArray(),
                points.stream().mapToDouble(p -> Math.log(p.bitsPerPixel())).toArray());
    }
}
