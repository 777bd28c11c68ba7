package io.github.elic4j.train;

import io.github.elic4j.model.Architecture;
import io.github.elic4j.model.Architecture.Group;
import io.github.elic4j.model.Layer;
import io.github.elic4j.model.Layer.Attention;
import io.github.elic4j.model.Layer.Conv;
import io.github.elic4j.model.Layer.Kind;
import io.github.elic4j.model.Layer.Residual;
import io.github.elic4j.model.Layer.Sequence;
import io.github.elic4j.model.Names;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * The few numbers from which a preset's layers follow.
 *
 * @param widths channels at 1/2, 1/4 and 1/8 resolution
 * @param blocks bottlenecks at those resolutions
 * @param attentionWidth inner width of the attention on y, or 0 for a network with no attention at all
 * @param aggregationWidths from an aggregation's input and output widths to its two hidden ones
 */
record Blueprint(
        List<Integer> widths,
        List<Integer> blocks,
        int attentionWidth,
        List<Integer> groupSizes,
        int hyperChannels,
        List<Integer> contextKernels,
        List<Integer> contextWidths,
        BiFunction<Integer, Integer, List<Integer>> aggregationWidths) {
    private static final int KERNEL = 5;
    private static final List<Integer> ONES = List.of(1, 1, 1);

    Architecture architecture() {
        int m = groupSizes.stream().mapToInt(Integer::intValue).sum();
        int n = hyperChannels;
        return new Architecture(
                transform(Names.ANALYSIS, Kind.PLAIN, m),
                transform(Names.SYNTHESIS, Kind.TRANSPOSED, m),
                chain(Names.HYPER_ANALYSIS, Kind.PLAIN, List.of(3, 5, 5), List.of(1, 2, 2), m, List.of(n, n), n),
                chain(
                        Names.HYPER_SYNTHESIS,
                        Kind.TRANSPOSED,
                        List.of(5, 5, 3),
                        List.of(2, 2, 1),
                        n,
                        List.of(n, 3 * n / 2),
                        2 * n),
                groups());
    }

    /** g_s is g_a backwards. Layers are named by their place, so each is made once its place is known. */
    private Sequence transform(String prefix, Kind kind, int latentChannels) {
        List<Function<String, Layer>> parts = new ArrayList<>();
        List<Integer> channels = List.of(3, widths.get(0), widths.get(1), widths.get(2), latentChannels);
        for (int level = 0; level <= widths.size(); level++) {
            int fine = channels.get(level);
            int coarse = channels.get(level + 1);
            parts.add(name -> kind == Kind.PLAIN
                    ? new Conv(name, kind, fine, coarse, KERNEL, 2, false)
                    : new Conv(name, kind, coarse, fine, KERNEL, 2, false));
            boolean last = level == widths.size();
            for (int block = 0; !last && block < blocks.get(level); block++) {
                parts.add(name -> residual(name + ".conv", 1, 1, coarse, coarse / 2, false));
            }
            if (attentionWidth > 0 && level % 2 == 1) {
                parts.add(name -> attention(name, coarse, last ? attentionWidth : coarse / 2));
            }
        }
        if (kind == Kind.TRANSPOSED) {
            Collections.reverse(parts);
        }
        List<Layer> layers = new ArrayList<>();
        parts.forEach(part -> layers.add(part.apply(prefix + layers.size())));
        return new Sequence(layers);
    }

    private static Attention attention(String name, int channels, int inner) {
        List<Layer> trunk = new ArrayList<>();
        List<Layer> gate = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            trunk.add(residual(name + ".conv_a." + i + ".conv.", 0, 2, channels, inner, true));
            gate.add(residual(name + ".conv_b." + i + ".conv.", 0, 2, channels, inner, true));
        }
        gate.add(new Conv(name + ".conv_b.3", Kind.PLAIN, channels, channels, 1, 1, false));
        return new Attention(new Sequence(trunk), new Sequence(gate));
    }

    private static Residual residual(String prefix, int first, int apart, int channels, int inner, boolean relu) {
        return new Residual(
                new Conv(prefix + first, Kind.PLAIN, channels, inner, 1, 1, true),
                new Conv(prefix + (first + apart), Kind.PLAIN, inner, inner, 3, 1, true),
                new Conv(prefix + (first + 2 * apart), Kind.PLAIN, inner, channels, 1, 1, false),
                relu);
    }

    private List<Group> groups() {
        List<Group> groups = new ArrayList<>();
        int start = 0;
        for (int size : groupSizes) {
            int k = groups.size();
            int out = 2 * size;
            int in = (k == 0 ? out : 2 * out) + 2 * hyperChannels;
            groups.add(new Group(
                    start,
                    size,
                    k == 0
                            ? null
                            : chain(
                                    Names.channelContext(k),
                                    Kind.PLAIN,
                                    contextKernels,
                                    ONES,
                                    start,
                                    contextWidths,
                                    out),
                    new Conv(Names.spatialContext(k), Kind.CHECKERBOARD, size, out, KERNEL, 1, false),
                    chain(Names.aggregation(k), Kind.PLAIN, ONES, ONES, in, aggregationWidths.apply(in, out), out)));
            start += size;
        }
        return groups;
    }

    private static Sequence chain(
            String prefix,
            Kind kind,
            List<Integer> kernels,
            List<Integer> strides,
            int in,
            List<Integer> hidden,
            int out) {
        return Sequence.of(
                new Conv(prefix + 0, kind, in, hidden.get(0), kernels.get(0), strides.get(0), true),
                new Conv(prefix + 2, kind, hidden.get(0), hidden.get(1), kernels.get(1), strides.get(1), true),
                new Conv(prefix + 4, kind, hidden.get(1), out, kernels.get(2), strides.get(2), false));
    }
}
