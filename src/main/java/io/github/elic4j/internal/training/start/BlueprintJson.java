package io.github.elic4j.internal.training.start;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import io.github.elic4j.train.Blueprint;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a {@link Blueprint}. A key that is misspelt is refused, since the default in its place would pass unnoticed. */
public final class BlueprintJson {
    private final JsonObject json;

    private BlueprintJson(JsonObject json) {
        this.json = json;
    }

    /** @throws IllegalArgumentException naming what is wrong */
    public static Blueprint read(InputStream in) {
        JsonObject json;
        try {
            json = JsonParser.parseReader(new InputStreamReader(in, UTF_8)).getAsJsonObject();
        } catch (JsonParseException | IllegalStateException e) {
            throw new IllegalArgumentException("it is not one JSON object in UTF-8", e);
        }
        return new BlueprintJson(json).blueprint();
    }

    private Blueprint blueprint() {
        List<Integer> groups = take("groups", BlueprintJson::numbers, null);
        int n = take("N", BlueprintJson::whole, null);
        Blueprint blueprint = new Blueprint(
                take("widths", BlueprintJson::numbers, null),
                take("blocks", BlueprintJson::numbers, null),
                take("attention", BlueprintJson::whole, 0),
                take(
                        "M",
                        BlueprintJson::whole,
                        groups.stream().mapToInt(Integer::intValue).sum()),
                n,
                groups,
                take("context_kernels", BlueprintJson::numbers, List.of(5, 3, 3)),
                take("context_widths", BlueprintJson::numbers, List.of(n, n)),
                take(
                        "aggregation_widths",
                        pairs -> pairs.getAsJsonArray().asList().stream()
                                .map(BlueprintJson::numbers)
                                .toList(),
                        compressAiWidths(groups, n)),
                take("input_offset", JsonElement::getAsDouble, 0.5),
                take("lambda_min", JsonElement::getAsDouble, 0.0016),
                take("lambda_max", JsonElement::getAsDouble, 0.25));
        if (!json.isEmpty()) {
            throw new IllegalArgumentException("these keys mean nothing: " + json.keySet());
        }
        return blueprint;
    }

    /** Evenly between an aggregation's input and output, and at least 2N. */
    private static List<List<Integer>> compressAiWidths(List<Integer> groups, int n) {
        List<List<Integer>> widths = new ArrayList<>();
        for (int size : groups) {
            int out = 2 * size;
            int in = (widths.isEmpty() ? out : 2 * out) + 2 * n;
            widths.add(List.of(Math.max(2 * n, (2 * in + out) / 3), Math.max(2 * n, (in + 2 * out) / 3)));
        }
        return widths;
    }

    /** @param absent null if the key is required */
    private <T> T take(String key, Function<JsonElement, T> convert, @Nullable T absent) {
        JsonElement value = json.remove(key);
        if (value == null) {
            if (absent == null) {
                throw new IllegalArgumentException(key + " is missing");
            }
            return absent;
        }
        try {
            return convert.apply(value);
        } catch (IllegalStateException
                | UnsupportedOperationException
                | NumberFormatException
                | ArithmeticException e) {
            throw new IllegalArgumentException(key + " cannot be " + value, e);
        }
    }

    private static List<Integer> numbers(JsonElement array) {
        return array.getAsJsonArray().asList().stream()
                .map(BlueprintJson::whole)
                .toList();
    }

    private static int whole(JsonElement number) {
        return number.getAsJsonPrimitive().getAsBigDecimal().intValueExact();
    }
}
