package io.github.elic4j.internal.training;

import io.github.elic4j.ElicException;
import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.model.Tensor;
import io.github.elic4j.internal.training.data.Batch;
import io.github.elic4j.internal.training.graph.DeviceTensors;
import io.github.elic4j.train.Loop;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All that lives on the device during a run: the weights, the optimiser and the current loop's objective. */
final class Learner implements AutoCloseable {
    private final Recipe recipe;
    private final Network start;
    private final Set<String> trained;
    private final DeviceTensors weights;
    private final Adam adam;
    private @Nullable Objective objective;
    private @Nullable Loop loop;

    Learner(Checkpoint from) {
        recipe = from.recipe();
        start = from.network();
        trained = Networks.trainedNames(start, recipe);
        weights = new DeviceTensors(start.tensors());
        adam = new Adam(start.architecture(), weights, from.optimiser());
    }

    /** Takes the loss and its gradients, and changes nothing. */
    Objective.Result evaluate(Batch batch, int step) {
        if (objective == null || loop != recipe.loopAt(step)) {
            closeObjective();
            loop = recipe.loopAt(step);
            Objective.Shape shape = new Objective.Shape(recipe.batch(), recipe.crop(), recipe.crop());
            objective = new Objective(start, weights, trained, shape, loop, recipe.bits());
            adam.follow(objective::gradient);
        }
        return objective.evaluate(batch);
    }

    /** Follows the gradients that gave {@code latest}. */
    void update(Objective.Result latest, int step) {
        adam.update(recipe.learningRateAt(step), latest.gradientNorm());
    }

    /** What is not trained stays as it was stored, bit for bit. */
    Checkpoint checkpoint(int step, Tensor log) throws ElicException {
        Map<String, Tensor> tensors = new HashMap<>(start.tensors());
        trained.forEach(name -> tensors.put(name, DeviceTensors.toTensor(weights.get(name))));
        Network network = Network.of(tensors, start.settings());
        if (!recipe.encoderOnly()) {
            network = Networks.withSolvedQuantiles(network);
        }
        return new Checkpoint(recipe, step, network, adam.state(), log);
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
        weights.close();
    }
}
