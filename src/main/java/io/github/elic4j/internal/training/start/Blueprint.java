package io.github.elic4j.internal.training.start;

import io.github.elic4j.ElicException;
import io.github.elic4j.internal.model.Architecture;
import io.github.elic4j.internal.model.ArchitectureReader;
import io.github.elic4j.internal.model.Names;
import io.github.elic4j.internal.model.Settings;
import io.github.elic4j.train.Preset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/**
 * The few numbers from which a new network's layers follow. It spells them out as the shapes of a model's weights, and leaves
 * it to {@link ArchitectureReader} to make layers of those, as for any model.
 *
 * @param widths channels at 1/2, 1/4 and 1/8 resolution
 * @param bottlenecks how many there are at those resolutions
 * @param attentionWidth inner width of the attention on y, or 0 for a network with no attention at all
 * @param aggregationWidths from an aggregation's input and output widths to its two hidden ones
 */
public record Blueprint(
        List<Integer> widths,
        List<Integer> bottlenecks,
        int attentionWidth,
        List<Integer> groupSizes,
        int hyperChannels,
        List<Integer> contextKernels,
        List<Integer> contextWidths,
        BiFunction<Integer, Integer, List<Integer>> aggregationWidths,
        Settings settings) {
    private static final int KERNEL = 5;
    private static final List<Integer> ONES = List.of(1, 1, 1);

    public static Blueprint of(Preset preset) {
        List<Integer> groups = List.of(16, 16, 32, 64, 192);
        return switch (preset) {
            case TINY ->
                new Blueprint(
                        List.of(16, 32, 64),
                        List.of(0, 1, 2),
                        0,
                        List.of(8, 8, 16, 32, 32),
                        32,
                        List.of(3, 3, 3),
                        List.of(32, 32),
                        (in, out) -> List.of(96, 96),
                        new Settings(0.5f, 0.0016, 0.05));
            case COMPACT ->
                new Blueprint(
                        List.of(64, 96, 192),
                        List.of(1, 3, 3),
                        96,
                        groups,
                        128,
                        List.of(5, 3, 3),
                        List.of(128, 128),
                        (in, out) -> out > 256 ? List.of(512, 384) : List.of(256, 256),
                        new Settings(0.5f, 0.0016, 0.25));
            case ELIC ->
                new Blueprint(
                        List.of(192, 192, 192),
                        List.of(3, 3, 3),
                        160,
                        groups,
                        192,
                        List.of(5, 5, 5),
                        List.of(224, 128),
                        (in, out) -> List.of(Math.max(384, (2 * in + out) / 3), Math.max(384, (in + 2 * out) / 3)),
                        // CompressAI subtracts nothing from the picture.
                        new Settings(0, 0.0016, 0.25));
        };
    }

    public Architecture architecture() throws ElicException {
        int m = groupSizes.stream().mapToInt(Integer::intValue).sum();
        int n = hyperChannels;
        Shapes shapes = new Shapes();
        List<Consumer<String>> layers = transformLayers(shapes, m);
        for (int i = 0; i < layers.size(); i++) {
            // g_s is g_a backwards. A transposed convolution lists its inputs first, so even the shapes are the same.
            layers.get(i).accept(Names.ANALYSIS + i);
            layers.get(i).accept(Names.SYNTHESIS + (layers.size() - 1 - i));
        }
        shapes.chain(Names.chain(Names.HYPER_ANALYSIS), List.of(3, 5, 5), m, List.of(n, n), n);
        List<String> backwards = new ArrayList<>(Names.chain(Names.HYPER_SYNTHESIS));
        Collections.reverse(backwards);
        shapes.chain(backwards, List.of(3, 5, 5), 2 * n, List.of(3 * n / 2, n), n);
        for (int group = 0, start = 0; group < groupSizes.size(); start += groupSizes.get(group++)) {
            int out = 2 * groupSizes.get(group);
            int in = (group == 0 ? out : 2 * out) + 2 * n;
            if (group > 0) {
                shapes.chain(Names.chain(Names.channelContext(group)), contextKernels, start, contextWidths, out);
            }
            shapes.conv(Names.spatialContext(group), KERNEL, groupSizes.get(group), out);
            shapes.chain(Names.chain(Names.aggregation(group)), ONES, in, aggregationWidths.apply(in, out), out);
        }
        return ArchitectureReader.ofWeights(shapes.byName);
    }

    /** The layers of g_a, each as what adds it under a name. */
    private List<Consumer<String>> transformLayers(Shapes shapes, int latentChannels) {
        List<Consumer<String>> layers = new ArrayList<>();
        List<Integer> channels = List.of(3, widths.get(0), widths.get(1), widths.get(2), latentChannels);
        for (int level = 0; level <= widths.size(); level++) {
            int fine = channels.get(level);
            int coarse = channels.get(level + 1);
            boolean last = level == widths.size();
            layers.add(name -> shapes.conv(name, KERNEL, fine, coarse));
            for (int i = 0; !last && i < bottlenecks.get(level); i++) {
                layers.add(name -> shapes.residual(Names.bottleneck(name), coarse, coarse / 2));
            }
            if (attentionWidth > 0 && level % 2 == 1) {
                layers.add(name -> shapes.attention(name, coarse, last ? attentionWidth : coarse / 2));
            }
        }
        return layers;
    }

    private static final class Shapes {
        final Map<String, int[]> byName = new HashMap<>();

        void conv(String name, int kernel, int in, int out) {
            byName.put(Names.weight(name), new int[] {out, in, kernel, kernel});
        }

        void chain(List<String> names, List<Integer> kernels, int in, List<Integer> hidden, int out) {
            conv(names.get(0), kernels.get(0), in, hidden.get(0));
            conv(names.get(1), kernels.get(1), hidden.get(0), hidden.get(1));
            conv(names.get(2), kernels.get(2), hidden.get(1), out);
        }

        void residual(List<String> names, int channels, int inner) {
            chain(names, List.of(1, 3, 1), channels, List.of(inner, inner), channels);
        }

        void attention(String name, int channels, int inner) {
            for (int unit = 0; unit < Names.UNITS; unit++) {
                residual(Names.unit(name, Names.TRUNK, unit), channels, inner);
                residual(Names.unit(name, Names.GATE, unit), channels, inner);
            }
            conv(Names.gateOutput(name), 1, channels, channels);
        }
    }
}
