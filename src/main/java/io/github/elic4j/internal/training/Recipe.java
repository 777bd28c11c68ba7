package io.github.elic4j.internal.training;

import io.github.elic4j.internal.training.data.Cropping;
import io.github.elic4j.train.Bits;
import io.github.elic4j.train.Loop;
import io.github.elic4j.train.Preset;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/**
 * Every choice that decides a run's result. A checkpoint stores it as named texts.
 *
 * @param origin the preset's name, or the hash of the model that is fine-tuned
 * @param lambda the one λ to train for, or 0 for those of the preset or model
 * @param openShare the part of the steps, from the start, that runs in the open loop
 */
public record Recipe(
        String origin,
        int steps,
        int batch,
        int crop,
        double learningRate,
        double lambda,
        double openShare,
        Bits bits,
        boolean flips,
        boolean encoderOnly,
        long seed) {
    public static final String ORIGIN = "origin";
    public static final String STEPS = "steps";
    public static final String BATCH = "batch";
    public static final String CROP = "crop";
    public static final String LEARNING_RATE = "learning-rate";
    public static final String LAMBDA = "lambda";
    public static final String OPEN_SHARE = "open-share";
    public static final String BITS = "bits";
    public static final String FLIPS = "flips";
    public static final String ENCODER_ONLY = "encoder-only";
    public static final String SEED = "seed";

    private static final int WARM_UP_STEPS = 50;
    private static final double DECAY_SHARE = 0.7;

    public static Recipe forNewModel(Preset preset) {
        double learningRate = preset == Preset.TINY ? 3e-3 : 1e-3;
        String origin = preset.name().toLowerCase(Locale.ROOT);
        return new Recipe(origin, 4000, 2, 256, learningRate, 0, 0.5, Bits.NOISE, true, false, 1);
    }

    public static Recipe forFineTuning(String modelHash) {
        return new Recipe("model " + modelHash, 1000, 2, 256, 5e-5, 0, 0, Bits.NOISE, true, false, 1);
    }

    public static Recipe of(Map<String, String> texts) {
        return new Recipe(
                text(texts, ORIGIN),
                Integer.parseInt(text(texts, STEPS)),
                Integer.parseInt(text(texts, BATCH)),
                Integer.parseInt(text(texts, CROP)),
                Double.parseDouble(text(texts, LEARNING_RATE)),
                Double.parseDouble(text(texts, LAMBDA)),
                Double.parseDouble(text(texts, OPEN_SHARE)),
                Bits.valueOf(text(texts, BITS)),
                Boolean.parseBoolean(text(texts, FLIPS)),
                Boolean.parseBoolean(text(texts, ENCODER_ONLY)),
                Long.parseLong(text(texts, SEED)));
    }

    /** @throws IllegalArgumentException if there is none */
    static String text(Map<String, String> texts, String key) {
        String text = texts.get(key);
        if (text == null) {
            throw new IllegalArgumentException(key + " is missing");
        }
        return text;
    }

    public Map<String, String> toTexts() {
        return Map.ofEntries(
                entry(ORIGIN, origin),
                entry(STEPS, steps),
                entry(BATCH, batch),
                entry(CROP, crop),
                entry(LEARNING_RATE, learningRate),
                entry(LAMBDA, lambda),
                entry(OPEN_SHARE, openShare),
                entry(BITS, bits),
                entry(FLIPS, flips),
                entry(ENCODER_ONLY, encoderOnly),
                entry(SEED, seed));
    }

    private static Map.Entry<String, String> entry(String key, Object value) {
        return Map.entry(key, Objects.toString(value));
    }

    Cropping cropping() {
        return new Cropping(batch, crop, flips, seed);
    }

    /** Steps count from 0. */
    Loop loopAt(int step) {
        return Math.min(step, steps - 1) < (int) (openShare * steps) ? Loop.OPEN : Loop.CLOSED;
    }

    /** Rises at first, and falls along a line that ends at zero. */
    double learningRateAt(int step) {
        double warmUp = (step + 1.0) / WARM_UP_STEPS;
        double decay = (steps - step) / (DECAY_SHARE * steps);
        return learningRate * Math.min(1, Math.min(warmUp, decay));
    }
}
