package io.github.elic4j.internal.lossless;

/** Pixels of one or three bytes, each packed in an int with the first channel lowest, inside a border of zeros. */
public final class Plane {
    /** As far as the plane coder looks. */
    private static final int BORDER = 4;

    public final int width;
    final int height;
    final int stride;
    public final int[] pixels;

    public Plane(int width, int height) {
        this.width = width;
        this.height = height;
        // The border at the left of each row also serves as the right border of the row above.
        stride = width + BORDER;
        pixels = new int[(height + BORDER) * stride];
    }

    public int index(int x, int y) {
        return (y + BORDER) * stride + BORDER + x;
    }
}
