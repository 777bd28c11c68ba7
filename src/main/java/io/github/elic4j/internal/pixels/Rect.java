package io.github.elic4j.internal.pixels;

/** A rectangle of pixels or latents. */
public record Rect(int x, int y, int width, int height) {
    public static Rect ofSize(int width, int height) {
        return new Rect(0, 0, width, height);
    }

    public int right() {
        return x + width;
    }

    public int bottom() {
        return y + height;
    }

    public boolean isEmpty() {
        return width <= 0 || height <= 0;
    }

    public Rect intersect(Rect other) {
        int left = Math.max(x, other.x);
        int top = Math.max(y, other.y);
        return new Rect(
                left,
                top,
                Math.max(0, Math.min(right(), other.right()) - left),
                Math.max(0, Math.min(bottom(), other.bottom()) - top));
    }

    public Rect grow(int margin) {
        return new Rect(x - margin, y - margin, width + 2 * margin, height + 2 * margin);
    }

    /** The cells of side {@code cell} that this touches, counted in cells. */
    public Rect cells(int cell) {
        int left = Math.floorDiv(x, cell);
        int top = Math.floorDiv(y, cell);
        return new Rect(
                left, top, Math.floorDiv(right() - 1, cell) + 1 - left, Math.floorDiv(bottom() - 1, cell) + 1 - top);
    }

    /** How far work has come at a piece of a row, if it goes down one strip of this area after another. */
    public double progressAt(int left, int row, int count) {
        return (left - x + (double) count * (row - y) / height) / width;
    }

    /** The same rectangle, measured from the corner of another. */
    public Rect within(Rect outer) {
        return new Rect(x - outer.x, y - outer.y, width, height);
    }

    /** The largest size of this shape that fits a box, but no larger than this. */
    public Rect fittedTo(int boxWidth, int boxHeight) {
        double scale = Math.min(1, Math.min(boxWidth / (double) width, boxHeight / (double) height));
        return ofSize((int) Math.max(1, Math.round(scale * width)), (int) Math.max(1, Math.round(scale * height)));
    }

    public long area() {
        return (long) width * height;
    }

    public Rect times(int factor) {
        return new Rect(x * factor, y * factor, width * factor, height * factor);
    }
}
