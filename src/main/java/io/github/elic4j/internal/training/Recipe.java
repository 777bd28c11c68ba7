package io.github.elic4j.internal.training;

import io.github.elic4j.internal.training.data.Cropping;
import io.github.elic4j.internal.training.loss.MsSsim;
import io.github.elic4j.train.Bits;
import io.github.elic4j.train.Loop;
import io.github.elic4j.train.Loss;
import io.github.elic4j.train.Optimiser;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/**
 * Every choice that decides a run's result. A checkpoint stores it as named texts.
 *
 * @param origin the preset's name, a digest of another architecture, or the hash of the model that is fine-tuned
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
        boolean overlay,
        Loss loss,
        Optimiser optimiser,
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

    public static final String OVERLAY = "overlay";
    public static final String LOSS = "loss";
    public static final String OPTIMISER = "optimiser";

    private static final int WARM_UP_STEPS = 50;
    private static final double DECAY_SHARE = 0.7;

    public static Recipe forNewModel(String origin) {
        double learningRate = origin.equals("tiny") ? 3e-3 : 1e-3;
        return new Recipe(
                origin,
                4000,
                2,
                256,
                learningRate,
                0,
                0.5,
                Bits.NOISE,
                true,
                false,
                false,
                Loss.MSE,
                Optimiser.ADAM,
                1);
    }

    /** @param loss the one that the model was trained with */
    public static Recipe forFineTuning(String modelHash, Loss loss, boolean overlay) {
        return new Recipe(
                "model " + modelHash,
                1000,
                2,
                256,
                overlay ? 2e-4 : 5e-5,
                0,
                0,
                Bits.NOISE,
                true,
                false,
                overlay,
                loss,
                overlay ? Optimiser.SOAP : Optimiser.ADAM,
                1);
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
                // Checkpoints of version 1 have none of these three.
                Boolean.parseBoolean(texts.get(OVERLAY)),
                loss(texts.getOrDefault(LOSS, Loss.MSE.toString())),
                Optimiser.valueOf(texts.getOrDefault(OPTIMISER, Optimiser.ADAM.name())),
                Long.parseLong(text(texts, SEED)));
    }

    /** @throws IllegalArgumentException if no loss has this name */
    public static Loss loss(String name) {
        return Loss.valueOf(name.toUpperCase(Locale.ROOT).replace('-', '_'));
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
                entry(OVERLAY, overlay),
                entry(LOSS, loss),
                entry(OPTIMISER, optimiser),
                entry(SEED, seed));
    }

    /** With some of its texts replaced. */
    public Recipe with(Map<String, String> changes) {
        Map<String, String> texts = new HashMap<>(toTexts());
        texts.putAll(changes);
        return of(texts);
    }

    private static Map.Entry<String, String> entry(String key, Object value) {
        return Map.entry(key, Objects.toString(value));
    }

    Cropping cropping() {
        return new Cropping(batch, crop, flips, loss == Loss.PERCEPTUAL, seed);
    }

    /** The one λ on the scale of squared error, which is what models record; 0 for a range. */
    double recordedLambda() {
        return loss == Loss.MS_SSIM ? lambda / MsSsim.LAMBDA_RATIO : lambda;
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
