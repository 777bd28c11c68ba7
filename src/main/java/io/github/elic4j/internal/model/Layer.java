package io.github.elic4j.internal.model;

import java.util.ArrayList;
import java.util.List;

/** A piece of the network as data. The engine and the training graph each compile this one description. */
public sealed interface Layer {
    /** Every convolution inside, in the order of evaluation. */
    List<Conv> convs();

    /** The convolution that writes the output. */
    default Conv last() {
        List<Conv> convs = convs();
        return convs.getLast();
    }

    /** For layers that keep the resolution: how many positions to each side of an output can change it. */
    default int reach() {
        if (this instanceof Attention attention) {
            return Math.max(attention.trunk().reach(), attention.gate().reach());
        }
        int reach = 0;
        for (Layer inner : this instanceof Sequence sequence ? sequence.layers() : convs()) {
            reach += inner instanceof Conv conv ? conv.kernel() / 2 : inner.reach();
        }
        return reach;
    }

    /** How a convolution's taps meet its input. */
    enum Kind {
        /** Cross-correlation with weights [out, in, k, k]. */
        PLAIN,
        /** Weights [in, out, k, k]; the output is {@code stride} times as large. */
        TRANSPOSED,
        /** Like {@link #PLAIN}, with only the taps whose row + column is odd. */
        CHECKERBOARD
    }

    /**
     * Convolution with zero padding of kernel / 2, then the bias, the quality's gain if it has one, and perhaps a ReLU.
     *
     * @param spatialInputs how many of its first inputs come from a spatial context, which the anchors' pass lacks; 0 for all but
     *     the first layer of an aggregation
     */
    record Conv(
            String name, Role role, Kind kind, int in, int out, int kernel, int stride, boolean relu, int spatialInputs)
            implements Layer {
        public Conv(String name, Role role, Kind kind, int in, int out, int kernel, int stride, boolean relu) {
            this(name, role, kind, in, out, kernel, stride, relu, 0);
        }

        Conv withSpatialInputs(int count) {
            return new Conv(name, role, kind, in, out, kernel, stride, relu, count);
        }

        public String weight() {
            return Names.weight(name);
        }

        public String bias() {
            return name + ".bias";
        }

        public String logGain() {
            return name + ".log_gain";
        }

        public int[] weightShape() {
            return kind == Kind.TRANSPOSED ? new int[] {in, out, kernel, kernel} : new int[] {out, in, kernel, kernel};
        }

        public boolean hasTap(int row, int column) {
            return kind != Kind.CHECKERBOARD || (row + column) % 2 == 1;
        }

        @Override
        public List<Conv> convs() {
            return List.of(this);
        }
    }

    /** One layer after another. */
    record Sequence(List<Layer> layers) implements Layer {
        public Sequence {
            layers = List.copyOf(layers);
        }

        public static Sequence of(Layer... layers) {
            return new Sequence(List.of(layers));
        }

        @Override
        public List<Conv> convs() {
            List<Conv> convs = new ArrayList<>();
            for (Layer layer : layers) {
                convs.addAll(layer.convs());
            }
            return convs;
        }
    }

    /** x + expand(middle(reduce(x))): a bottleneck, or with {@code relu} after the sum a unit of an attention. */
    record Residual(Conv reduce, Conv middle, Conv expand, boolean relu) implements Layer {
        @Override
        public List<Conv> convs() {
            return List.of(reduce, middle, expand);
        }
    }

    /** x + trunk(x) sigmoid(gate(x)). */
    record Attention(Sequence trunk, Sequence gate) implements Layer {
        @Override
        public List<Conv> convs() {
            return Sequence.of(trunk, gate).convs();
        }
    }
}
