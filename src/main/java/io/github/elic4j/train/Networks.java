package io.github.elic4j.train;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.entropy.FactorizedPrior;
import io.github.elic4j.model.Names;
import io.github.elic4j.model.Network;
import io.github.elic4j.model.Settings;
import io.github.elic4j.model.Tensor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The network that a run starts from, and the model that it hands over. */
final class Networks {
    /** CompressAI's tables for z leave out half of this on each side. */
    private static final double TAIL_MASS = 1e-9;

    private static final double QUANTILE_REACH = 1 << 16;
    private static final int BISECTIONS = 40;

    private Networks() {}

    static Network fresh(Preset preset, Recipe recipe) throws ElicException {
        if (recipe.encoderOnly()) {
            throw new ElicException(Reason.UNSUPPORTED, "encoder-only training needs a trained model to start from");
        }
        Settings settings = recipe.lambda() > 0
                ? new Settings(preset.inputOffset(), recipe.lambda(), recipe.lambda())
                : new Settings(preset.inputOffset(), preset.lambdaMin(), preset.lambdaMax());
        return Initialiser.create(preset.blueprint().architecture(), settings, recipe.seed());
    }

    static Network toFineTune(Network source, Recipe recipe) throws ElicException {
        Settings was = source.settings();
        double lambda = recipe.lambda();
        if (lambda == 0) {
            if (was.lambdaMin() <= 0 || was.lambdaMax() < was.lambdaMin()) {
                throw new ElicException(Reason.UNSUPPORTED, "the model does not record its lambda, so give one");
            }
            return source;
        }
        if (source.isRated() && recipe.encoderOnly()) {
            throw new ElicException(
                    Reason.UNSUPPORTED, "an unchanged decoder keeps its whole range of rates, so give no lambda");
        }
        Map<String, Tensor> tensors = new HashMap<>(source.tensors());
        if (source.isRated()) {
            double at = Math.log(lambda / was.lambdaMin()) / Math.log(was.lambdaMax() / was.lambdaMin());
            double rate = Double.isFinite(at) ? Math.max(0, Math.min(1, at)) : 0.5;
            source.architecture()
                    .ratedChannels()
                    .forEach((name, channels) -> tensors.computeIfPresent(
                            name, (key, table) -> constantTable(source.rated(name, channels, rate))));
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
        names.removeIf(name -> name.equals(Names.QUANTILES) || (recipe.encoderOnly() && !Names.isEncoderOnly(name)));
        return names;
    }

    /** With the outer quantiles where the prior's tails begin, as CompressAI expects them. */
    static Network withSolvedQuantiles(Network network) throws ElicException {
        int channels = network.architecture().hyperChannels();
        FactorizedPrior prior = new FactorizedPrior(
                channels,
                layers(network, Names::priorMatrix, Names.PRIOR_LAYERS),
                layers(network, Names::priorBias, Names.PRIOR_LAYERS),
                layers(network, Names::priorFactor, Names.PRIOR_LAYERS - 1));
        float[] quantiles = network.values(Names.QUANTILES);
        for (int c = 0; c < channels; c++) {
            quantiles[3 * c] = quantile(prior, c, TAIL_MASS / 2);
            quantiles[3 * c + 2] = quantile(prior, c, 1 - TAIL_MASS / 2);
        }
        Map<String, Tensor> tensors = new HashMap<>(network.tensors());
        tensors.put(Names.QUANTILES, Tensor.of(quantiles, channels, 1, 3));
        return Network.of(tensors, network.settings());
    }

    private static List<float[]> layers(Network network, IntFunction<String> name, int count) {
        return IntStream.range(0, count).mapToObj(name).map(network::values).toList();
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
