package io.github.elic4j.rate;

import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** One number for each latent, by channel, row and column. A row or a column of y stands for 16 pixels, and one of z for 64. */
public final class LatentMap {
    private final int channels;
    private final int height;
    private final int width;
    private final float[] values;

    /** Of zeros. */
    public LatentMap(int channels, int height, int width) {
        if (channels < 1 || height < 1 || width < 1) {
            throw new IllegalArgumentException("a map cannot have the shape " + List.of(channels, height, width));
        }
        this.channels = channels;
        this.height = height;
        this.width = width;
        this.values = new float[Math.multiplyExact(channels, Math.multiplyExact(height, width))];
    }

    public int channels() {
        return channels;
    }

    public int height() {
        return height;
    }

    public int width() {
        return width;
    }

    public float get(int channel, int row, int column) {
        return values[index(channel, row, column)];
    }

    /** @throws IllegalArgumentException if the value is not finite */
    public void set(int channel, int row, int column, float value) {
        if (!Float.isFinite(value)) {
            throw new IllegalArgumentException("a latent cannot be " + value);
        }
        values[index(channel, row, column)] = value;
    }

    private int index(int channel, int row, int column) {
        return (Objects.checkIndex(channel, channels) * height + Objects.checkIndex(row, height)) * width
                + Objects.checkIndex(column, width);
    }

    public double sum() {
        return IntStream.range(0, values.length).mapToDouble(i -> values[i]).sum();
    }

    /** A copy in PyTorch's order, with the columns innermost. */
    public float[] toArray() {
        return values.clone();
    }

    public LatentMap copy() {
        LatentMap copy = new LatentMap(channels, height, width);
        System.arraycopy(values, 0, copy.values, 0, values.length);
        return copy;
    }
}
