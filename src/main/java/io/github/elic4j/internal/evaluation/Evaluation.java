package io.github.elic4j.internal.evaluation;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import io.github.elic4j.ElicCodec;
import io.github.elic4j.rate.Metric;
import io.github.elic4j.rate.NamedPicture;
import io.github.elic4j.rate.RateCurve;
import io.github.elic4j.rate.RateCurve.Point;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.DoubleConsumer;
import java.util.function.ToDoubleFunction;

/**
 * Real files of a set of pictures through several series of coders. Every coder gets the same plain 8-bit samples, with
 * no profile or metadata, and with any transparency laid over white.
 *
 * @param failures a line for each picture that could not be measured; those are not among the results
 */
public record Evaluation(List<Series> series, List<Result> results, List<String> failures) {
    /**
     * One picture's measurements.
     *
     * @param measurements for each series, one for each of its coders
     */
    public record Result(NamedPicture picture, int width, int height, List<List<Measurement>> measurements) {
        /** Whether some coder gave it back exactly. Its PSNR is then infinite, so no mean can include it. */
        public boolean isExact() {
            return measurements.stream().flatMap(List::stream).anyMatch(m -> Double.isInfinite(m.psnr()));
        }
    }

    /**
     * Measures every picture with every coder.
     *
     * @param resources the codec whose threads and executor do the work
     * @param progress gets the fraction done, from one thread at a time
     */
    public static Evaluation run(
            List<Series> series, List<NamedPicture> pictures, ElicCodec resources, DoubleConsumer progress)
            throws IOException {
        return new EvaluationRun(series, progress).run(pictures, resources);
    }

    /** The results behind the means: all but the exact ones. */
    public List<Result> averaged() {
        return results.stream().filter(result -> !result.isExact()).toList();
    }

    /** Each coder's means over the pictures; empty if no picture counts. MS-SSIM is NaN if one is too small for it. */
    public List<Measurement> means(int seriesIndex) {
        List<Result> averaged = averaged();
        List<Measurement> means = new ArrayList<>();
        for (int coder = 0;
                !averaged.isEmpty() && coder < series.get(seriesIndex).coders().size();
                coder++) {
            List<Measurement> all = new ArrayList<>();
            for (Result result : averaged) {
                all.add(result.measurements().get(seriesIndex).get(coder));
            }
            means.add(new Measurement(
                    Math.round(mean(all, Measurement::bytes)),
                    mean(all, Measurement::bitsPerPixel),
                    mean(all, Measurement::psnr),
                    mean(all, Measurement::msSsim),
                    mean(all, Measurement::ssimulacra2),
                    mean(all, Measurement::encodeSeconds),
                    mean(all, Measurement::decodeSeconds)));
        }
        return means;
    }

    private static double mean(List<Measurement> all, ToDoubleFunction<Measurement> value) {
        return all.stream().mapToDouble(value).sum() / all.size();
    }

    /** One curve for each series. */
    public List<RateCurve> curves() {
        List<RateCurve> curves = new ArrayList<>();
        for (int i = 0; i < series.size(); i++) {
            Map<String, List<Point>> pictures = new HashMap<>();
            for (Result result : averaged()) {
                pictures.put(
                        unique(result.picture().name(), pictures.keySet()),
                        result.measurements().get(i).stream()
                                .map(Measurement::toPoint)
                                .toList());
            }
            curves.add(new RateCurve(
                    series.get(i).name(),
                    means(i).stream().map(Measurement::toPoint).toList(),
                    pictures));
        }
        return curves;
    }

    /** The other series' curves and then the given ones: all that the first series is compared with. */
    public List<RateCurve> rivals(List<RateCurve> published) {
        List<RateCurve> rivals = new ArrayList<>(curves().subList(1, series.size()));
        Set<String> measured = curves().get(0).pictures().keySet();
        for (RateCurve curve : published) {
            // Its means should be over the pictures that ours are.
            Map<String, List<Point>> shared = new HashMap<>(curve.pictures());
            shared.keySet().retainAll(measured);
            rivals.add(shared.isEmpty() ? curve : RateCurve.ofPictures(curve.name(), shared));
        }
        return rivals;
    }

    /** How the first series compares with a rival: picture by picture if the rival's are known, and otherwise by their means. */
    public OptionalDouble bdRate(RateCurve rival, Metric metric) {
        RateCurve first = curves().get(0);
        return sharesPictures(rival) ? first.bdRateByPicture(rival, metric) : first.bdRate(rival, metric);
    }

    boolean sharesPictures(RateCurve rival) {
        return !Collections.disjoint(
                rival.pictures().keySet(), curves().get(0).pictures().keySet());
    }

    private static String unique(String wanted, Set<String> taken) {
        String name = wanted;
        for (int n = 2; taken.contains(name); n++) {
            name = wanted + " (" + n + ")";
        }
        return name;
    }

    /** The first series in the layout of CompressAI's results files. More keys hold its pictures, its BD-rates in per cent, and the other series in the same layout. */
    public String toJson(List<RateCurve> published) {
        JsonObject json = json(0);
        RateCurve first = curves().get(0);
        JsonObject bdRates = new JsonObject();
        JsonObject byMetric = new JsonObject();
        for (RateCurve rival : rivals(published)) {
            String key = unique(rival.name(), byMetric.keySet());
            first.bdRate(rival).ifPresent(percent -> bdRates.addProperty(key, percent));
            JsonObject row = new JsonObject();
            for (Metric metric : Metric.values()) {
                bdRate(rival, metric)
                        .ifPresent(percent -> row.addProperty(
                                metric.name().toLowerCase(Locale.ROOT).replace('_', '-'), percent));
            }
            byMetric.add(key, row);
        }
        json.add("bd-rate", bdRates);
        json.add("bd-rate-by-metric", byMetric);
        JsonArray others = new JsonArray();
        for (int i = 1; i < series.size(); i++) {
            others.add(json(i));
        }
        json.add("others", others);
        return CurveJson.print(json);
    }

    private JsonObject json(int seriesIndex) {
        JsonObject json = CurveJson.write(curves().get(seriesIndex));
        json.addProperty("description", "Real files, means over " + averaged().size() + " pictures");
        JsonObject columns = json.getAsJsonObject(CurveJson.RESULTS);
        columns.add("encoding_time", CurveJson.array(means(seriesIndex), Measurement::encodeSeconds));
        columns.add("decoding_time", CurveJson.array(means(seriesIndex), Measurement::decodeSeconds));
        return json;
    }
}
