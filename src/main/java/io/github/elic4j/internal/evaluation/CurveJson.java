package io.github.elic4j.internal.evaluation;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import io.github.elic4j.rate.Metric;
import io.github.elic4j.rate.RateCurve;
import io.github.elic4j.rate.RateCurve.Point;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Curves in the layout of CompressAI's results files, whose keys have changed over the years. */
public final class CurveJson {
    static final String RESULTS = "results";
    static final String PICTURES = "pictures";

    private CurveJson() {}

    public static List<RateCurve> read(Path file) throws IOException {
        try (Reader in = new InputStreamReader(Files.newInputStream(file), UTF_8)) {
            JsonObject root = object(JsonParser.parseReader(in));
            if (root.has(RESULTS) || root.has("bpp")) {
                String name = root.has("name")
                        ? root.get("name").getAsString()
                        : String.valueOf(file.getFileName()).replaceFirst("(?i)\\.json$", "");
                return List.of(curve(name, root));
            }
            List<RateCurve> curves = new ArrayList<>();
            for (Map.Entry<String, JsonElement> entry : root.entrySet()) {
                curves.add(curve(entry.getKey(), object(entry.getValue())));
            }
            if (curves.isEmpty()) {
                throw new IllegalArgumentException("it is empty");
            }
            return curves;
        } catch (JsonParseException | IllegalStateException | UnsupportedOperationException e) {
            throw malformed(file, "it is not JSON with arrays of numbers", e);
        } catch (IllegalArgumentException e) {
            throw malformed(file, e.getMessage(), e);
        }
    }

    public static IOException malformed(Path file, @Nullable String why, @Nullable Exception cause) {
        return new IOException("cannot read a rate-distortion curve from " + file + ": " + why, cause);
    }

    private static JsonObject object(JsonElement element) {
        if (!element.isJsonObject()) {
            throw new IllegalArgumentException("expected an object with \"bpp\" and \"psnr-rgb\" arrays");
        }
        return element.getAsJsonObject();
    }

    private static RateCurve curve(String name, JsonObject json) {
        Map<String, List<Point>> pictures = new HashMap<>();
        if (json.has(PICTURES)) {
            object(json.get(PICTURES))
                    .asMap()
                    .forEach((picture, results) ->
                            pictures.put(picture, points(name + ", " + picture, object(results))));
        }
        if (!pictures.isEmpty() && !json.has(RESULTS)) {
            return RateCurve.ofPictures(name, pictures);
        }
        return new RateCurve(name, points(name, json.has(RESULTS) ? object(json.get(RESULTS)) : json), pictures);
    }

    private static List<Point> points(String name, JsonObject results) {
        double[] rates = numbers(results, "bpp");
        double[] psnrs = numbers(results, "psnr-rgb", "psnr_rgb", "psnr");
        double[] msSsims = numbers(results, "ms-ssim-rgb", "ms_ssim_rgb", "ms-ssim");
        if (msSsims.length == 0) {
            msSsims = Arrays.stream(numbers(results, "ms_ssim_db"))
                    .map(decibels -> 1 - Math.pow(10, -decibels / 10))
                    .toArray();
        }
        double[] scores = numbers(results, "ssimulacra2");
        if (rates.length == 0 || rates.length != psnrs.length) {
            throw new IllegalArgumentException(name + " needs \"bpp\" and \"psnr-rgb\" arrays of one length");
        }
        List<Point> points = new ArrayList<>();
        for (int i = 0; i < rates.length; i++) {
            points.add(new Point(
                    rates[i],
                    psnrs[i],
                    msSsims.length == rates.length ? msSsims[i] : Double.NaN,
                    scores.length == rates.length ? scores[i] : Double.NaN));
        }
        return points;
    }

    /** The array under the first of these keys that is there, or none. */
    private static double[] numbers(JsonObject results, String... keys) {
        for (String key : keys) {
            if (results.has(key)) {
                return results.get(key).getAsJsonArray().asList().stream()
                        .mapToDouble(JsonElement::getAsDouble)
                        .toArray();
            }
        }
        return new double[0];
    }

    public static JsonObject write(RateCurve curve) {
        JsonObject json = new JsonObject();
        json.addProperty("name", curve.name());
        json.addProperty("description", "Means over pictures");
        json.add(RESULTS, results(curve));
        if (!curve.pictures().isEmpty()) {
            JsonObject pictures = new JsonObject();
            curve.pictures().forEach((picture, points) -> pictures.add(picture, results(new RateCurve("", points))));
            json.add(PICTURES, pictures);
        }
        return json;
    }

    private static JsonObject results(RateCurve curve) {
        JsonObject results = new JsonObject();
        results.add("bpp", array(curve.points(), Point::bitsPerPixel));
        results.add("psnr-rgb", array(curve.points(), Point::psnr));
        if (curve.has(Metric.MS_SSIM)) {
            results.add("ms-ssim-rgb", array(curve.points(), Point::msSsim));
        }
        if (curve.has(Metric.SSIMULACRA2)) {
            results.add("ssimulacra2", array(curve.points(), Point::ssimulacra2));
        }
        return results;
    }

    public static String print(JsonObject json) {
        return new GsonBuilder().setPrettyPrinting().create().toJson(json);
    }

    static <T> JsonArray array(List<T> items, ToDoubleFunction<T> value) {
        JsonArray array = new JsonArray();
        items.forEach(item -> array.add(value.applyAsDouble(item)));
        return array;
    }
}
