package io.github.elic4j.internal.training.start;

import io.github.elic4j.ElicException;
import io.github.elic4j.internal.model.Architecture;
import io.github.elic4j.internal.model.ArchitectureReader;
import io.github.elic4j.internal.model.Names;
import io.github.elic4j.train.Blueprint;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Spells a {@link Blueprint} out as the shapes of a model's weights, and leaves it to {@link ArchitectureReader} to make layers of those, as for any model. */
public final class BlueprintLayers {
    private static final int KERNEL = 5;
    private static final List<Integer> ONES = List.of(1, 1, 1);

    private BlueprintLayers() {}

    public static Architecture of(Blueprint blueprint) throws ElicException {
        List<Integer> groupSizes = blueprint.groups();
        int m = blueprint.latentChannels();
        int n = blueprint.hyperChannels();
        Shapes shapes = new Shapes();
        List<Consumer<String>> layers = transformLayers(shapes, blueprint);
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
                shapes.chain(
                        Names.chain(Names.channelContext(group)),
                        blueprint.contextKernels(),
                        start,
                        blueprint.contextWidths(),
                        out);
            }
            shapes.conv(Names.spatialContext(group), KERNEL, groupSizes.get(group), out);
            shapes.chain(
                    Names.chain(Names.aggregation(group)),
                    ONES,
                    in,
                    blueprint.aggregationWidths().get(group),
                    out);
        }
        return ArchitectureReader.ofWeights(shapes.byName);
    }

    /** The layers of g_a, each as what adds it under a name. */
    private static List<Consumer<String>> transformLayers(Shapes shapes, Blueprint blueprint) {
        List<Integer> widths = blueprint.widths();
        int attentionWidth = blueprint.attention();
        List<Consumer<String>> layers = new ArrayList<>();
        List<Integer> channels = List.of(3, widths.get(0), widths.get(1), widths.get(2), blueprint.latentChannels());
        for (int level = 0; level <= widths.size(); level++) {
            int fine = channels.get(level);
            int coarse = channels.get(level + 1);
            boolean last = level == widths.size();
            layers.add(name -> shapes.conv(name, KERNEL, fine, coarse));
            for (int i = 0; !last && i < blueprint.blocks().get(level); i++) {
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
