package io.github.elic4j.codec;

import io.github.elic4j.engine.Workers;
import io.github.elic4j.entropy.FactorizedPrior;
import io.github.elic4j.entropy.SymbolTable;
import io.github.elic4j.model.Names;
import io.github.elic4j.model.Network;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;

/** A network's steps at one rate, and the tables of z that follow from them. */
final class Quantization {
    final float[] ySteps;
    final float[] zSteps;
    final float[] medians;
    final SymbolTable[] zTables;
    private final FactorizedPrior prior;
    private final Map<Long, Double> hyperProbabilities = new ConcurrentHashMap<>();

    Quantization(Network network, double rate, Workers workers) {
        int channels = network.architecture().hyperChannels();
        ySteps = network.rated(Names.Y_LOG_STEP, network.architecture().latentChannels(), rate);
        zSteps = network.rated(Names.Z_LOG_STEP, channels, rate);
        medians = network.medians();
        prior = new FactorizedPrior(
                channels,
                layers(network, Names::priorMatrix, Names.PRIOR_LAYERS),
                layers(network, Names::priorBias, Names.PRIOR_LAYERS),
                layers(network, Names::priorFactor, Names.PRIOR_LAYERS - 1));
        zTables = new SymbolTable[channels];
        workers.forEach(channels, (c, worker) -> zTables[c] = prior.table(c, medians[c], zSteps[c]));
    }

    private static List<float[]> layers(Network network, IntFunction<String> name, int count) {
        List<float[]> layers = new ArrayList<>();
        for (int layer = 0; layer < count; layer++) {
            layers.add(network.values(name.apply(layer)));
        }
        return layers;
    }

    /** Before any rounding to a table. */
    double hyperProbability(int channel, int symbol) {
        return hyperProbabilities.computeIfAbsent(
                (long) symbol * medians.length + channel,
                key -> prior.probability(
                        channel, medians[channel] + (double) symbol * zSteps[channel], zSteps[channel]));
    }

    /** The nearest symbol that can be coded, ties to even. */
    static int symbol(float steps) {
        return Math.max(-SymbolTable.MAX_SYMBOL, Math.min(SymbolTable.MAX_SYMBOL, (int) Math.rint(steps)));
    }
}
