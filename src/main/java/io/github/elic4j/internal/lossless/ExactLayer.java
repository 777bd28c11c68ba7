package io.github.elic4j.internal.lossless;

import io.github.elic4j.internal.container.Header;
import io.github.elic4j.internal.container.Layout;
import io.github.elic4j.internal.container.TileGrid;
import io.github.elic4j.internal.container.TileStreams;
import io.github.elic4j.internal.pixels.PixelSource;
import io.github.elic4j.internal.pixels.Rect;
import io.github.elic4j.internal.pixels.RgbSink;
import io.github.elic4j.internal.runtime.ProgressMeter;
import io.github.elic4j.internal.runtime.Workers;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Colour stored without loss. Green is the first channel, because it predicts red and blue best. */
public final class ExactLayer {
    private static final int TINY_PIXELS = 1024;
    private static final int SAMPLED_ROWS = 32;

    private ExactLayer() {}

    /** A glance at a few rows: whether the picture is tiny, has few colours, or is mostly flat as a screenshot is. */
    public static boolean isPromising(Layout layout, PixelSource picture) {
        if ((long) layout.width() * layout.height() <= TINY_PIXELS) {
            return true;
        }
        int rows = Math.min(SAMPLED_ROWS, layout.height());
        Palette palette = new Palette();
        long repeats = 0;
        for (int i = 0; i < rows; i++) {
            int y = (int) ((2L * i + 1) * layout.height() / (2 * rows));
            Plane row = read(picture, new Rect(0, y, layout.width(), 1), layout);
            palette.addAll(row, Palette.MAX_SIZE);
            for (int at = row.index(1, 0); at < row.pixels.length; at++) {
                repeats += row.pixels[at] == row.pixels[at - 1] ? 1 : 0;
            }
        }
        return palette.size() <= Palette.MAX_SIZE || 2 * repeats >= (long) rows * layout.width();
    }

    /** The stream of each tile, or null as soon as they pass the budget together. */
    public static byte @Nullable [][] encode(
            Layout layout, TileGrid grid, PixelSource picture, long budget, Workers workers) {
        byte[][] streams = new byte[grid.count()][];
        AtomicLong left = new AtomicLong(budget);
        workers.forEach(streams.length, (tile, worker) -> {
            if (left.get() >= 0) {
                Plane plane = read(picture, grid.pixels(tile), layout);
                streams[tile] =
                        LosslessStream.encode(plane, layout.channels(), true, bytes -> left.addAndGet(-bytes) >= 0);
            }
        });
        return left.get() >= 0 ? streams : null;
    }

    private static Plane read(PixelSource picture, Rect part, Layout layout) {
        Plane plane = new Plane(part.width(), part.height());
        byte[] rgb = new byte[3 * part.width()];
        byte[] alpha = new byte[part.width()];
        int mask = (1 << 8 * layout.channels()) - 1;
        for (int y = 0; y < part.height(); y++) {
            picture.readRgb(part.x(), part.y() + y, part.width(), rgb);
            for (int i = 0, at = plane.index(0, y); i < rgb.length; i += 3) {
                plane.pixels[at++] = (rgb[i + 1] & 0xff | (rgb[i] & 0xff) << 8 | rgb[i + 2] << 16) & mask;
            }
            if (layout.alpha()) {
                picture.readAlpha(part.x(), part.y() + y, part.width(), alpha);
                continueUnderHidden(plane, y, alpha);
            }
        }
        return plane;
    }

    /**
     * A pixel under alpha 0 repeats the one above, or the one to its left if that has just changed. The coder expects
     * as much, and a palette gains no colour but the border's black.
     */
    private static void continueUnderHidden(Plane plane, int y, byte[] alpha) {
        int[] pixels = plane.pixels;
        for (int x = 0, at = plane.index(0, y); x < alpha.length; x++, at++) {
            if (alpha[x] == 0) {
                int up = at - plane.stride;
                pixels[at] = pixels[at - 1] == pixels[up - 1] ? pixels[up] : pixels[at - 1];
            }
        }
    }

    public static void decode(
            Header header, TileStreams tiles, Rect region, RgbSink out, Workers workers, ProgressMeter progress) {
        TileGrid grid = header.grid();
        int channels = header.layout().channels();
        int redShift = channels == 1 ? 0 : 8;
        List<Integer> needed = grid.tilesIn(region);
        AtomicInteger done = new AtomicInteger();
        workers.forEach(needed.size(), (index, worker) -> {
            int tile = needed.get(index);
            Rect whole = grid.pixels(tile);
            Rect part = whole.intersect(region);
            Plane plane = LosslessStream.decode(
                    tiles.stream(tile, Header.COLOUR_STREAM), whole.width(), whole.height(), channels);
            byte[] rgb = new byte[3 * part.width()];
            for (int y = part.y(); y < part.bottom(); y++) {
                for (int i = 0, at = plane.index(part.x() - whole.x(), y - whole.y()); i < rgb.length; i += 3) {
                    int pixel = plane.pixels[at++];
                    rgb[i] = (byte) (pixel >> redShift);
                    rgb[i + 1] = (byte) pixel;
                    rgb[i + 2] = (byte) (pixel >> 2 * redShift);
                }
                out.write(part.x(), y, part.width(), rgb);
            }
            progress.report(done.incrementAndGet() / (double) needed.size());
        });
    }
}
