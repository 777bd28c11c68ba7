package io.github.elic4j.internal.lossless;

import io.github.elic4j.internal.container.Header;
import io.github.elic4j.internal.container.Layout;
import io.github.elic4j.internal.container.TileGrid;
import io.github.elic4j.internal.container.TileStreams;
import io.github.elic4j.internal.pixels.PixelSink;
import io.github.elic4j.internal.pixels.PixelSource;
import io.github.elic4j.internal.pixels.Rect;
import io.github.elic4j.internal.runtime.Workers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Alpha, kept exactly, in strips of each tile. */
public final class AlphaLayer {
    private record Strip(int tile, int index, Rect pixels) {}

    private AlphaLayer() {}

    /** The streams of each tile; none if the picture has no alpha. */
    public static List<List<byte[]>> encode(Layout layout, TileGrid grid, PixelSource picture, Workers workers) {
        List<Strip> strips = layout.alpha() ? strips(grid, grid.pixels()) : List.of();
        byte[][] streams = new byte[strips.size()][];
        workers.forEach(streams.length, (index, worker) -> {
            Plane plane = read(picture, strips.get(index).pixels());
            streams[index] = Objects.requireNonNull(LosslessStream.encode(plane, 1, false, bytes -> true));
        });
        List<List<byte[]>> tiles = new ArrayList<>();
        for (int tile = 0; tile < grid.count(); tile++) {
            tiles.add(new ArrayList<>());
        }
        for (int i = 0; i < streams.length; i++) {
            tiles.get(strips.get(i).tile()).add(streams[i]);
        }
        return tiles;
    }

    private static Plane read(PixelSource picture, Rect part) {
        Plane plane = new Plane(part.width(), part.height());
        byte[] row = new byte[part.width()];
        for (int y = 0; y < part.height(); y++) {
            picture.readAlpha(part.x(), part.y() + y, row.length, row);
            for (int x = 0, at = plane.index(0, y); x < row.length; x++) {
                plane.pixels[at + x] = row[x] & 0xff;
            }
        }
        return plane;
    }

    public static void decode(Header header, TileStreams tiles, Rect region, PixelSink out, Workers workers) {
        List<Strip> strips = strips(header.grid(), region);
        workers.forEach(strips.size(), (index, worker) -> {
            Strip strip = strips.get(index);
            Rect whole = strip.pixels();
            Rect part = whole.intersect(region);
            Plane plane = decode(header, tiles, strip);
            byte[] row = new byte[part.width()];
            for (int y = part.y(); y < part.bottom(); y++) {
                for (int x = 0, at = plane.index(part.x() - whole.x(), y - whole.y()); x < row.length; x++) {
                    row[x] = (byte) plane.pixels[at + x];
                }
                out.writeAlpha(part.x(), y, row.length, row);
            }
        });
    }

    /** Whether all the strips that a region touches are opaque. It stops at the first that is not. */
    public static boolean isOpaque(Header header, TileStreams tiles, Rect region) {
        for (Strip strip : header.layout().alpha() ? strips(header.grid(), region) : List.<Strip>of()) {
            Plane plane = decode(header, tiles, strip);
            for (int y = 0; y < plane.height; y++) {
                int start = plane.index(0, y);
                if (!Arrays.stream(plane.pixels, start, start + plane.width).allMatch(alpha -> alpha == 255)) {
                    return false;
                }
            }
        }
        return true;
    }

    private static Plane decode(Header header, TileStreams tiles, Strip strip) {
        return LosslessStream.decode(
                tiles.stream(strip.tile(), header.firstAlphaStream() + strip.index()),
                strip.pixels().width(),
                strip.pixels().height(),
                1);
    }

    private static List<Strip> strips(TileGrid grid, Rect region) {
        List<Strip> strips = new ArrayList<>();
        for (int tile = 0; tile < grid.count(); tile++) {
            Rect whole = grid.pixels(tile);
            for (int index = 0, y = whole.y(); y < whole.bottom(); index++, y += Header.ALPHA_STRIP_ROWS) {
                Rect strip = new Rect(whole.x(), y, whole.width(), Header.ALPHA_STRIP_ROWS).intersect(whole);
                if (!strip.intersect(region).isEmpty()) {
                    strips.add(new Strip(tile, index, strip));
                }
            }
        }
        return strips;
    }
}
