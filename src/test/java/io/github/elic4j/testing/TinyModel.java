package io.github.elic4j.testing;

import io.github.elic4j.ElicException;
import io.github.elic4j.internal.model.Names;
import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.model.Settings;
import io.github.elic4j.internal.model.Tensor;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** An untrained network of a few channels. It codes in microseconds, and its pictures are garbage. */
public final class TinyModel {
    private static final int WIDTH = 2;
    private static final int GROUP = 2;
    private static final int LATENTS = 2 * GROUP;

    private final Map<String, Tensor> tensors = new TreeMap<>();

    private TinyModel() {}

    public static Network create(boolean rated) {
        return create(rated, 0);
    }

    /** With this many bottlenecks at the start of g_s, each of which passes a latent on to its neighbour. */
    public static Network deep(int bottlenecks) {
        return create(true, bottlenecks);
    }

    private static Network create(boolean rated, int bottlenecks) {
        TinyModel model = new TinyModel();
        model.chain(Names.ANALYSIS, 1, false, 3, 3, WIDTH, WIDTH, WIDTH, LATENTS);
        for (int i = 0; i < bottlenecks; i++) {
            model.shift(Names.bottleneck(Names.SYNTHESIS + i));
        }
        int[] channels = {LATENTS, WIDTH, WIDTH, WIDTH, 3};
        for (int i = 0; i + 1 < channels.length; i++) {
            model.conv(Names.SYNTHESIS + (bottlenecks + i), true, 3, channels[i], channels[i + 1]);
        }
        model.chain(Names.HYPER_ANALYSIS, 2, false, 3, LATENTS, WIDTH, WIDTH, WIDTH);
        model.chain(Names.HYPER_SYNTHESIS, 2, true, 3, WIDTH, WIDTH, WIDTH, WIDTH);
        model.chain(Names.channelContext(1), 2, false, 3, GROUP, WIDTH, WIDTH, WIDTH);
        for (int k = 0; k < 2; k++) {
            model.conv(Names.spatialContext(k), false, 5, GROUP, WIDTH);
            model.chain(Names.aggregation(k), 2, false, 1, (2 + k) * WIDTH, WIDTH, WIDTH, 2 * GROUP);
        }
        int[] widths = {1, 3, 3, 3, 3, 1};
        for (int i = 0; i < Names.PRIOR_LAYERS; i++) {
            model.put(Names.priorMatrix(i), WIDTH, widths[i + 1], widths[i]);
            model.put(Names.priorBias(i), WIDTH, widths[i + 1], 1);
            if (i < Names.PRIOR_LAYERS - 1) {
                model.put(Names.priorFactor(i), WIDTH, widths[i + 1], 1);
            }
        }
        model.put(Names.QUANTILES, WIDTH, 1, 3);
        if (rated) {
            model.put(Names.Y_LOG_STEP, 2, LATENTS);
            model.chain(Names.STEP_HEAD, 2, false, 1, WIDTH, WIDTH, LATENTS);
        }
        try {
            return Network.of(model.tensors, new Settings(0.5f, 0, 0));
        } catch (ElicException e) {
            throw new AssertionError(e);
        }
    }

    /** A bottleneck that replaces each latent with the one to its left: it adds that one and takes away its own. */
    private void shift(List<String> names) {
        float[] split = new float[2 * LATENTS * LATENTS];
        float[] swap = new float[2 * LATENTS * 2 * LATENTS * 9];
        float[] join = new float[split.length];
        // ReLUs pass only what is positive, so each value travels as v and as -v.
        for (int inner = 0; inner < 2 * LATENTS; inner++) {
            int sign = inner < LATENTS ? 1 : -1;
            split[inner * LATENTS + inner % LATENTS] = sign;
            join[inner % LATENTS * 2 * LATENTS + inner] = sign;
            for (int from : new int[] {inner, (inner + LATENTS) % (2 * LATENTS)}) {
                swap[(inner * 2 * LATENTS + from) * 9 + 3] = from == inner ? 1 : -1;
                swap[(inner * 2 * LATENTS + from) * 9 + 4] = from == inner ? -1 : 1;
            }
        }
        weights(names.get(0), Tensor.of(split, 2 * LATENTS, LATENTS, 1, 1));
        weights(names.get(1), Tensor.of(swap, 2 * LATENTS, 2 * LATENTS, 3, 3));
        weights(names.get(2), Tensor.of(join, LATENTS, 2 * LATENTS, 1, 1));
    }

    private void weights(String name, Tensor weights) {
        tensors.put(name + ".weight", weights);
        tensors.put(name + ".bias", Tensor.of(new float[weights.shape()[0]], weights.shape()[0]));
    }

    private void chain(String prefix, int indexStep, boolean transposed, int kernel, int... channels) {
        for (int i = 0; i + 1 < channels.length; i++) {
            conv(prefix + i * indexStep, transposed, kernel, channels[i], channels[i + 1]);
        }
    }

    private void conv(String name, boolean transposed, int kernel, int in, int out) {
        put(name + ".weight", transposed ? in : out, transposed ? out : in, kernel, kernel);
        put(name + ".bias", out);
    }

    private void put(String name, int... shape) {
        tensors.put(name, Fixtures.generated(name, shape));
    }
}
