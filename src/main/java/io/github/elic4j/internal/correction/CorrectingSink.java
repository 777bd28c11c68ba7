package io.github.elic4j.internal.correction;

import io.github.elic4j.internal.container.Header;
import io.github.elic4j.internal.container.TileGrid;
import io.github.elic4j.internal.container.TileStreams;
import io.github.elic4j.internal.model.Architecture;
import io.github.elic4j.internal.pixels.Rect;
import io.github.elic4j.internal.pixels.RgbSink;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Adds the corrections to rows on their way out. A tile's are held only from its first pixel to its last. */
public final class CorrectingSink implements RgbSink {
    private record Open(TileCorrections corrections, AtomicInteger pixelsLeft) {}

    private final Header header;
    private final TileGrid grid;
    private final TileStreams tiles;
    private final Rect region;
    private final RgbSink out;
    private final Map<Integer, Open> open = new ConcurrentHashMap<>();

    public CorrectingSink(Header header, TileStreams tiles, Rect region, RgbSink out) {
        this.header = header;
        this.grid = header.grid();
        this.tiles = tiles;
        this.region = region;
        this.out = out;
    }

    @Override
    public void write(int x, int y, int count, byte[] rgb) {
        int side = grid.tileLatents() * Architecture.LATENT_SIZE;
        for (int from = x, to; from < x + count; from = to) {
            to = Math.min(x + count, (from / side + 1) * side);
            int tile = y / side * grid.columns() + from / side;
            Open current = open.computeIfAbsent(tile, this::open);
            current.corrections().apply(from, to, y, rgb, x);
            if (current.pixelsLeft().addAndGet(from - to) == 0) {
                open.remove(tile);
            }
        }
        out.write(x, y, count, rgb);
    }

    private Open open(int tile) {
        Rect whole = grid.pixels(tile);
        Rect part = whole.intersect(region);
        return new Open(
                TileCorrections.decode(whole, header.layout().channels(), tiles.stream(tile, Header.CORRECTION_STREAM)),
                new AtomicInteger(part.width() * part.height()));
    }
}
