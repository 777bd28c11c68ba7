package io.github.elic4j.internal.training;

import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.model.Tensor;
import io.github.elic4j.internal.training.graph.DeviceTensors;
import io.github.elic4j.internal.training.graph.Graph;
import io.github.elic4j.internal.training.graph.Value;
import io.github.elic4j.internal.training.optimiser.Adam;
import java.util.Set;

/** Brings the test vectors into a graph, whose maps are NHWC where theirs are NCHW. */
final class GraphMaps {
    private GraphMaps() {}

    static float[] channelsLast(Tensor map) {
        float[] planar = map.floats();
        int channels = map.shape()[1];
        int positions = planar.length / channels;
        float[] interleaved = new float[planar.length];
        for (int i = 0; i < planar.length; i++) {
            interleaved[i % positions * channels + i / positions] = planar[i];
        }
        return interleaved;
    }

    static Value constant(Graph graph, Tensor map) {
        int[] shape = map.shape();
        return graph.constant(channelsLast(map), 1, shape[2], shape[3], shape[1]);
    }

    static DeviceTensors placesFor(Network network, Set<String> trained) {
        return new DeviceTensors(
                Adam.State.fresh(network.tensors(), trained, false).means());
    }
}
