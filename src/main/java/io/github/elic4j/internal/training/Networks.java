package io.github.elic4j.internal.training;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.internal.entropy.FactorizedPrior;
import io.github.elic4j.internal.model.Names;
import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.model.Settings;
import io.github.elic4j.internal.model.Tensor;
import io.github.elic4j.internal.training.start.Blueprint;
import io.github.elic4j.internal.training.start.Initialiser;
import io.github.elic4j.train.Preset;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The network that a run starts from, and the model that it hands over. */
public final class Networks {
    /** CompressAI's tables for z leave out half of this on each side. */
    private static final double TAIL_MASS = 1e-9;

    private static final double QUANTILE_REACH = 1 << 16;
    private static final int BISECTIONS = 40;

    private Networks() {}

    public static Network fresh(Preset preset, Recipe recipe) throws ElicException {
        if (recipe.encoderOnly()) {
            throw new ElicException(Reason.UNSUPPORTED, "encoder-only training needs a trained model to start from");
        }
        Blueprint blueprint = Blueprint.of(preset);
        Settings settings = recipe.lambda() > 0
                ? new Settings(blueprint.settings().inputOffset(), recipe.lambda(), recipe.lambda())
                : blueprint.settings();
        return Initialiser.create(blueprint.architecture(), settings, recipe.seed());
    }

    public static Network toFineTune(Network source, Recipe recipe) throws ElicException {
        Settings was = source.settings();
        double lambda = recipe.lambda();
        if (lambda == 0) {
            if (was.lambdaMin() <= 0 || was.lambdaMax() < was.lambdaMin()) {
                throw new ElicException(Reason.UNSUPPORTED, "the model does not record its lambda, so give one");
            }
            return source;
        }
        if (source.hasQualitySetting() && recipe.encoderOnly()) {
            throw new ElicException(
                    Reason.UNSUPPORTED, "an unchanged decoder keeps its whole range of qualities, so give no lambda");
        }
        Map<String, Tensor> tensors = new HashMap<>(source.tensors());
        if (source.hasQualitySetting()) {
            double at = Math.log(lambda / was.lambdaMin()) / Math.log(was.lambdaMax() / was.lambdaMin());
            double t = Double.isFinite(at) ? Math.max(0, Math.min(1, at)) : 0.5;
            source.architecture()
                    .qualityTables()
                    .forEach((name, channels) -> tensors.computeIfPresent(
                            name, (key, table) -> constantTable(source.factors(name, channels, t))));
        }
        return Network.of(tensors, new Settings(was.inputOffset(), lambda, lambda));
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
