package io.github.elic4j.internal.evaluation;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import io.github.elic4j.rate.RateCurve;
import io.github.elic4j.rate.RateCurve.Point;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Curves in the layout of CompressAI's results files, whose keys have changed over the years. */
public final class CurveJson {
    static final String RESULTS = "results";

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
        JsonObject results = json.has(RESULTS) ? object(json.get(RESULTS)) : json;
        double[] rates = numbers(results, "bpp");
        double[] psnrs = numbers(results, "psnr-rgb", "psnr_rgb", "psnr");
        double[] msSsims = numbers(results, "ms-ssim-rgb", "ms_ssim_rgb", "ms-ssim");
        if (rates.length == 0 || rates.length != psnrs.length) {
            throw new IllegalArgumentException(name + " needs \"bpp\" and \"psnr-rgb\" arrays of one length");
        }
        List<Point> points = new ArrayList<>();
        for (int i = 0; i < rates.length; i++) {
            points.add(new Point(rates[i], psnrs[i], msSsims.length == rates.length ? msSsims[i] : Double.NaN));
        }
        return new RateCurve(name, points);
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
        JsonObject results = new JsonObject();
        results.add("bpp", array(curve.points(), Point::bitsPerPixel));
        results.add("psnr-rgb", array(curve.points(), Point::psnr));
        if (curve.hasMsSsim()) {
            results.add("ms-ssim-rgb", array(curve.points(), Point::msSsim));
        }
        JsonObject json = new JsonObject();
        json.addProperty("name", curve.name());
        json.addProperty("description", "Means over pictures");
        json.add(RESULTS, results);
        return json;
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
