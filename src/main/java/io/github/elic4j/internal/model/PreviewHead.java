package io.github.elic4j.internal.model;

import io.github.elic4j.ElicException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The weights that turn the first groups of ŷ into a picture of a quarter of the size. No file's meaning depends on them, so they
 * are no part of a model's hash.
 *
 * @param groups how many it reads
 * @param weights [quality, input, output], at evenly spaced qualities; docs/model-format.md gives the order of the other two
 */
public record PreviewHead(int groups, Tensor weights) {
    /** The side of the square of pixels that becomes one. */
    public static final int CELL = 4;

    /** Such squares along the side of a latent. */
    public static final int CELLS = Architecture.LATENT_SIZE / CELL;

    public static final int OUTPUTS = 3 * CELLS * CELLS;

    static final String NAME = "preview.weight";

    /** The channels of y in the first groups. */
    public static int channels(Architecture architecture, int groups) {
        Architecture.Group last = architecture.groups().get(groups - 1);
        return last.start() + last.size();
    }

    /** Those channels at 3x3 positions, and a 1 for the bias. */
    public static int inputs(Architecture architecture, int groups) {
        return 9 * channels(architecture, groups) + 1;
    }

    /** Null if the file has none. */
    static @Nullable PreviewHead in(Safetensors file, Architecture architecture) throws ElicException {
        Tensor weights = file.tensors().get(NAME);
        if (weights == null) {
            return null;
        }
        int[] shape = weights.shape();
        if (shape.length == 3 && shape[0] > 0 && shape[2] == OUTPUTS && weights.isFinite()) {
            for (int groups = 1; groups <= architecture.groups().size(); groups++) {
                if (shape[1] == inputs(architecture, groups)) {
                    return new PreviewHead(groups, weights);
                }
            }
        }
        throw Safetensors.bad("tensor " + NAME + " is no preview head for this model");
    }

    /** [input, output], between the two nearest qualities. */
    public float[] at(Quality quality) {
        float[] all = weights.floats();
        int points = weights.shape()[0];
        float[] mixed = new float[all.length / points];
        double at = quality.t() * (points - 1);
        int low = (int) at;
        int high = Math.min(low + 1, points - 1);
        float share = (float) (at - low);
        for (int i = 0; i < mixed.length; i++) {
            mixed[i] = (1 - share) * all[low * mixed.length + i] + share * all[high * mixed.length + i];
        }
        return mixed;
    }

    /** A model's file with this head in it. */
    public Safetensors addedTo(Network network) {
        Safetensors file = network.toSafetensors();
        Map<String, Tensor> tensors = new HashMap<>(file.tensors());
        tensors.put(NAME, weights);
        return new Safetensors(tensors, file.metadata());
    }

    /** An overlay that holds nothing but this head. */
    public Safetensors addedTo(BuiltIn model) {
        return new Safetensors(
                Map.of(NAME, weights),
                model.network().settings().withBase(model).toMetadata());
    }
}
