package io.github.elic4j.engine;

/** A place in an array. */
record Slice(float[] data, int at) {
    Slice plus(int offset) {
        return new Slice(data, at + offset);
    }

    void copyTo(Slice target, int length) {
        System.arraycopy(data, at, target.data, target.at, length);
    }
}
