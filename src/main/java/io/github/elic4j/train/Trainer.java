package io.github.elic4j.train;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.ElicModel;
import io.github.elic4j.internal.picture.CodingModel;
import io.github.elic4j.internal.runtime.AtomicFile;
import io.github.elic4j.internal.runtime.Sha256;
import io.github.elic4j.internal.training.Checkpoint;
import io.github.elic4j.internal.training.Networks;
import io.github.elic4j.internal.training.Recipe;
import io.github.elic4j.internal.training.Run;
import io.github.elic4j.internal.training.RunFiles;
import io.github.elic4j.internal.training.Uninterrupted;
import io.github.elic4j.internal.training.Validation;
import io.github.elic4j.internal.training.data.Batch;
import io.github.elic4j.internal.training.data.PictureFolder;
import io.github.elic4j.internal.training.graph.Backend;
import io.github.elic4j.internal.training.loss.Distortion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Trains a new model, or fine-tunes one, on a folder of pictures. It needs ND4J on the class path.
 *
 * <pre>{@code
 * new Trainer().from(ElicModel.bundled()).steps(1000).train(Path.of("scans"), Path.of("scans.safetensors"));
 * }</pre>
 *
 * <p>Only {@link #stop()} may be called from another thread. Setters throw {@code IllegalArgumentException} for a
 * value out of range.
 */
public final class Trainer {
    private static final Logger LOG = LoggerFactory.getLogger(Trainer.class);
    private static final int MAX_BATCH_PIXELS = 1 << 23;

    /** A GPU takes little longer for many crops than for few. */
    private static final int CUDA_BATCH = 16;

    private static final int MAX_VALIDATION_PICTURES = 100;

    /** A loss with its parts. The loss is the run's, weighted so that all qualities count alike. */
    public record Score(double loss, double bitsPerPixel, double psnr) {
        /** The mean of each figure. */
        public static Score mean(List<Score> scores) {
            return new Score(mean(scores, Score::loss), mean(scores, Score::bitsPerPixel), mean(scores, Score::psnr));
        }

        private static double mean(List<Score> scores, ToDoubleFunction<Score> figure) {
            return scores.stream().mapToDouble(figure).average().orElse(Double.NaN);
        }

        @Override
        public String toString() {
            return String.format(Locale.ROOT, "loss %.4f, %.3f bpp, %.2f dB", loss, bitsPerPixel, psnr);
        }
    }

    /** The estimates for one step's crops. Steps count from 1. */
    public record Progress(int step, Loop loop, Score score) {}

    /** @param finished false if {@link #stop()} ended the run early */
    public record Result(int steps, boolean finished, Path checkpoint) {}

    /** Hears of a run. By default all but the steps go to SLF4J. */
    public interface Listener {
        default void started(String device, int stepsDone, int steps) {
            LOG.info("training from step {} to {} with {}", stepsDone, steps, device);
        }

        default void stepped(Progress progress) {}

        /** With the real files of the held-aside pictures, at the default quality. */
        default void validated(int step, Score score) {
            LOG.info("step {}, held-aside pictures: {}", step, score);
        }

        /** Once for each file that cannot be used, from any thread. */
        default void skipped(Path file, String reason) {
            warned("skipped " + file + ": " + reason);
        }

        default void warned(String message) {
            LOG.warn(message);
        }
    }

    /** The parts of the {@link Recipe} that the caller named. */
    private final Map<String, String> chosen = new HashMap<>();

    private Blueprint blueprint = Preset.TINY.blueprint();
    private @Nullable ElicModel source;
    private @Nullable Path validationFolder;
    private Listener listener = new Listener() {};
    private int saveEvery = 500;
    private int threads = Runtime.getRuntime().availableProcessors();
    private boolean cuda;
    private boolean resume;
    private boolean overwrite;
    private volatile boolean stopRequested;

    /** Starts a new model. Without this or {@link #from}, it is {@link Preset#TINY}. */
    public Trainer preset(Preset size) {
        return start(size.blueprint(), size.name().toLowerCase(Locale.ROOT));
    }

    /** Starts a new model of any sizes. */
    public Trainer architecture(Blueprint sizes) {
        return start(
                sizes,
                "architecture " + Sha256.shortHex(new Gson().toJson(sizes).getBytes(UTF_8)));
    }

    private Trainer start(Blueprint sizes, String origin) {
        blueprint = sizes;
        source = null;
        return choose(Recipe.ORIGIN, origin);
    }

    /** Fine-tunes a model. */
    public Trainer from(ElicModel model) {
        source = model;
        return choose(
                Recipe.ORIGIN,
                Recipe.forFineTuning(model.hash(), Loss.MSE, false).origin());
    }

    /** The default is what the model was trained for, and squared error for a new one. */
    public Trainer loss(Loss loss) {
        return choose(Recipe.LOSS, loss);
    }

    /** Trains only the small tensors of a built-in model or of an overlay, and writes only those. */
    public Trainer overlay(boolean overlay) {
        return choose(Recipe.OVERLAY, overlay);
    }

    /** The default is SOAP for an overlay, and Adam otherwise. */
    public Trainer optimiser(Optimiser optimiser) {
        return choose(Recipe.OPTIMISER, optimiser);
    }

    /** The length of the whole run, which a resumed run may change. */
    public Trainer steps(int steps) {
        return choose(Recipe.STEPS, positive(Recipe.STEPS, steps));
    }

    /** Crops in a step. The default is 2, and 16 on CUDA. */
    public Trainer batch(int crops) {
        return choose(Recipe.BATCH, positive(Recipe.BATCH, crops));
    }

    /** The side of a crop, a multiple of 64. */
    public Trainer crop(int side) {
        require(side > 0 && side % Batch.CROP_UNIT == 0, "crop must be a multiple of 64, not " + side);
        return choose(Recipe.CROP, side);
    }

    /** Adam's step at its peak. Wide layers and resampling layers take a part of it. */
    public Trainer learningRate(double rate) {
        return choose(Recipe.LEARNING_RATE, positive(Recipe.LEARNING_RATE, rate));
    }

    /** Makes a single-rate model for this weight of distortion, in place of the whole range. */
    public Trainer lambda(double lambda) {
        return choose(Recipe.LAMBDA, positive(Recipe.LAMBDA, lambda));
    }

    /** Keeps to one loop throughout. */
    public Trainer loop(Loop loop) {
        return openShare(loop == Loop.OPEN ? 1 : 0);
    }

    /** The part of the steps, from 0 to 1, after which the open loop gives way to the closed. */
    public Trainer openShare(double share) {
        require(share >= 0 && share <= 1, "open-share must be from 0 to 1, not " + share);
        return choose(Recipe.OPEN_SHARE, share);
    }

    public Trainer bits(Bits bits) {
        return choose(Recipe.BITS, bits);
    }

    /** Whether half of the crops are mirrored, as they are by default. Turn it off for text. */
    public Trainer flips(boolean flips) {
        return choose(Recipe.FLIPS, flips);
    }

    /** Trains only g_a and h_a, so that the new model's files open with the old one. */
    public Trainer encoderOnly(boolean encoderOnly) {
        return choose(Recipe.ENCODER_ONLY, encoderOnly);
    }

    public Trainer seed(long seed) {
        return choose(Recipe.SEED, seed);
    }

    /** Validates on up to 100 pictures of this folder, and holds none of the training pictures aside. */
    public Trainer validateOn(Path folder) {
        validationFolder = folder;
        return this;
    }

    /** Steps between checkpoints, each of which also writes the model and validates it. */
    public Trainer saveEvery(int steps) {
        saveEvery = positive("save-every", steps);
        return this;
    }

    public Trainer threads(int count) {
        threads = positive("threads", count);
        return this;
    }

    /** Trains on ND4J's CUDA backend, and fails if that has no usable card. */
    public Trainer cuda(boolean onCuda) {
        cuda = onCuda;
        return this;
    }

    /** Goes on from the output's checkpoint, with the choices stored in it. */
    public Trainer resume(boolean fromCheckpoint) {
        resume = fromCheckpoint;
        return this;
    }

    /** Lets a new run replace the files of an earlier one. */
    public Trainer overwrite(boolean replace) {
        overwrite = replace;
        return this;
    }

    public Trainer listener(Listener hearer) {
        listener = hearer;
        return this;
    }

    /** Makes the run save a checkpoint and return after its current step. */
    public void stop() {
        stopRequested = true;
    }

    /**
     * Writes the model to {@code output}, and beside it {@code .checkpoint}, {@code .csv} and {@code .png} files.
     * Interrupting the calling thread acts as {@link #stop()} and leaves it interrupted.
     */
    public Result train(Path pictures, Path output) throws IOException {
        try {
            return Uninterrupted.call(() -> run(pictures, new RunFiles(output)), this::stop);
        } finally {
            stopRequested = false;
        }
    }

    private Result run(Path pictures, RunFiles files) throws IOException {
        checkOutputs(files);
        Checkpoint start = resume ? resumed(files.checkpoint()) : fresh();
        Recipe recipe = start.recipe();
        PictureFolder folder = PictureFolder.list(pictures, recipe.seed(), listener);
        listener.started(Backend.start(cuda, threads), start.step(), recipe.steps());
        int side = Distortion.of(recipe.loss(), start.network().settings()).smallestSide();
        if (recipe.crop() < side) {
            throw new ElicException(
                    Reason.UNSUPPORTED,
                    "the " + recipe.loss() + " loss needs a crop of at least " + side + ", not " + recipe.crop());
        }
        Validation validation = validationFolder == null
                ? Validation.heldAsideFrom(folder, recipe.crop(), side)
                : new Validation(
                        PictureFolder.list(validationFolder, recipe.seed(), listener), MAX_VALIDATION_PICTURES, side);
        if (validation.isEmpty()) {
            listener.warned("there are no pictures to validate on; one is held aside from five or more");
        }
        return new Run(start, files, validation, listener, threads)
                .train(folder.without(validation.files()), saveEvery, () -> stopRequested);
    }

    /** Fails now, and not after an hour of training. */
    private void checkOutputs(RunFiles files) throws IOException {
        if (!files.isNamedAsAModel()) {
            throw new IOException(files.model() + ": the name of a model must end in .safetensors");
        }
        if (resume && !Files.exists(files.checkpoint())) {
            throw new IOException("there is no checkpoint to resume from at " + files.checkpoint());
        }
        for (Path file : files.all()) {
            AtomicFile.checkWritable(file, resume || overwrite);
        }
    }

    private Checkpoint fresh() throws ElicException {
        if (source == null) {
            Recipe recipe = withChoices(forDevice(Recipe.forNewModel(chosen.getOrDefault(Recipe.ORIGIN, "tiny"))));
            return Checkpoint.atStart(recipe, Networks.fresh(blueprint, recipe));
        }
        CodingModel model = CodingModel.of(source);
        String trainedFor = model.network().settings().loss();
        Loss loss = Arrays.stream(Loss.values())
                .filter(known -> known.toString().equals(trainedFor))
                .findFirst()
                .orElse(Loss.MSE);
        Recipe recipe = withChoices(
                forDevice(Recipe.forFineTuning(source.hash(), loss, Boolean.parseBoolean(chosen.get(Recipe.OVERLAY)))));
        return Checkpoint.atStart(recipe, Networks.toFineTune(model.network(), model.builtIn(), recipe));
    }

    private Recipe forDevice(Recipe defaults) {
        return cuda ? defaults.with(Map.of(Recipe.BATCH, Integer.toString(CUDA_BATCH))) : defaults;
    }

    private Checkpoint resumed(Path path) throws IOException {
        Checkpoint checkpoint = Checkpoint.read(path);
        Map<String, String> stored = checkpoint.recipe().toTexts();
        for (Map.Entry<String, String> choice : chosen.entrySet()) {
            String key = choice.getKey();
            if (!key.equals(Recipe.STEPS) && !choice.getValue().equals(stored.get(key))) {
                throw new ElicException(
                        Reason.UNSUPPORTED,
                        "the checkpoint's " + key + " is " + stored.get(key) + ", not " + choice.getValue()
                                + "; to change it, start a new run from the saved model");
            }
        }
        return checkpoint.withRecipe(withChoices(checkpoint.recipe()));
    }

    private Recipe withChoices(Recipe defaults) throws ElicException {
        Recipe recipe = defaults.with(chosen);
        if ((double) recipe.batch() * recipe.crop() * recipe.crop() > MAX_BATCH_PIXELS) {
            throw new ElicException(Reason.TOO_LARGE, "a batch may hold at most " + MAX_BATCH_PIXELS + " pixels");
        }
        return recipe;
    }

    private Trainer choose(String key, Object value) {
        chosen.put(key, value.toString());
        return this;
    }

    private static <N extends Number> N positive(String name, N value) {
        require(
                value.doubleValue() > 0 && Double.isFinite(value.doubleValue()),
                name + " must be above 0, not " + value);
        return value;
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw new IllegalArgumentException(message);
        }
    }
}
