package io.github.elic4j.codec;

import io.github.elic4j.ElicException;
import io.github.elic4j.codec.Header.Coding;
import io.github.elic4j.engine.Rect;
import io.github.elic4j.engine.Workers;
import io.github.elic4j.model.Architecture;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts a file's layers together: colour from the network with its corrections, or exact; then alpha. */
public final class PictureDecoder {
    /** A plane's int, and a share of its pattern tables. */
    private static final int PLANE_BYTES_PER_PIXEL = 6;

    private final Header header;
    private final Tiles tiles;
    private final @Nullable NetworkCoder network;

    /** @param network of the model that the header names; null for an exact file */
    public PictureDecoder(Header header, Tiles tiles, @Nullable NetworkCoder network) {
        this.header = header;
        this.tiles = tiles;
        this.network = network;
    }

    /** The working memory of {@link #decode}. */
    public long heapBytes(Rect region, int threads) {
        TileGrid grid = header.grid();
        Rect tile = grid.pixels(0);
        long plane = (long) PLANE_BYTES_PER_PIXEL * tile.width() * tile.height();
        if (network == null) {
            return plane * Math.min(threads, grid.count());
        }
        Rect touched = region.cells(grid.tileLatents() * Architecture.LATENT_SIZE);
        int openTiles = header.coding() == Coding.CORRECTED ? touched.width() * Math.min(2, touched.height()) : 0;
        return network.decodeHeapBytes(grid, region, threads) + plane * openTiles;
    }

    /** Finds damage inside the region before any time is spent on it. */
    public void checkTiles(Rect region) throws ElicException {
        for (int tile : tilesIn(header.grid(), region)) {
            tiles.check(tile);
        }
    }

    public void decode(Rect region, PictureSink out, Workers workers, Progress progress) throws ElicException {
        try {
            if (header.layout().alpha()) {
                AlphaLayer.decode(header, tiles, region, out, workers);
            }
            decodeColour(region, out, workers, progress);
        } catch (UncheckedIOException e) {
            if (e.getCause() instanceof ElicException damage) {
                throw damage;
            }
            throw e;
        }
    }

    void decodeColour(Rect region, RgbSink out, Workers workers, Progress progress) throws ElicException {
        if (network == null) {
            ExactLayer.decode(header, tiles, region, out, workers, progress);
            return;
        }
        RgbSink corrected = header.coding() == Coding.CORRECTED ? new CorrectingSink(header, tiles, region, out) : out;
        RgbSink sink = (x, y, count, rgb) -> {
            if (header.layout().channels() == 1) {
                removeColour(rgb, count);
            }
            corrected.write(x, y, count, rgb);
            progress.report((y - region.y()) / (double) region.height());
        };
        network.decode(
                header.grid(),
                header.quality().rate(),
                tile -> tiles.stream(tile, Header.COLOUR_STREAM),
                region,
                sink,
                workers);
    }

    /** The network always gives RGB; grey is the rounded mean. */
    static void removeColour(byte[] rgb, int count) {
        for (int i = 0; i < 3 * count; i += 3) {
            byte grey = (byte) (((rgb[i] & 0xff) + (rgb[i + 1] & 0xff) + (rgb[i + 2] & 0xff) + 1) / 3);
            rgb[i] = grey;
            rgb[i + 1] = grey;
            rgb[i + 2] = grey;
        }
    }

    /** The tiles that hold pixels of a region, row by row. */
    static List<Integer> tilesIn(TileGrid grid, Rect region) {
        Rect cells = region.cells(grid.tileLatents() * Architecture.LATENT_SIZE);
        List<Integer> tiles = new ArrayList<>();
        for (int row = cells.y(); row < cells.bottom(); row++) {
            for (int column = cells.x(); column < cells.right(); column++) {
                tiles.add(row * grid.columns() + column);
            }
        }
        return tiles;
    }
}
