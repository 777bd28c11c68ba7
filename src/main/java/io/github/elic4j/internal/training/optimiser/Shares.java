package io.github.elic4j.internal.training.optimiser;

import io.github.elic4j.internal.model.Architecture;
import io.github.elic4j.internal.model.BuiltIn;
import io.github.elic4j.internal.model.Layer.Conv;
import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.model.Role;
import io.github.elic4j.internal.training.start.Initialiser;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** How much of the learning rate each parameter gets. */
public final class Shares {
    /** A layer with more inputs than this takes smaller steps, so that its outputs move no faster. */
    private static final double FULL_STEP_FAN_IN = 128;

    /** The whole picture passes through the resampling layers, with no shortcut around them. */
    private static final double RESAMPLING_SHARE = 0.3;

    /** An overlay has few weights to work with, so those that act on whole channels move quickly. */
    private static final double OVERLAY_TABLE_SHARE = 10;

    private static final double STEP_HEAD_SHARE = 2;

    /** Times the spread of the weights in the base. */
    private static final double OVERLAY_WEIGHT_SHARE = 12.5;

    private Shares() {}

    public static Map<String, Double> of(Network network, Set<String> trained) {
        Map<String, Double> shares = new HashMap<>();
        trained.forEach(name -> shares.put(name, 1.0));
        Architecture architecture = network.architecture();
        BuiltIn base = network.settings().base();
        for (Conv conv : architecture.convs()) {
            if (conv.role() == Role.STEP_HEAD) {
                List.of(conv.weight(), conv.bias()).forEach(name -> shares.replace(name, STEP_HEAD_SHARE));
            } else if (base != null && trained.contains(conv.weight())) {
                shares.put(
                        conv.weight(),
                        inHalfOctaves(
                                OVERLAY_WEIGHT_SHARE * spread(base.network().weights(conv))));
            } else {
                double share = Math.min(1, Math.sqrt(FULL_STEP_FAN_IN / Initialiser.fanIn(conv)));
                shares.replace(
                        conv.weight(),
                        conv.role().isTransform() && conv.stride() > 1 ? RESAMPLING_SHARE * share : share);
            }
        }
        if (base != null) {
            architecture.qualityTables().keySet().forEach(name -> shares.replace(name, OVERLAY_TABLE_SHARE));
        }
        return shares;
    }

    private static double spread(float[] values) {
        double squares = 0;
        for (float value : values) {
            squares += value * value;
        }
        return Math.sqrt(squares / values.length);
    }

    /** Few different shares mean few operations in a step. */
    private static double inHalfOctaves(double share) {
        return StrictMath.pow(2, Math.rint(2 * StrictMath.log(share) / StrictMath.log(2)) / 2);
    }
}
