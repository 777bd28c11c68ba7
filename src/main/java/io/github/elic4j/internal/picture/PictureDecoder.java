package io.github.elic4j.internal.picture;

import io.github.elic4j.ElicException;
import io.github.elic4j.internal.container.Header;
import io.github.elic4j.internal.container.Header.Coding;
import io.github.elic4j.internal.container.TileGrid;
import io.github.elic4j.internal.container.TileStreams;
import io.github.elic4j.internal.correction.CorrectingSink;
import io.github.elic4j.internal.correction.TileCorrections;
import io.github.elic4j.internal.latent.NetworkCoder;
import io.github.elic4j.internal.lossless.AlphaLayer;
import io.github.elic4j.internal.lossless.ExactLayer;
import io.github.elic4j.internal.model.Architecture;
import io.github.elic4j.internal.pixels.PixelSink;
import io.github.elic4j.internal.pixels.Rect;
import io.github.elic4j.internal.pixels.RgbSink;
import io.github.elic4j.internal.preview.Preview;
import io.github.elic4j.internal.runtime.Need;
import io.github.elic4j.internal.runtime.ProgressMeter;
import io.github.elic4j.internal.runtime.Workers;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts a file's layers together: colour from the network with its corrections, or exact; then alpha. */
public final class PictureDecoder {
    /** A plane's int, and a share of its pattern tables. */
    static final int PLANE_BYTES_PER_PIXEL = 6;

    /** A few blocks in a thousand are specks in a thumbnail. */
    private static final double MOST_CORRECTED_IN_A_PREVIEW = 0.005;

    private final Header header;
    private final TileStreams tiles;
    private final @Nullable NetworkCoder network;

    /** @param network of the model that the header names; null for an exact file */
    public PictureDecoder(Header header, TileStreams tiles, @Nullable NetworkCoder network) {
        this.header = header;
        this.tiles = tiles;
        this.network = network;
    }

    /** The working memory of {@link #decode}. */
    public Need need(Rect region, @Nullable Preview preview, int threads) {
        TileGrid grid = header.grid();
        Rect tile = grid.pixels(0);
        long plane = (long) PLANE_BYTES_PER_PIXEL * tile.width() * tile.height();
        int lossless = network == null || header.layout().alpha() ? Math.min(threads, grid.count()) : 0;
        Need planes = new Need("", plane * lossless, plane * lossless);
        if (network == null) {
            return planes;
        }
        if (preview != null) {
            return preview.need(threads).plusPerhaps(planes.most());
        }
        int tileRows =
                region.cells(grid.tileLatents() * Architecture.LATENT_SIZE).height();
        int openTiles =
                header.coding() == Coding.CORRECTED ? network.tilesAcross(grid, region) * Math.min(2, tileRows) : 0;
        return network.decodeNeed(grid, region, threads).plusPerhaps(plane * Math.max(lossless, openTiles));
    }

    /** Finds damage inside the region before any time is spent on it. */
    public void checkTiles(Rect region) throws ElicException {
        for (int tile : header.grid().tilesIn(region)) {
            tiles.check(tile);
        }
    }

    /** A preview head gives dither a tint, and would put a fringe of hidden colours around what is transparent. */
    boolean suitsPreview(Rect region) throws ElicException {
        checkTiles(region);
        long corrected = 0;
        for (int tile : header.coding() == Coding.CORRECTED ? header.grid().tilesIn(region) : List.<Integer>of()) {
            corrected +=
                    TileCorrections.count(header.grid().pixels(tile), tiles.stream(tile, Header.CORRECTION_STREAM));
        }
        return network != null
                && corrected
                        <= MOST_CORRECTED_IN_A_PREVIEW
                                * region.cells(Architecture.LATENT_SIZE).area()
                && AlphaLayer.isOpaque(header, tiles, region);
    }

    /** With a preview of the region, the colours come from that, in cells. */
    public void decode(Rect region, @Nullable Preview preview, PixelSink out, Workers workers, ProgressMeter progress)
            throws ElicException {
        try {
            if (header.layout().alpha()) {
                AlphaLayer.decode(header, tiles, region, out, workers);
            }
            if (preview == null) {
                decodeColour(region, out, workers, progress);
            } else {
                preview.decode(tiles, header.layout().channels() == 1 ? out.inGrey() : out, workers, progress);
            }
        } catch (UncheckedIOException e) {
            if (e.getCause() instanceof ElicException damage) {
                throw damage;
            }
            throw e;
        }
    }

    void decodeColour(Rect region, RgbSink out, Workers workers, ProgressMeter progress) throws ElicException {
        if (network == null) {
            ExactLayer.decode(header, tiles, region, out, workers, progress);
            return;
        }
        RgbSink corrected = header.coding() == Coding.CORRECTED ? new CorrectingSink(header, tiles, region, out) : out;
        RgbSink sink = (x, y, count, rgb) -> {
            corrected.write(x, y, count, rgb);
            progress.report(region.progressAt(x, y, count));
        };
        network.decode(
                header,
                tile -> tiles.stream(tile, Header.COLOUR_STREAM),
                region,
                header.layout().channels() == 1 ? sink.inGrey() : sink,
                workers);
    }
}
