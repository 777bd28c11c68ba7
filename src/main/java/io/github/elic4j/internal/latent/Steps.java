package io.github.elic4j.internal.latent;

import io.github.elic4j.internal.entropy.FactorizedPrior;
import io.github.elic4j.internal.entropy.SymbolTable;
import io.github.elic4j.internal.model.Names;
import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.model.Quality;
import io.github.elic4j.internal.runtime.Workers;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What a network's quantisation comes to at one quality: the step of each channel, and the tables of z that follow. */
final class Steps {
    /** Δ for each channel of y. */
    final float[] ofY;

    private final float[] ofZ;
    private final float[] medians;
    private final SymbolTable[] zTables;
    private final FactorizedPrior prior;
    private final Map<Long, Double> zProbabilities = new ConcurrentHashMap<>();

    Steps(Network network, Quality quality, Workers workers) {
        int channels = network.architecture().hyperChannels();
        ofY = network.factors(Names.Y_LOG_STEP, network.architecture().latentChannels(), quality.t());
        ofZ = network.factors(Names.Z_LOG_STEP, channels, quality.t());
        medians = network.medians();
        prior = network.prior();
        zTables = new SymbolTable[channels];
        workers.forEach(channels, (c, worker) -> zTables[c] = prior.table(c, medians[c], ofZ[c]));
    }

    int zSymbol(int channel, float z) {
        return Rounding.nearest((z - medians[channel]) / ofZ[channel]);
    }

    float zHat(int channel, int symbol) {
        return symbol * ofZ[channel] + medians[channel];
    }

    SymbolTable zTable(int channel) {
        return zTables[channel];
    }

    /** Before any rounding to a table. */
    double zProbability(int channel, int symbol) {
        return zProbabilities.computeIfAbsent(
                (long) symbol * medians.length + channel,
                key -> prior.probability(channel, medians[channel] + (double) symbol * ofZ[channel], ofZ[channel]));
    }
}
