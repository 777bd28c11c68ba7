package io.github.elic4j.internal.formats.lossy;

/** Softens the edges of one macroblock's blocks, where the step across them is small enough to come from quantising. */
final class LoopFilter {
    private static final int[] WIDE_WEIGHTS = {27, 18, 9};

    private final boolean simple;
    private final boolean innerEdges;
    private final int sideLimit;
    private final int stepLimit;
    private final int busyLimit;

    LoopFilter(FrameHeader header, int level, boolean innerEdges) {
        simple = header.simpleFilter;
        this.innerEdges = innerEdges;
        int sharpness = header.sharpness;
        sideLimit = Math.max(1, sharpness == 0 ? level : Math.min(level >> (sharpness > 4 ? 2 : 1), 9 - sharpness));
        stepLimit = 2 * level + sideLimit;
        busyLimit = level >= 40 ? 2 : level >= 15 ? 1 : 0;
    }

    void apply(Plane plane, int column, int row) {
        int at = plane.index(column * plane.side, row * plane.side);
        edges(plane, at, 1, plane.stride, column > 0);
        edges(plane, at, plane.stride, 1, row > 0);
    }

    private void edges(Plane plane, int corner, int across, int along, boolean hasNeighbour) {
        for (int edge = hasNeighbour ? 0 : 4; edge < (innerEdges ? plane.side : 4); edge += 4) {
            for (int i = 0; i < plane.side; i++) {
                soften(plane, corner + edge * across + i * along, across, edge == 0);
            }
        }
    }

    /** The edge lies just before {@code at}. */
    private void soften(Plane plane, int at, int across, boolean outer) {
        int before = at - across;
        int step = plane.get(at) - plane.get(before);
        int widerStep = plane.get(at + across) - plane.get(before - across);
        if (2 * Math.abs(step) + Math.abs(widerStep) / 2 > stepLimit + (outer ? 4 : 0)
                || !(simple || (isSmooth(plane, at, across) && isSmooth(plane, before, -across)))) {
            return;
        }
        int pull = signedByte(3 * step + signedByte(-widerStep));
        if (simple || Math.max(rise(plane, at, across), rise(plane, before, -across)) > busyLimit) {
            drawTogether(plane, before, at, pull);
        } else if (outer) {
            for (int i = 0; i < WIDE_WEIGHTS.length; i++) {
                int change = (WIDE_WEIGHTS[i] * pull + 63) >> 7;
                plane.add(before - i * across, change);
                plane.add(at + i * across, -change);
            }
        } else {
            int change = (drawTogether(plane, before, at, signedByte(3 * step)) + 1) >> 1;
            plane.add(before - across, change);
            plane.add(at + across, -change);
        }
    }

    /** @return what the second sample lost */
    private static int drawTogether(Plane plane, int first, int second, int pull) {
        int change = signedByte(pull + 4) >> 3;
        plane.add(first, signedByte(pull + 3) >> 3);
        plane.add(second, -change);
        return change;
    }

    private boolean isSmooth(Plane plane, int at, int away) {
        return rise(plane, at, away) <= sideLimit
                && rise(plane, at + away, away) <= sideLimit
                && rise(plane, at + 2 * away, away) <= sideLimit;
    }

    private static int rise(Plane plane, int at, int away) {
        return Math.abs(plane.get(at + away) - plane.get(at));
    }

    private static int signedByte(int value) {
        return Math.clamp(value, Byte.MIN_VALUE, Byte.MAX_VALUE);
    }
}
