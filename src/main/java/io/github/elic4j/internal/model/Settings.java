package io.github.elic4j.internal.model;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import io.github.elic4j.ElicException;
import java.util.Map;

/**
 * What the shapes of a model's tensors cannot tell.
 *
 * @param inputOffset subtracted from RGB in [0, 1] before g_a, and added after g_s
 * @param lambdaMin the λ that quality 0 was trained with, or 0 if the file does not say
 * @param lambdaMax the same for quality 100
 */
public record Settings(float inputOffset, double lambdaMin, double lambdaMax) {
    private static final String KEY = "elic";

    static Settings read(Map<String, String> metadata) throws ElicException {
        try {
            JsonObject json =
                    JsonParser.parseString(metadata.getOrDefault(KEY, "{}")).getAsJsonObject();
            return new Settings(
                    number(json, "input_offset").floatValue(), number(json, "lambda_min"), number(json, "lambda_max"));
        } catch (JsonParseException | IllegalStateException | UnsupportedOperationException | NumberFormatException e) {
            throw new ElicException(ElicException.Reason.BAD_MODEL, "the model's \"elic\" metadata is malformed", e);
        }
    }

    private static Double number(JsonObject json, String key) throws ElicException {
        double value = json.has(key) ? json.get(key).getAsDouble() : 0;
        if (!Float.isFinite((float) value)) {
            throw Safetensors.bad("the model's " + key + " is not a finite number");
        }
        return value;
    }

    /** The weight of distortion in the loss at a t from 0 to 1. */
    public double lambda(double t) {
        return lambdaMin == lambdaMax ? lambdaMin : lambdaMin * StrictMath.pow(lambdaMax / lambdaMin, t);
    }

    Map<String, String> toMetadata() {
        JsonObject json = new JsonObject();
        json.addProperty("input_offset", inputOffset);
        if (lambdaMin > 0) {
            json.addProperty("lambda_min", lambdaMin);
            json.addProperty("lambda_max", lambdaMax);
        }
        return Map.of(KEY, json.toString());
    }
}
