package io.github.elic4j.internal.training;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.model.Safetensors;
import io.github.elic4j.internal.model.Tensor;
import io.github.elic4j.internal.runtime.AtomicFile;
import io.github.elic4j.internal.training.loss.Distortion;
import io.github.elic4j.internal.training.optimiser.Adam;
import io.github.elic4j.train.Optimiser;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * A run between two steps, stored as one safetensors file. Every random number of a run follows from the recipe's
 * seed and the number of the step, so those two are its whole random state.
 *
 * @param step how many steps are done
 * @param lossState what the loss has learnt
 * @param log the rows of the {@link TrainingLog}
 */
public record Checkpoint(
        Recipe recipe, int step, Network network, Adam.State optimiser, float[] lossState, Tensor log) {
    private static final int VERSION = 2;
    private static final String VERSION_KEY = "elic-checkpoint";
    private static final String STEP = "step";
    private static final String UPDATES = "updates";
    private static final String USUAL_NORM = "usual-norm";
    private static final String WEIGHTS = "weights/";
    private static final String MEANS = "adam-mean/";
    private static final String SQUARES = "adam-square/";
    private static final String AXES = "soap/";
    private static final String LOSS_STATE = "loss-state";
    private static final String LOG = "log";

    public static Checkpoint atStart(Recipe recipe, Network network) {
        return new Checkpoint(
                recipe,
                0,
                network,
                freshOptimiser(recipe, network),
                Distortion.of(recipe.loss(), network.settings()).state(),
                TrainingLog.EMPTY);
    }

    private static Adam.State freshOptimiser(Recipe recipe, Network network) {
        return Adam.State.fresh(
                network.tensors(), Networks.trainedNames(network, recipe), recipe.optimiser() == Optimiser.SOAP);
    }

    public Checkpoint withRecipe(Recipe changed) {
        return new Checkpoint(changed, step, network, optimiser, lossState, log);
    }

    void write(Path path) throws IOException {
        Map<String, Tensor> tensors =
                new HashMap<>(Map.of(LOG, log, LOSS_STATE, Tensor.of(lossState, lossState.length)));
        optimiser.axes().forEach((name, tensor) -> tensors.put(AXES + name, tensor));
        network.toSafetensors().tensors().forEach((name, tensor) -> tensors.put(WEIGHTS + name, tensor));
        optimiser.means().forEach((name, tensor) -> tensors.put(MEANS + name, tensor));
        optimiser.squares().forEach((name, tensor) -> tensors.put(SQUARES + name, tensor));
        Map<String, String> texts = new HashMap<>(network.toSafetensors().metadata());
        texts.putAll(recipe.toTexts());
        texts.put(VERSION_KEY, Integer.toString(VERSION));
        texts.put(STEP, Integer.toString(step));
        texts.put(UPDATES, Integer.toString(optimiser.updates()));
        texts.put(USUAL_NORM, Double.toString(optimiser.usualNorm()));
        AtomicFile.write(path, true, new Safetensors(tensors, texts)::write);
    }

    public static Checkpoint read(Path path) throws IOException {
        try {
            return of(Safetensors.read(path));
        } catch (ElicException e) {
            throw new ElicException(e.reason(), path + ": " + e.getMessage(), e);
        } catch (IllegalArgumentException e) {
            throw new ElicException(Reason.DAMAGED, path + " is not a sound checkpoint: " + e.getMessage(), e);
        }
    }

    private static Checkpoint of(Safetensors file) throws ElicException {
        Map<String, String> texts = file.metadata();
        int version = Integer.parseInt(Recipe.text(texts, VERSION_KEY));
        if (version > VERSION) {
            throw new ElicException(
                    Reason.NEWER_VERSION,
                    "the checkpoint has version " + version + "; this release reads up to " + VERSION);
        }
        Recipe recipe = Recipe.of(texts);
        Network network = Network.of(new Safetensors(under(WEIGHTS, file), texts));
        Checkpoint fresh = atStart(recipe, network);
        Adam.State optimiser = new Adam.State(
                like(fresh.optimiser.means(), MEANS, file),
                like(fresh.optimiser.squares(), SQUARES, file),
                like(fresh.optimiser.axes(), AXES, file),
                Integer.parseInt(Recipe.text(texts, UPDATES)),
                Double.parseDouble(Recipe.text(texts, USUAL_NORM)));
        Tensor log = file.tensors().getOrDefault(LOG, TrainingLog.EMPTY);
        float[] lossState = fresh.lossState.length == 0
                ? fresh.lossState
                : stored(LOSS_STATE, new int[] {fresh.lossState.length}, file).floats();
        return new Checkpoint(recipe, Integer.parseInt(Recipe.text(texts, STEP)), network, optimiser, lossState, log);
    }

    /** The stored tensors that have the names and shapes of these. */
    private static Map<String, Tensor> like(Map<String, Tensor> wanted, String prefix, Safetensors file) {
        Map<String, Tensor> found = new HashMap<>();
        wanted.forEach((name, tensor) -> found.put(name, stored(prefix + name, tensor.shape(), file)));
        return found;
    }

    private static Tensor stored(String name, int[] shape, Safetensors file) {
        Tensor tensor = file.tensors().get(name);
        if (tensor == null || !Arrays.equals(tensor.shape(), shape)) {
            throw new IllegalArgumentException(name + " is missing or misshapen");
        }
        return tensor;
    }

    private static Map<String, Tensor> under(String prefix, Safetensors file) {
        Map<String, Tensor> tensors = new HashMap<>();
        file.tensors().forEach((name, tensor) -> {
            if (name.startsWith(prefix)) {
                tensors.put(name.substring(prefix.length()), tensor);
            }
        });
        return tensors;
    }
}
