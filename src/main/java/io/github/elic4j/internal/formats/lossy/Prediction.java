package io.github.elic4j.internal.formats.lossy;

/** Fills a block from the samples above it and to its left. A whole macroblock has only the first four modes. */
final class Prediction {
    static final int MEAN = 0;
    static final int GRADIENT = 1;
    static final int VERTICAL = 2;
    static final int HORIZONTAL = 3;
    static final int DOWN_LEFT = 4;
    static final int DOWN_RIGHT = 5;
    static final int VERTICAL_RIGHT = 6;
    static final int VERTICAL_LEFT = 7;
    static final int HORIZONTAL_DOWN = 8;
    static final int HORIZONTAL_UP = 9;
    static final int MODES = 10;

    private static final int CORNER = 4;

    private final Plane plane;
    /** Around a 4x4 block: up its left side, the corner, and eight samples along its top. */
    private final int[] rim = new int[13];

    Prediction(Plane plane) {
        this.plane = plane;
    }

    void macroblock(int column, int row, int mode) {
        int side = plane.side;
        int at = plane.index(column * side, row * side);
        fill(at, side, mode, mode == MEAN ? mean(at, side, row > 0, column > 0) : 0);
    }

    private int mean(int at, int side, boolean withAbove, boolean withLeft) {
        int count = (withAbove ? side : 0) + (withLeft ? side : 0);
        int sum = count / 2;
        for (int i = 0; i < side; i++) {
            sum += withAbove ? plane.get(at - plane.stride + i) : 0;
            sum += withLeft ? plane.get(at - 1 + i * plane.stride) : 0;
        }
        return count == 0 ? 128 : sum / count;
    }

    private void fill(int at, int side, int mode, int mean) {
        int above = at - plane.stride;
        int corner = plane.get(above - 1);
        for (int y = 0; y < side; y++, at += plane.stride) {
            int left = plane.get(at - 1);
            for (int x = 0; x < side; x++) {
                int sample = switch (mode) {
                    case MEAN -> mean;
                    case GRADIENT -> left + plane.get(above + x) - corner;
                    case VERTICAL -> plane.get(above + x);
                    default -> left;
                };
                plane.set(at + x, sample);
            }
        }
    }

    /** The 4x4 luma samples from this corner. */
    void subblock(int left, int top, int mode) {
        int at = plane.index(left, top);
        if (mode == MEAN || mode == GRADIENT) {
            fill(at, 4, mode, mean(at, 4, true, true));
            return;
        }
        // The next macroblock is not decoded yet, so the last column looks at the one above that.
        int aboveRight = (left + 4) % plane.side == 0 ? top - top % plane.side - 1 : top - 1;
        rim[CORNER] = plane.get(at - plane.stride - 1);
        for (int i = 0; i < 4; i++) {
            rim[CORNER - 1 - i] = plane.get(at - 1 + i * plane.stride);
            rim[CORNER + 1 + i] = plane.get(at - plane.stride + i);
            rim[CORNER + 5 + i] = plane.get(plane.index(Math.min(left + 4 + i, plane.width - 1), aboveRight));
        }
        for (int y = 0; y < 4; y++) {
            for (int x = 0; x < 4; x++) {
                plane.set(at + y * plane.stride + x, fromRim(x, y, mode));
            }
        }
    }

    /** The rim where a line through the sample, in the mode's direction, meets it. */
    private int fromRim(int x, int y, int mode) {
        return switch (mode) {
            case VERTICAL -> around(5 + x);
            case HORIZONTAL -> around(3 - y);
            case DOWN_LEFT -> around(6 + x + y);
            case DOWN_RIGHT -> around(4 + x - y);
            case VERTICAL_RIGHT -> x == 0 && y > 1 ? around(5 - y) : atHalves(9 + 2 * x - y);
            case VERTICAL_LEFT -> x == 3 && y > 1 ? around(8 + y) : atHalves(11 + 2 * x + y);
            case HORIZONTAL_DOWN -> y == 0 && x > 1 ? around(3 + x) : atHalves(7 - 2 * y + x);
            default -> atHalves(5 - 2 * y - x);
        };
    }

    private int atHalves(int halves) {
        int at = halves >> 1;
        return (halves & 1) == 0 ? around(at) : (rim(at) + rim(at + 1) + 1) >> 1;
    }

    private int around(int at) {
        return (rim(at - 1) + 2 * rim(at) + rim(at + 1) + 2) >> 2;
    }

    private int rim(int at) {
        return rim[Math.clamp(at, 0, rim.length - 1)];
    }
}
