package io.github.elic4j.internal.metadata;

import java.awt.geom.Point2D;

/** How a picture of {@code oldWidth} by {@code oldHeight} pixels became one of {@code width} by {@code height}: by a turn and a scale. */
record Move(Orientation turn, int oldWidth, int oldHeight, int width, int height) {
    static Move turning(Orientation turn, int width, int height) {
        return turn.swapsSides()
                ? new Move(turn, width, height, height, width)
                : new Move(turn, width, height, width, height);
    }

    boolean isNone() {
        return turn == Orientation.UPRIGHT && width == oldWidth && height == oldHeight;
    }

    /** Where a box goes. It is its centre's x and y, its width and its height, as shares of the picture's sides. */
    double[] inShares(double[] box) {
        Point2D centre = turn.turn(box[0], box[1]);
        int swap = turn.swapsSides() ? 1 : 0;
        return new double[] {centre.getX(), centre.getY(), box[2 + swap], box[3 - swap]};
    }

    double[] inPixels(double[] box) {
        double[] moved =
                inShares(new double[] {box[0] / oldWidth, box[1] / oldHeight, box[2] / oldWidth, box[3] / oldHeight});
        return new double[] {moved[0] * width, moved[1] * height, moved[2] * width, moved[3] * height};
    }
}
