package io.github.elic4j.internal.engine.kernel;

/** A place in an array. */
public record Slice(float[] data, int at) {
    public Slice plus(int offset) {
        return new Slice(data, at + offset);
    }

    public void copyTo(Slice target, int length) {
        System.arraycopy(data, at, target.data, target.at, length);
    }
}
