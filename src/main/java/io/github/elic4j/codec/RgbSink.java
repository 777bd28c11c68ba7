package io.github.elic4j.codec;

/** Takes each decoded pixel once: bands from top to bottom, and the rows of a band from several threads at once. */
public interface RgbSink {
    /** The array is the sink's to change until it returns. */
    void write(int x, int y, int count, byte[] rgb);
}
