package io.github.elic4j.internal.engine;

import io.github.elic4j.internal.model.Tensor;

/** Feature maps to and from NCHW. */
public final class Maps {
    public interface Values {
        float get(int x, int y, int channel);
    }

    private Maps() {}

    public static FeatureMap of(int width, int height, int channels, Values values) {
        FeatureMap map = new FeatureMap(width, height, channels);
        for (int i = 0; i < width * height * channels; i++) {
            int x = i % width;
            int y = i / width % height;
            int channel = i / width / height;
            map.set(x, y, channel, values.get(x, y, channel));
        }
        return map;
    }

    public static FeatureMap of(Tensor tensor) {
        int[] shape = tensor.shape();
        float[] values = tensor.floats();
        return of(shape[3], shape[2], shape[1], (x, y, c) -> values[(c * shape[2] + y) * shape[3] + x]);
    }

    public static float[] planar(int width, int height, int channels, Values values) {
        float[] planar = new float[width * height * channels];
        for (int i = 0; i < planar.length; i++) {
            planar[i] = values.get(i % width, i / width % height, i / width / height);
        }
        return planar;
    }
}
