package io.github.elic4j.internal.model;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import io.github.elic4j.ElicException;
import java.util.HexFormat;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the shapes of a model's tensors cannot tell.
 *
 * @param inputOffset subtracted from RGB in [0, 1] before g_a, and added after g_s
 * @param lambdaMin the λ that quality 0 was trained with, or 0 if the file does not say
 * @param lambdaMax the same for quality 100
 * @param loss what the model was trained for, as {@code --loss} spells it
 * @param base the model whose tensors an overlay replaces or adds to; null for a whole model
 */
public record Settings(
        float inputOffset,
        double lambdaMin,
        double lambdaMax,
        String loss,
        @Nullable BuiltIn base) {
    private static final String USUAL_LOSS = "mse";
    private static final String KEY = "elic";

    /** Of a whole model that was trained for squared error. */
    public Settings(float inputOffset, double lambdaMin, double lambdaMax) {
        this(inputOffset, lambdaMin, lambdaMax, USUAL_LOSS, null);
    }

    public Settings withBase(@Nullable BuiltIn other) {
        return new Settings(inputOffset, lambdaMin, lambdaMax, loss, other);
    }

    public Settings withLoss(String other) {
        return new Settings(inputOffset, lambdaMin, lambdaMax, other, base);
    }

    /** Of a single-rate model. */
    public Settings withLambda(double lambda) {
        return new Settings(inputOffset, lambda, lambda, loss, base);
    }

    static Settings read(Map<String, String> metadata) throws ElicException {
        try {
            JsonObject json =
                    JsonParser.parseString(metadata.getOrDefault(KEY, "{}")).getAsJsonObject();
            BuiltIn base = json.has("base") ? base(json.get("base").getAsString()) : null;
            Settings usual =
                    base == null ? new Settings(0, 0, 0) : base.network().settings();
            return new Settings(
                    (float) number(json, "input_offset", usual.inputOffset),
                    number(json, "lambda_min", usual.lambdaMin),
                    number(json, "lambda_max", usual.lambdaMax),
                    json.has("loss") ? json.get("loss").getAsString() : usual.loss,
                    base);
        } catch (JsonParseException | IllegalStateException | UnsupportedOperationException | NumberFormatException e) {
            throw new ElicException(ElicException.Reason.BAD_MODEL, "the model's \"elic\" metadata is malformed", e);
        }
    }

    private static BuiltIn base(String hash) throws ElicException {
        for (BuiltIn model : BuiltIn.values()) {
            if (HexFormat.of().toHexDigits(model.hash()).equals(hash)) {
                return model;
            }
        }
        throw Safetensors.bad("this is an overlay on model " + hash + ", which is not built into this release");
    }

    private static double number(JsonObject json, String key, double absent) throws ElicException {
        double value = json.has(key) ? json.get(key).getAsDouble() : absent;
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
        if (base != null || !loss.equals(USUAL_LOSS)) {
            json.addProperty("loss", loss);
        }
        if (base != null) {
            json.addProperty("base", HexFormat.of().toHexDigits(base.hash()));
        }
        return Map.of(KEY, json.toString());
    }
}
