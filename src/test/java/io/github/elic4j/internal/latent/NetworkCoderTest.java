package io.github.elic4j.internal.latent;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.elic4j.internal.container.Header;
import io.github.elic4j.internal.container.TileGrid;
import io.github.elic4j.internal.engine.Engine;
import io.github.elic4j.internal.engine.FeatureMap;
import io.github.elic4j.internal.model.BuiltIn;
import io.github.elic4j.internal.model.Quality;
import io.github.elic4j.internal.pixels.PixelReader;
import io.github.elic4j.internal.pixels.Rect;
import io.github.elic4j.internal.pixels.RgbSink;
import io.github.elic4j.internal.pixels.RgbSource;
import io.github.elic4j.internal.runtime.Workers;
import io.github.elic4j.testing.DeafObserver;
import io.github.elic4j.testing.Fixtures;
import io.github.elic4j.testing.Samples;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NetworkCoderTest {
    private static final double QUALITY = 60;
    private static final NetworkCoder COMPACT = new NetworkCoder(new Engine(BuiltIn.COMPACT.network(), null));

    @ParameterizedTest
    @CsvSource({"1, 1", "1, 7", "13, 2", "100000, 3"})
    void bandsAndThreadsChangeNoBit(int bandPatches, int threads) throws IOException {
        TileGrid grid = new TileGrid(300, 270, 12);
        NetworkCoder banded = new NetworkCoder(new Engine(BuiltIn.COMPACT.network(), bandPatches));
        byte[][] streams = encode(COMPACT, grid, 2, null);
        assertThat(encode(banded, grid, threads, null)).isDeepEqualTo(streams);
        assertThat(decode(banded, grid, streams, grid.pixels(), threads, new HashSet<>()))
                .isEqualTo(decode(COMPACT, grid, streams, grid.pixels(), 2, new HashSet<>()));
    }

    @ParameterizedTest
    @CsvSource({"0, 1700", "7, 1500"})
    void stripsChangeNoBit(int kernel, int width) throws IOException {
        Engine engine = new Engine(kernel == 0 ? BuiltIn.PERCEPTUAL.network() : Fixtures.awkward(kernel), null);
        NetworkCoder whole = new NetworkCoder(engine);
        NetworkCoder cut = new NetworkCoder(engine, new Strips(32));
        TileGrid grid = new TileGrid(width, 140, 8);
        byte[][] streams = encode(whole, grid, 2, null);
        assertThat(encode(cut, grid, 2, null)).isDeepEqualTo(streams);
        assertThat(unroundedLatents(cut, grid)).isEqualTo(unroundedLatents(whole, grid));

        Rect region = new Rect(30, 3, width - 33, 130);
        byte[] samples = new byte[3 * region.width() * region.height()];
        cut.decode(
                header(grid),
                tile -> ByteBuffer.wrap(streams[tile]),
                region,
                sink(region, samples),
                new Workers(Runnable::run, 1));
        assertThat(samples).isEqualTo(decode(whole, grid, streams, region, 2, new HashSet<>()));
    }

    /** Rounding would hide a last bit that differs, until the day that it does not. */
    private static float[] unroundedLatents(NetworkCoder coder, TileGrid grid) throws IOException {
        int channels = coder.network().architecture().latentChannels();
        float[] firstRow = new float[grid.latents().width() * channels];
        LatentObserver observer = new DeafObserver() {
            @Override
            public void beginTile(Rect tile, FeatureMap y) {
                for (int i = tile.x() * channels; tile.y() == 0 && i < tile.right() * channels; i++) {
                    firstRow[i] = y.get(i / channels, 0, i % channels);
                }
            }
        };
        PixelReader picture = PixelReader.of(Samples.photo(grid.width(), 16));
        coder.encode(
                header(new TileGrid(grid.width(), 16, 8)),
                picture,
                new Workers(Runnable::run, 1),
                observer,
                (tile, stream, yHat) -> {});
        return firstRow;
    }

    /** The decoder's picture equals g_s of the encoder's ŷ only if every symbol and every μ agreed. */
    @ParameterizedTest
    @CsvSource({"3, 1, 1", "5, 63, 64", "7, 129, 70"})
    void aNetworkOfAnyWidthsDecodesWhatItEncoded(int kernel, int width, int height) throws IOException {
        NetworkCoder coder = new NetworkCoder(new Engine(Fixtures.awkward(kernel), null));
        TileGrid grid = new TileGrid(width, height, 4);
        FeatureMap yHat = new FeatureMap(grid.latents().width(), grid.latents().height(), 23);
        byte[][] streams = encode(coder, grid, 2, yHat);
        byte[] expected = new byte[3 * width * height];
        coder.synthesize(
                yHat, Quality.of(QUALITY), grid.pixels(), sink(grid.pixels(), expected), new Workers(Runnable::run, 1));
        assertThat(decode(coder, grid, streams, grid.pixels(), 2, new HashSet<>()))
                .isEqualTo(expected);
        assertThat(streams[0]).isNotEmpty();
    }

    @Test
    void aWindowIsWithinOneOfTheWhole() throws IOException {
        TileGrid grid = new TileGrid(400, 400, 64);
        FeatureMap yHat = new FeatureMap(25, 25, 320);
        byte[][] streams = encode(COMPACT, grid, 2, yHat);
        for (int corner = 160; corner < 224; corner += 16) {
            Rect window = new Rect(corner, 368 - corner, 16, 32);
            byte[] exact = decode(COMPACT, grid, streams, window, 2, new HashSet<>());
            byte[] near = new byte[exact.length];
            COMPACT.synthesize(yHat, Quality.of(QUALITY), window, sink(window, near), new Workers(Runnable::run, 1));
            int difference = 0;
            for (int i = 0; i < near.length; i++) {
                difference += Math.abs((near[i] & 255) - (exact[i] & 255));
            }
            assertThat(difference).isLessThan(4);
        }
    }

    @Test
    void aRegionHasTheSamplesOfTheWholeAndReadsFewerTiles() throws IOException {
        for (TileGrid grid : new TileGrid[] {new TileGrid(1700, 70, 16), new TileGrid(50, 1690, 16)}) {
            byte[][] streams = encode(COMPACT, grid, 2, null);
            byte[] whole = decode(COMPACT, grid, streams, grid.pixels(), 2, new HashSet<>());
            Random random = new Random(1);
            for (int i = 0; i < 8; i++) {
                Rect region = new Rect(
                                random.nextInt(grid.width()),
                                random.nextInt(grid.height()),
                                1 + random.nextInt(60),
                                1 + random.nextInt(60))
                        .intersect(grid.pixels());
                byte[] expected = new byte[3 * region.width() * region.height()];
                for (int y = 0; y < region.height(); y++) {
                    int from = 3 * ((region.y() + y) * grid.width() + region.x());
                    System.arraycopy(whole, from, expected, 3 * y * region.width(), 3 * region.width());
                }
                Set<Integer> tiles = new HashSet<>();
                assertThat(decode(COMPACT, grid, streams, region, 2, tiles))
                        .as(region.toString())
                        .isEqualTo(expected);
                assertThat(tiles).hasSizeLessThan(grid.count());
            }
        }
    }

    private static byte[][] encode(NetworkCoder coder, TileGrid grid, int threads, FeatureMap yHat) throws IOException {
        RgbSource waves = (left, y, count, rgb) -> {
            for (int i = 0; i < 3 * count; i++) {
                int x = left + i / 3;
                rgb[i] = (byte)
                        (128 + 90 * StrictMath.sin(x * 0.11 + i % 3 + y * y * 0.0007) + (x * y * 7919 >> 3 & 15));
            }
        };
        byte[][] streams = new byte[grid.count()][];
        try (Workers workers = new Workers(Workers.daemonExecutor(), threads)) {
            coder.encode(header(grid), waves, workers, null, (tile, stream, latents) -> {
                streams[tile] = stream;
                if (yHat != null) {
                    yHat.copyFrom(
                            latents,
                            latents.area(),
                            grid.latents(tile).x(),
                            grid.latents(tile).y());
                }
            });
        }
        return streams;
    }

    private static byte[] decode(
            NetworkCoder coder, TileGrid grid, byte[][] streams, Rect region, int threads, Set<Integer> read)
            throws IOException {
        byte[] samples = new byte[3 * region.width() * region.height()];
        try (Workers workers = new Workers(Workers.daemonExecutor(), threads)) {
            coder.decode(
                    header(grid),
                    tile -> {
                        assertThat(read.add(tile))
                                .as("each tile is decoded once")
                                .isTrue();
                        return ByteBuffer.wrap(streams[tile]);
                    },
                    region,
                    sink(region, samples),
                    workers);
        }
        return samples;
    }

    private static RgbSink sink(Rect region, byte[] samples) {
        return (x, y, count, rgb) ->
                System.arraycopy(rgb, 0, samples, 3 * ((y - region.y()) * region.width() + x - region.x()), 3 * count);
    }

    private static Header header(TileGrid grid) {
        return Fixtures.header(grid.width(), grid.height(), grid.tileLatents(), QUALITY);
    }
}
