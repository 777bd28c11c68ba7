package io.github.elic4j.internal.preview;

import static io.github.elic4j.internal.model.Architecture.LATENT_SIZE;
import static io.github.elic4j.internal.model.PreviewHead.CELL;
import static io.github.elic4j.internal.model.PreviewHead.CELLS;
import static io.github.elic4j.internal.model.PreviewHead.OUTPUTS;

import io.github.elic4j.internal.container.Header;
import io.github.elic4j.internal.container.TileStreams;
import io.github.elic4j.internal.engine.WindowProduct;
import io.github.elic4j.internal.latent.NetworkCoder;
import io.github.elic4j.internal.model.PreviewHead;
import io.github.elic4j.internal.pixels.Rect;
import io.github.elic4j.internal.pixels.RgbSink;
import io.github.elic4j.internal.runtime.Errands;
import io.github.elic4j.internal.runtime.Need;
import io.github.elic4j.internal.runtime.ProgressMeter;
import io.github.elic4j.internal.runtime.Spread;
import io.github.elic4j.internal.runtime.Workers;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A region at a quarter of its size, from the first groups of each tile.
 *
 * <p>The head reads across the borders of tiles. It is linear, so each tile can add its own part to the positions just outside it,
 * and no tile waits for another. The sums are whole numbers, whose order does not matter.
 */
public final class Preview {
    /** A smaller picture than the head's own hides what the head gets wrong. */
    private static final int LEAST_SHRINK = 2 * CELL;

    /** In a narrower region, the cells that reach past its edge would count for too much. */
    private static final int LEAST_SIDE = 8 * CELL;

    private static final int FRACTION_BITS = 5;
    private static final float UNITS = 255 << FRACTION_BITS;

    private final Header header;
    private final NetworkCoder network;
    private final PreviewHead head;
    private final Rect region;
    private final Rect latents;
    private final List<Integer> tiles;

    public Preview(Header header, NetworkCoder network, PreviewHead head, Rect region) {
        this.header = header;
        this.network = network;
        this.head = head;
        this.region = region;
        latents = region.cells(LATENT_SIZE);
        tiles = header.grid()
                .tilesIn(latents.grow(1).intersect(header.grid().latents()).times(LATENT_SIZE));
    }

    /** Whether a preview is good enough for a region that is to be shrunk to this size. */
    public static boolean suits(Rect region, int width, int height) {
        return Math.min(region.width(), region.height()) >= LEAST_SIDE
                && (long) LEAST_SHRINK * (width - 1) < region.width()
                && (long) LEAST_SHRINK * (height - 1) < region.height();
    }

    public Need need(int threads) {
        long sums = latents.area() * OUTPUTS * Short.BYTES;
        return network.firstGroupsNeed(header.grid(), threads).plus(new Need("", sums, sums));
    }

    /** The sink gets each {@link PreviewHead#CELL cell} that the region touches as one pixel, with its place counted in cells. */
    public void decode(TileStreams streams, RgbSink out, Workers workers, ProgressMeter progress) {
        float[] weights = head.at(header.quality());
        short[][] sums = new short[latents.height()][latents.width() * OUTPUTS];
        AtomicInteger done = new AtomicInteger();
        Errands.Errand decodeTile = (index, threads) -> {
            int tile = tiles.get(index);
            Rect place = header.grid().latents(tile);
            Rect part = place.grow(1).intersect(latents);
            network.firstGroups(
                    header,
                    tile,
                    streams.stream(tile, Header.COLOUR_STREAM),
                    head.groups(),
                    threads,
                    (session, inputs) -> WindowProduct.apply(
                            session,
                            inputs,
                            weights,
                            part.within(place),
                            (y, values, at) -> add(values, at, part, sums[place.y() + y - latents.y()])));
            progress.report(done.incrementAndGet() / (double) tiles.size());
        };
        try (Spread spread = network.firstGroupsSpread(header.grid(), tiles.size(), workers.threads())) {
            Errands.run(workers, spread, tiles.size(), decodeTile);
        }
        Rect cells = region.cells(CELL);
        workers.forEachInShares(cells.height(), (row, worker) -> write(sums, cells, cells.y() + row, out));
    }

    private void add(float[] values, int at, Rect part, short[] sums) {
        int first = (part.x() - latents.x()) * OUTPUTS;
        synchronized (sums) {
            for (int i = 0, count = part.width() * OUTPUTS; i < count; i++) {
                sums[first + i] = (short) (sums[first + i] + (int) (UNITS * values[at + i]));
            }
        }
    }

    private void write(short[][] sums, Rect cells, int y, RgbSink out) {
        short[] row = sums[y / CELLS - latents.y()];
        byte[] rgb = new byte[3 * cells.width()];
        for (int x = cells.x(), to = 0; to < rgb.length; x++) {
            int at = (x / CELLS - latents.x()) * OUTPUTS + 3 * (y % CELLS * CELLS + x % CELLS);
            for (int channel = 0; channel < 3; channel++) {
                int level = (row[at + channel] + (1 << (FRACTION_BITS - 1))) >> FRACTION_BITS;
                rgb[to++] = (byte) Math.clamp(level, 0, 255);
            }
        }
        out.write(cells.x(), y, cells.width(), rgb);
    }
}
