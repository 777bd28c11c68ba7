package io.github.elic4j.cli;

import io.github.elic4j.internal.picture.CodingModel;
import io.github.elic4j.train.Bits;
import io.github.elic4j.train.Blueprint;
import io.github.elic4j.train.Loop;
import io.github.elic4j.train.Loss;
import io.github.elic4j.train.Optimiser;
import io.github.elic4j.train.Preset;
import io.github.elic4j.train.Trainer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "train",
        sortOptions = false,
        description = "Trains a new model, or fine-tunes one, on a folder of pictures.",
        footer = "%nBeside OUT go OUT.checkpoint, OUT.csv and OUT.png. Ctrl-C saves a checkpoint.")
@SuppressWarnings("NullAway.Init")
final class TrainCommand implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "FOLDER", description = "Pictures, at any depth.")
    private Path folder;

    @Parameters(index = "1", paramLabel = "OUT", description = "The model to write, a .safetensors file.")
    private Path output;

    @Option(names = "--preset", paramLabel = "NAME", description = "A new model: tiny (default), compact or elic.")
    private @Nullable Preset preset;

    @Option(names = "--architecture", paramLabel = "FILE.json", description = "A new model of these sizes.")
    private @Nullable Path architecture;

    @Option(
            names = "--from",
            paramLabel = "NAME|FILE",
            description = "The model to fine-tune: bundled, perceptual, or a file.")
    private @Nullable String from;

    @Option(
            names = "--loss",
            paramLabel = "mse|ms-ssim|perceptual",
            description = "Default: what the model was trained for; mse for a new one.")
    private @Nullable Loss loss;

    @Option(names = "--overlay", description = "Train only the small tensors, and write only those: a few megabytes.")
    private @Nullable Boolean overlay;

    @Option(names = "--optimiser", paramLabel = "adam|soap", description = "Default: soap for an overlay, else adam.")
    private @Nullable Optimiser optimiser;

    @Option(names = "--steps", paramLabel = "N", description = "Default: 4000, or 1000 to fine-tune.")
    private @Nullable Integer steps;

    @Option(names = "--lambda", paramLabel = "L", description = "Train one rate. Default: the whole range.")
    private @Nullable Double lambda;

    @Option(names = "--encoder-only", description = "Keep the decoder, so that files open with the --from model.")
    private @Nullable Boolean encoderOnly;

    @Option(names = "--batch", paramLabel = "N", description = "Crops in a step. Default: 2, or 16 on CUDA.")
    private @Nullable Integer batch;

    @Option(names = "--crop", paramLabel = "N", description = "Side of a crop, a multiple of 64. Default: 256.")
    private @Nullable Integer crop;

    @Option(names = "--no-flips", description = "Mirror no crops; for text.")
    private boolean noFlips;

    @Option(names = "--learning-rate", paramLabel = "R", description = "Adam's peak step. Default: by model.")
    private @Nullable Double learningRate;

    @Option(names = "--loop", paramLabel = "open|closed", description = "Keep to one loop throughout.")
    private @Nullable Loop loop;

    @Option(
            names = "--open-share",
            paramLabel = "F",
            description = "The part of the steps before the loop closes. Default: 0.5, or 0 to fine-tune.")
    private @Nullable Double openShare;

    @Option(names = "--bits", paramLabel = "noise|rounded", description = "Where bits are taken. Default: noise.")
    private @Nullable Bits bits;

    @Option(names = "--seed", paramLabel = "N", description = "Default: 1.")
    private @Nullable Long seed;

    @Option(
            names = "--validate-on",
            paramLabel = "FOLDER",
            description = "Default: a tenth of the pictures, at most 8, held aside.")
    private @Nullable Path validation;

    @Option(names = "--save-every", paramLabel = "N", description = "Steps between checkpoints. Default: 500.")
    private @Nullable Integer saveEvery;

    @Option(names = "--resume", description = "Go on from OUT.checkpoint, with its settings.")
    private boolean resume;

    @Option(names = "--force", description = "Overwrite an earlier run's files.")
    private boolean force;

    @Option(names = "--cuda", description = "Train on an NVIDIA card.")
    private boolean cuda;

    @Option(
            names = "--cudnn",
            description = "The same with cuDNN, and with CUDA's libraries from Maven, so that a driver is enough.")
    private boolean cudnn;

    @Mixin
    private CodecOptions.Threads threads;

    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() throws IOException {
        // The trainer names the device in one line; ND4J would take fifteen.
        System.setProperty("org.nd4j.log.initialization", "false");
        System.getProperties().putIfAbsent("org.slf4j.simpleLogger.log.org.nd4j", "warn");
        Trainer trainer = trainer();
        CompletableFuture<Boolean> ended = new CompletableFuture<>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            trainer.stop();
            ended.join();
        }));
        try {
            Trainer.Result result;
            try (TrainingDisplay display = new TrainingDisplay()) {
                result = trainer.listener(display).train(folder, output);
            }
            Messages.note(
                    result.finished()
                            ? "wrote " + output + " after " + result.steps() + " steps"
                            : "stopped after " + result.steps() + " steps; --resume goes on from "
                                    + result.checkpoint());
            return 0;
        } finally {
            ended.complete(true);
        }
    }

    private Trainer trainer() throws IOException {
        Trainer trainer = new Trainer()
                .threads(threads.count())
                .cuda(cuda || cudnn)
                .resume(resume)
                .overwrite(force);
        refuseBoth(preset, from, "--preset and --from");
        refuseBoth(preset, architecture, "--preset and --architecture");
        refuseBoth(architecture, from, "--architecture and --from");
        refuseBoth(loop, openShare, "--loop and --open-share");
        try {
            given(preset, trainer::preset);
            given(loss, trainer::loss);
            given(overlay, trainer::overlay);
            given(optimiser, trainer::optimiser);
            given(steps, trainer::steps);
            given(lambda, trainer::lambda);
            given(encoderOnly, trainer::encoderOnly);
            given(batch, trainer::batch);
            given(crop, trainer::crop);
            given(learningRate, trainer::learningRate);
            given(loop, trainer::loop);
            given(openShare, trainer::openShare);
            given(bits, trainer::bits);
            given(seed, trainer::seed);
            given(validation, trainer::validateOn);
            given(saveEvery, trainer::saveEvery);
        } catch (IllegalArgumentException e) {
            throw new ParameterException(spec.commandLine(), "--" + e.getMessage(), e);
        }
        if (noFlips) {
            trainer.flips(false);
        }
        if (architecture != null) {
            trainer.architecture(Blueprint.read(architecture));
        }
        if (from != null) {
            trainer.from(CodingModel.named(from));
        }
        return trainer;
    }

    private void refuseBoth(@Nullable Object first, @Nullable Object second, String names) {
        if (first != null && second != null) {
            throw new ParameterException(spec.commandLine(), names + " cannot be used together");
        }
    }

    /** An option that is left out is not passed on, so that a resumed run takes it from its checkpoint. */
    private static <T> void given(@Nullable T value, Consumer<T> setter) {
        if (value != null) {
            setter.accept(value);
        }
    }
}
