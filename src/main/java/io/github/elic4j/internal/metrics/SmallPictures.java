package io.github.elic4j.internal.metrics;

import io.github.elic4j.internal.pixels.Rect;

/** What the first scales of {@link Ssimulacra2} leave of both pictures, for the later ones to read. */
final class SmallPictures implements LinearRows {
    private final float[][][] rows;

    SmallPictures(Rect size) {
        rows = new float[size.height()][PLANES][size.width()];
    }

    /** Takes the rows of a window, and keeps the cell inside it. */
    RowPairs writer(Rect cell, Rect window) {
        return new RowPairs() {
            private int y = window.y();

            @Override
            public void add(float[][] row) {
                for (int plane = 0; plane < PLANES && y >= cell.y() && y < cell.bottom(); plane++) {
                    System.arraycopy(row[plane], cell.x() - window.x(), rows[y][plane], cell.x(), cell.width());
                }
                y++;
            }
        };
    }

    @Override
    public void read(int x, int y, float[][] planes) {
        for (int plane = 0; plane < PLANES; plane++) {
            System.arraycopy(rows[y][plane], x, planes[plane], 0, planes[plane].length);
        }
    }
}
