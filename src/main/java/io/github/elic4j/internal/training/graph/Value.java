package io.github.elic4j.internal.training.graph;

import org.nd4j.autodiff.samediff.SDVariable;

/** A variable of a {@link Graph} with its fixed shape. Feature maps are [crop, row, column, channel]. */
public final class Value {
    private final SDVariable variable;
    private final long[] shape;
    private final boolean passesGradient;

    Value(SDVariable variable, long[] shape, boolean passesGradient) {
        this.variable = variable;
        this.shape = shape.clone();
        this.passesGradient = passesGradient;
    }

    SDVariable variable() {
        return variable;
    }

    public long[] shape() {
        return shape.clone();
    }

    public int size(int dimension) {
        return (int) shape[dimension];
    }

    public int length() {
        long length = 1;
        for (long size : shape) {
            length *= size;
        }
        return Math.toIntExact(length);
    }

    /** Whether a trained parameter lies behind this value. */
    boolean passesGradient() {
        return passesGradient;
    }

    /** The same numbers, through which no gradient flows. */
    public Value stopGradient() {
        return new Value(variable, shape, false);
    }
}
