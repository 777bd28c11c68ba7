package io.github.elic4j.internal.training;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.internal.entropy.FactorizedPrior;
import io.github.elic4j.internal.model.BuiltIn;
import io.github.elic4j.internal.model.Layer.Conv;
import io.github.elic4j.internal.model.Names;
import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.model.Settings;
import io.github.elic4j.internal.model.Tensor;
import io.github.elic4j.internal.training.start.BlueprintLayers;
import io.github.elic4j.internal.training.start.Initialiser;
import io.github.elic4j.train.Blueprint;
import io.github.elic4j.train.Loss;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The network that a run starts from, and the model that it hands over. */
public final class Networks {
    /** CompressAI's tables for z leave out half of this on each side. */
    private static final double TAIL_MASS = 1e-9;

    private static final double QUANTILE_REACH = 1 << 16;
    private static final int BISECTIONS = 40;

    /** An overlay leaves tensors of this many values to its base. */
    private static final int LARGE_TENSOR = 40_000;

    private Networks() {}

    public static Network fresh(Blueprint blueprint, Recipe recipe) throws ElicException {
        if (recipe.encoderOnly() || recipe.overlay()) {
            throw new ElicException(
                    Reason.UNSUPPORTED,
                    (recipe.overlay() ? "an overlay" : "encoder-only training")
                            + " needs a trained model to start from");
        }
        Settings settings = new Settings((float) blueprint.inputOffset(), blueprint.lambdaMin(), blueprint.lambdaMax());
        settings = recipe.lambda() > 0 ? settings.withLambda(recipe.recordedLambda()) : settings;
        Network network = Initialiser.create(BlueprintLayers.of(blueprint), settings, recipe.seed());
        return forLoss(network, network.tensors(), settings, recipe);
    }

    /** @param builtIn which model the source is, if it is in the jar */
    public static Network toFineTune(Network source, @Nullable BuiltIn builtIn, Recipe recipe) throws ElicException {
        Settings was = source.settings();
        BuiltIn base = was.base() == null ? builtIn : was.base();
        if (recipe.overlay() && base == null) {
            throw new ElicException(
                    Reason.UNSUPPORTED, "an overlay must start from a built-in model, or from another overlay");
        }
        Settings settings = was.withBase(recipe.overlay() ? base : null);
        double lambda = recipe.recordedLambda();
        if (lambda == 0) {
            if (was.lambdaMin() <= 0 || was.lambdaMax() < was.lambdaMin()) {
                throw new ElicException(Reason.UNSUPPORTED, "the model does not record its lambda, so give one");
            }
            return forLoss(source, source.tensors(), settings, recipe);
        }
        if (source.hasQualitySetting() && recipe.encoderOnly()) {
            throw new ElicException(
                    Reason.UNSUPPORTED, "an unchanged decoder keeps its whole range of qualities, so give no lambda");
        }
        Map<String, Tensor> tensors = new HashMap<>(source.tensors());
        if (source.hasQualitySetting()) {
            double at = Math.log(lambda / was.lambdaMin()) / Math.log(was.lambdaMax() / was.lambdaMin());
            double t = Double.isFinite(at) ? Math.clamp(at, 0, 1) : 0.5;
            source.architecture()
                    .qualityTables()
                    .forEach((name, channels) -> tensors.computeIfPresent(
                            name, (key, table) -> constantTable(source.factors(name, channels, t))));
        }
        return forLoss(source, tensors, settings.withLambda(lambda), recipe);
    }

    /** Squared error wants the same step everywhere. The eye does not, so for the other losses a model gets a step head, unless it is in CompressAI's layout, which has no steps at all. */
    private static Network forLoss(Network source, Map<String, Tensor> tensors, Settings settings, Recipe recipe)
            throws ElicException {
        Map<String, Tensor> all = new HashMap<>(tensors);
        if (recipe.loss() != Loss.MSE
                && !recipe.encoderOnly()
                && source.architecture().stepHead() == null
                && all.containsKey(Names.Y_LOG_STEP)) {
            all.putAll(Initialiser.stepHead(source.architecture(), settings, recipe.seed()));
        }
        return Network.of(all, settings.withLoss(recipe.loss().toString()));
    }

    /** What a run hands over. An overlay's convolutions are rounded to 16 bits, which halves its file. */
    static Network finished(Network network, Recipe recipe) throws ElicException {
        Map<String, Tensor> tensors = new HashMap<>(network.tensors());
        for (Conv conv : network.architecture().convs()) {
            if (recipe.overlay() && !network.isFromBase(conv.weight())) {
                tensors.compute(conv.weight(), (name, weights) -> weights.toHalf());
            }
        }
        return Network.of(tensors, network.settings());
    }

    /** Two equal rows. A single rate trains at t = 0.5, where they get one gradient and so stay equal. */
    private static Tensor constantTable(float[] factors) {
        float[] logs = new float[2 * factors.length];
        for (int i = 0; i < logs.length; i++) {
            logs[i] = (float) StrictMath.log(factors[i % factors.length]);
        }
        return Tensor.of(logs, 2, factors.length);
    }

    /** The medians are the centres of z's rounding, which passes them no gradient. */
    static Set<String> trainedNames(Network network, Recipe recipe) {
        Set<String> names = new TreeSet<>(network.tensors().keySet());
        names.remove(Names.QUANTILES);
        if (recipe.overlay()) {
            // These two kinds of layer are large, but they give σ, μ and Δ their last word.
            Set<String> outputs = new HashSet<>(
                    Set.of(network.architecture().hyperSynthesis().last().weight()));
            network.architecture()
                    .groups()
                    .forEach(group -> outputs.add(group.aggregation().last().weight()));
            network.tensors().forEach((name, tensor) -> {
                if (tensor.size() >= LARGE_TENSOR && !outputs.contains(name)) {
                    names.remove(name);
                }
            });
        }
        if (recipe.encoderOnly()) {
            names.retainAll(network.architecture().encoderOnly());
        }
        return names;
    }

    /** With the outer quantiles where the prior's tails begin, as CompressAI expects them. */
    static Network withSolvedQuantiles(Network network) throws ElicException {
        int channels = network.architecture().hyperChannels();
        FactorizedPrior prior = network.prior();
        float[] quantiles = network.values(Names.QUANTILES);
        for (int c = 0; c < channels; c++) {
            quantiles[3 * c] = quantile(prior, c, TAIL_MASS / 2);
            quantiles[3 * c + 2] = quantile(prior, c, 1 - TAIL_MASS / 2);
        }
        Map<String, Tensor> tensors = new HashMap<>(network.tensors());
        tensors.put(Names.QUANTILES, Tensor.of(quantiles, channels, 1, 3));
        return Network.of(tensors, network.settings());
    }

    private static float quantile(FactorizedPrior prior, int channel, double mass) {
        double at = 0;
        double reach = QUANTILE_REACH;
        for (int i = 0; i < BISECTIONS; i++) {
            reach /= 2;
            at += prior.cumulative(channel, at) < mass ? reach : -reach;
        }
        return (float) at;
    }
}
