package io.github.elic4j.internal.training;

import io.github.elic4j.ElicException;
import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.model.Tensor;
import io.github.elic4j.internal.training.data.Batch;
import io.github.elic4j.internal.training.loss.Distortion;
import io.github.elic4j.internal.training.optimiser.Adam;
import io.github.elic4j.internal.training.optimiser.Shares;
import io.github.elic4j.train.Loop;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All that changes during a run: the weights and the optimiser on the device, what the loss has learnt, and the current loop's graph. */
final class Learner implements AutoCloseable {
    private final Recipe recipe;
    private final Network start;
    private final Adam adam;
    private final Distortion distortion;
    private @Nullable Objective objective;
    private @Nullable Loop loop;

    Learner(Checkpoint from) {
        recipe = from.recipe();
        start = from.network();
        adam = new Adam(start.tensors(), Shares.of(start, Networks.trainedNames(start, recipe)), from.optimiser());
        distortion = Distortion.of(recipe.loss(), start.settings());
        System.arraycopy(from.lossState(), 0, distortion.state(), 0, from.lossState().length);
    }

    /** Takes the loss and its gradients, and changes nothing. */
    Objective.Result evaluate(Batch batch, int step) {
        if (objective == null || loop != recipe.loopAt(step)) {
            closeObjective();
            loop = recipe.loopAt(step);
            Objective.Shape shape =
                    new Objective.Shape(recipe.batch(), recipe.crop(), recipe.crop(), loop, recipe.bits());
            objective = new Objective(start, adam.weights(), adam.gradients(), distortion, shape);
        }
        return objective.evaluate(batch);
    }

    /** Follows the gradients that gave {@code latest}. */
    void update(Batch batch, Objective.Result latest, int step) {
        adam.update(recipe.learningRateAt(step), latest.gradientNorm());
        distortion.learn(batch.ts(), latest.scores().misses());
    }

    /** What is not trained stays as it was stored, bit for bit. */
    Checkpoint checkpoint(int step, Tensor log) throws ElicException {
        Map<String, Tensor> tensors = adam.weights().toTensors();
        tensors.keySet().retainAll(adam.gradients().names());
        start.tensors().forEach(tensors::putIfAbsent);
        Network network = Network.of(tensors, start.settings());
        if (!recipe.encoderOnly()) {
            network = Networks.withSolvedQuantiles(network);
        }
        return new Checkpoint(
                recipe, step, network, adam.state(), distortion.state().clone(), log);
    }

    private void closeObjective() {
        if (objective != null) {
            objective.close();
        }
    }

    @Override
    public void close() {
        closeObjective();
        adam.close();
    }
}
