package io.github.elic4j.internal.model;

import io.github.elic4j.internal.model.Layer.Conv;
import io.github.elic4j.internal.model.Layer.Sequence;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The layers of an ELIC network, without weights.
 *
 * @param analysis g_a, picture to y
 * @param synthesis g_s, ŷ to picture
 * @param hyperAnalysis h_a, y to z
 * @param hyperSynthesis h_s, ẑ to the features that every group reads
 * @param stepHead from those features to each latent's own step, in octaves above its channel's; most models have none
 */
public record Architecture(
        Sequence analysis,
        Sequence synthesis,
        Sequence hyperAnalysis,
        Sequence hyperSynthesis,
        @Nullable Sequence stepHead,
        List<Group> groups) {
    /** The channels of the picture that g_a reads and g_s writes. */
    public static final int RGB = 3;

    /** Pixels along the side of one latent of y. */
    public static final int LATENT_SIZE = 16;

    /** Latents of y along the side of one latent of z. */
    public static final int HYPER_SIZE = 4;

    /**
     * Channels {@code [start, start + size)} of y, which are coded together.
     *
     * @param channelContext reads all earlier groups; the first group has none
     * @param aggregation maps [spatial context, channel context, hyper features] to [σ, μ]
     */
    public record Group(
            int start, int size, @Nullable Sequence channelContext, Conv spatialContext, Sequence aggregation) {}

    public Architecture {
        groups = List.copyOf(groups);
    }

    /** M in the paper. */
    public int latentChannels() {
        return synthesis.convs().get(0).in();
    }

    /** N in the paper. */
    public int hyperChannels() {
        return hyperSynthesis.convs().get(0).in();
    }

    /** The channels of the widest group. */
    public int largestGroup() {
        int largest = 0;
        for (Group group : groups) {
            largest = Math.max(largest, group.size());
        }
        return largest;
    }

    public List<Conv> convs() {
        return Sequence.of(analysis, synthesis, hyperAnalysis, entropyModel()).convs();
    }

    /** The layers that lead from ẑ and earlier latents to σ, μ and Δ, as a list rather than a chain. */
    public Sequence entropyModel() {
        List<Layer> all = new ArrayList<>(List.of(hyperSynthesis));
        if (stepHead != null) {
            all.add(stepHead);
        }
        for (Group group : groups) {
            if (group.channelContext() != null) {
                all.add(group.channelContext());
            }
            all.add(group.spatialContext());
            all.add(group.aggregation());
        }
        return new Sequence(all);
    }

    /** The name and shape of each parameter that a model must have. */
    public Map<String, int[]> parameterShapes() {
        Map<String, int[]> shapes = new LinkedHashMap<>();
        for (Conv conv : convs()) {
            shapes.put(conv.weight(), conv.weightShape());
            shapes.put(conv.bias(), new int[] {conv.out()});
        }
        int[] widths = {1, 3, 3, 3, 3, 1};
        for (int i = 0; i < Names.PRIOR_LAYERS; i++) {
            shapes.put(Names.priorMatrix(i), new int[] {hyperChannels(), widths[i + 1], widths[i]});
            shapes.put(Names.priorBias(i), new int[] {hyperChannels(), widths[i + 1], 1});
            if (i < Names.PRIOR_LAYERS - 1) {
                shapes.put(Names.priorFactor(i), new int[] {hyperChannels(), widths[i + 1], 1});
            }
        }
        shapes.put(Names.QUANTILES, new int[] {hyperChannels(), 1, 3});
        return shapes;
    }

    /** The names of the parameters that only an encoder reads. */
    public Set<String> encoderOnly() {
        Set<String> names = new HashSet<>();
        for (Conv conv : convs()) {
            if (conv.role().part() == Role.Part.ENCODER) {
                names.addAll(List.of(conv.weight(), conv.bias(), conv.logGain()));
            }
        }
        return names;
    }

    /** How many latents of ŷ to each side of a block can change its pixels. */
    public int synthesisReach() {
        int positions = 0;
        for (int i = synthesis.layers().size() - 1; i >= 0; i--) {
            Layer layer = synthesis.layers().get(i);
            positions += layer.reach();
            // Going back through an upsampling halves the distance.
            positions = layer instanceof Conv ? (positions + 1) / 2 : positions;
        }
        return positions;
    }

    /** The name and channel count of each table over the qualities that a model may have. */
    public Map<String, Integer> qualityTables() {
        Map<String, Integer> channels = new LinkedHashMap<>();
        for (Conv conv : convs()) {
            channels.put(conv.logGain(), conv.out());
        }
        channels.put(Names.Y_LOG_STEP, latentChannels());
        channels.put(Names.Z_LOG_STEP, hyperChannels());
        return channels;
    }
}
