package io.github.elic4j.rate;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.ElicModel;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.codec.ContainerWriter;
import io.github.elic4j.codec.Header;
import io.github.elic4j.codec.Heap;
import io.github.elic4j.codec.Layout;
import io.github.elic4j.codec.Quality;
import io.github.elic4j.codec.TileGrid;
import io.github.elic4j.engine.Workers;
import io.github.elic4j.image.PixelReader;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;

/**
 * Runs a model's parallel and serial loops on a picture, and the real range coder with them. Immutable and thread-safe.
 *
 * <pre>{@code
 * RateEstimate estimate = RateEstimator.of(ElicModel.bundled()).estimate(image, 50);
 * double surprise = 8 * estimate.payloadBytes() / estimate.proxyBits();
 * }</pre>
 */
public final class RateEstimator {
    private final ElicCodec codec;

    private RateEstimator(ElicCodec codec) {
        this.codec = codec;
    }

    public static RateEstimator of(ElicModel model) {
        return of(ElicCodec.builder().model(model).build());
    }

    /** With this codec's model, threads and limits. */
    public static RateEstimator of(ElicCodec codec) {
        return new RateEstimator(codec);
    }

    /** At the default quality, or at a single-rate model's only one. */
    public RateEstimate estimate(BufferedImage picture) throws IOException {
        return estimate(picture, EncodeOptions.defaults());
    }

    /** At a quality from 0 to 100. */
    public RateEstimate estimate(BufferedImage picture, double quality) throws IOException {
        return estimate(picture, EncodeOptions.quality(quality));
    }

    /** Only the options' quality counts. */
    RateEstimate estimate(BufferedImage picture, EncodeOptions options) throws IOException {
        ElicModel model = codec.model();
        double rate = model.rate(options);
        codec.checkSize(picture.getWidth(), picture.getHeight());
        TileGrid grid = new TileGrid(picture.getWidth(), picture.getHeight(), TileGrid.DEFAULT_TILE_LATENTS);
        Heap.require(model.coder().encodeHeapBytes(grid, codec.threads()), "the estimate");

        BitMap map = new BitMap(grid.latents().width(), grid.latents().height());
        Tally tally = new Tally(model.network().architecture().groups().size(), map);
        List<List<byte[]>> tiles = new ArrayList<>();
        try (Workers workers = new Workers(codec.executor(), codec.threads())) {
            model.coder()
                    .estimate(
                            grid,
                            rate,
                            PixelReader.of(picture)::readRgb,
                            workers,
                            (tile, stream, yHat) -> {
                                tally.endTile(stream.length);
                                tiles.add(List.of(stream));
                            },
                            tally);
        } catch (CancellationException e) {
            throw new InterruptedIOException("the estimate was interrupted");
        } catch (OutOfMemoryError e) {
            throw Heap.exhausted(e);
        }
        Header header = new Header(
                new Layout(grid.width(), grid.height(), Layout.Colour.RGB, false),
                Header.Coding.NETWORK,
                model.isRated() ? Quality.of(100 * rate) : Quality.SINGLE_RATE,
                model.network().hash(),
                grid.tileLatents());
        int fileBytes = ContainerWriter.write(header, List.of(), tiles).length;
        return new RateEstimate(grid.width(), grid.height(), tally.parts(), fileBytes, map);
    }
}
