package io.github.elic4j.testing;

import io.github.elic4j.ElicException;
import io.github.elic4j.model.Names;
import io.github.elic4j.model.Network;
import io.github.elic4j.model.Settings;
import io.github.elic4j.model.Tensor;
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
        TinyModel model = new TinyModel();
        model.chain(Names.ANALYSIS, 1, false, 3, 3, WIDTH, WIDTH, WIDTH, LATENTS);
        model.chain(Names.SYNTHESIS, 1, true, 3, LATENTS, WIDTH, WIDTH, WIDTH, 3);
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
        }
        try {
            return Network.of(model.tensors, new Settings(0.5f, 0, 0));
        } catch (ElicException e) {
            throw new AssertionError(e);
        }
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
