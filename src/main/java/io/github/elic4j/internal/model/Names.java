package io.github.elic4j.internal.model;

import java.util.List;
import java.util.Set;

/** The name of every layer and parameter, as in the {@code state_dict} of CompressAI 1.2.8. */
public final class Names {
    private static final String HYPER = "latent_codec.hyper.";
    private static final String LATENT = "latent_codec.y.";
    private static final String PRIOR = HYPER + "entropy_bottleneck.";

    public static final String ANALYSIS = "g_a.";
    public static final String SYNTHESIS = "g_s.";
    public static final String HYPER_ANALYSIS = HYPER + "h_a.";
    public static final String HYPER_SYNTHESIS = HYPER + "h_s.";
    public static final String STEP_HEAD = LATENT + "step_head.";
    public static final String QUANTILES = PRIOR + "quantiles";
    public static final String Y_LOG_STEP = LATENT + "log_step";
    public static final String Z_LOG_STEP = HYPER + "log_step";
    public static final int PRIOR_LAYERS = 5;

    /** The two branches of an attention, each of {@link #UNITS} units. */
    public static final String TRUNK = ".conv_a.";

    public static final String GATE = ".conv_b.";
    public static final int UNITS = 3;

    private Names() {}

    public static String weight(String conv) {
        return conv + ".weight";
    }

    /** The three convolutions of a bottleneck. */
    public static List<String> bottleneck(String layer) {
        return List.of(layer + ".conv1", layer + ".conv2", layer + ".conv3");
    }

    /** The three convolutions of one unit in a branch of an attention. */
    public static List<String> unit(String attention, String branch, int unit) {
        return chain(attention + branch + unit + ".conv.");
    }

    /** The convolution that follows the units of an attention's gate. */
    public static String gateOutput(String attention) {
        return attention + GATE + UNITS;
    }

    /** Three convolutions in a row. The numbers between theirs are PyTorch's ReLUs. */
    public static List<String> chain(String prefix) {
        return List.of(prefix + 0, prefix + 2, prefix + 4);
    }

    public static String priorMatrix(int layer) {
        return PRIOR + "matrices." + layer;
    }

    public static String priorBias(int layer) {
        return PRIOR + "biases." + layer;
    }

    public static String priorFactor(int layer) {
        return PRIOR + "factors." + layer;
    }

    public static String channelContext(int group) {
        return LATENT + "channel_context.y" + group + ".";
    }

    public static String spatialContext(int group) {
        return LATENT + "latent_codec.y" + group + ".context_prediction";
    }

    public static String aggregation(int group) {
        return LATENT + "latent_codec.y" + group + ".entropy_parameters.";
    }

    /** Translates the key layouts of other CompressAI versions. */
    static String canonical(String stored) {
        String name = stored.startsWith("module.") ? stored.substring("module.".length()) : stored;
        name = name.replace("latent_codec.h_a.", HYPER_ANALYSIS)
                .replace("latent_codec.h_s.", HYPER_SYNTHESIS)
                .replace("latent_codec.z.entropy_bottleneck.", PRIOR);
        return name.startsWith(PRIOR)
                ? name.replaceFirst("\\._(matrices\\.|matrix)(\\d)$", ".matrices.$2")
                        .replaceFirst("\\._(biases\\.|bias)(\\d)$", ".biases.$2")
                        .replaceFirst("\\._(factors\\.|factor)(\\d)$", ".factors.$2")
                : name;
    }

    /** Every CompressAI model has a prior for its last latents, and only ELIC has groups. */
    static boolean areOfAnotherArchitecture(Set<String> stored) {
        return stored.stream().anyMatch(name -> name.endsWith("entropy_bottleneck.quantiles"))
                && stored.stream().noneMatch(name -> name.contains(aggregation(0)));
    }

    /** Whether CompressAI stores this beside its parameters, though it holds nothing learned. */
    static boolean isBuffer(String name) {
        return switch (name.substring(name.lastIndexOf('.') + 1)) {
            case "mask", "target", "scale_table", "scale_bound", "bound", "_offset", "_quantized_cdf", "_cdf_length" ->
                true;
            default -> false;
        };
    }
}
