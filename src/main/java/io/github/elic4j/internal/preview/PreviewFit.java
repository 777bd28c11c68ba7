package io.github.elic4j.internal.preview;

import static io.github.elic4j.internal.model.Architecture.LATENT_SIZE;
import static io.github.elic4j.internal.model.PreviewHead.CELL;
import static io.github.elic4j.internal.model.PreviewHead.CELLS;
import static io.github.elic4j.internal.model.PreviewHead.OUTPUTS;

import io.github.elic4j.ElicException;
import io.github.elic4j.Quantiser;
import io.github.elic4j.internal.container.Header;
import io.github.elic4j.internal.container.Layout;
import io.github.elic4j.internal.container.TileGrid;
import io.github.elic4j.internal.latent.NetworkCoder;
import io.github.elic4j.internal.model.Architecture;
import io.github.elic4j.internal.model.PreviewHead;
import io.github.elic4j.internal.model.Quality;
import io.github.elic4j.internal.model.Tensor;
import io.github.elic4j.internal.pixels.PixelReader;
import io.github.elic4j.internal.pixels.RgbSource;
import io.github.elic4j.internal.runtime.Workers;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Fits a model's preview head: it codes the middles of some pictures, and finds the weights that best give back their averages. */
public final class PreviewFit {
    /** As many as the built-in models' own tables have. */
    private static final int QUALITIES = 5;

    private static final int MIDDLE = 512;

    /** The head reads the first groups that hold this share of the channels. */
    private static final double SHARE_OF_CHANNELS = 0.2;

    /** With fewer, the head would learn these pictures by heart. */
    private static final int POSITIONS_PER_INPUT = 4;

    private final NetworkCoder network;
    private final int groups;
    private final int inputs;
    private final List<Quality> qualities = new ArrayList<>();
    private final List<LeastSquares> fits = new ArrayList<>();
    private long positions;

    public PreviewFit(NetworkCoder network) {
        this.network = network;
        Architecture architecture = network.network().architecture();
        int enough = 1;
        while (PreviewHead.channels(architecture, enough) < SHARE_OF_CHANNELS * architecture.latentChannels()) {
            enough++;
        }
        groups = enough;
        inputs = PreviewHead.inputs(architecture, groups);
        boolean ranges = network.network().hasQualitySetting();
        for (int i = 0; i < (ranges ? QUALITIES : 1); i++) {
            qualities.add(ranges ? Quality.of(100.0 * i / (QUALITIES - 1)) : Quality.SINGLE_RATE);
            fits.add(new LeastSquares(inputs, OUTPUTS));
        }
    }

    /** A picture with a side under 16 pixels adds nothing. */
    public void add(PixelReader picture, Workers workers) throws ElicException {
        int width = Math.min(MIDDLE, picture.width()) / LATENT_SIZE * LATENT_SIZE;
        int height = Math.min(MIDDLE, picture.height()) / LATENT_SIZE * LATENT_SIZE;
        if (width == 0 || height == 0) {
            return;
        }
        RgbSource middle = (x, y, count, rgb) ->
                picture.readRgb(x + (picture.width() - width) / 2, y + (picture.height() - height) / 2, count, rgb);
        float[][] averages = averages(middle, width, height);
        positions += averages.length;
        Layout layout = new Layout(width, height, Layout.Colour.RGB, false);
        float[][][] samples = new float[qualities.size()][][];
        for (int i = 0; i < samples.length; i++) {
            Header header = new Header(
                    Header.NEWEST_VERSION,
                    layout,
                    Header.Coding.NETWORK,
                    qualities.get(i),
                    Quantiser.TRELLIS,
                    0,
                    TileGrid.DEFAULT_TILE_LATENTS);
            samples[i] = samples(header, middle, averages, workers);
        }
        workers.forEach(samples.length, (i, worker) -> fits.get(i).add(samples[i]));
    }

    /** For each position, room for the head's inputs, and then what it should make of them. */
    private float[][] averages(RgbSource picture, int width, int height) {
        int columns = width / LATENT_SIZE;
        float[][] averages = new float[columns * (height / LATENT_SIZE)][inputs + OUTPUTS];
        byte[] rgb = new byte[3 * width];
        for (int y = 0; y < height; y++) {
            picture.readRgb(0, y, width, rgb);
            for (int i = 0; i < rgb.length; i++) {
                int x = i / 3;
                int cell = y / CELL % CELLS * CELLS + x / CELL % CELLS;
                averages[y / LATENT_SIZE * columns + x / LATENT_SIZE][inputs + 3 * cell + i % 3] +=
                        (rgb[i] & 255) / (255f * CELL * CELL);
            }
        }
        return averages;
    }

    private float[][] samples(Header header, RgbSource picture, float[][] averages, Workers workers)
            throws ElicException {
        float[][] samples = Arrays.stream(averages).map(float[]::clone).toArray(float[][]::new);
        int columns = header.grid().latents().width();
        network.encode(
                header,
                picture,
                workers,
                null,
                (tile, stream, yHat) ->
                        network.firstGroups(header, tile, ByteBuffer.wrap(stream), groups, workers, (session, read) -> {
                            for (int i = 0; i < samples.length; i++) {
                                read.gather(i % columns, i / columns, samples[i], 0);
                            }
                        }));
        return samples;
    }

    /** Ends the fit. */
    public PreviewHead head(Workers workers) throws ElicException {
        long needed = (long) POSITIONS_PER_INPUT * inputs;
        if (positions < needed) {
            throw new ElicException(
                    ElicException.Reason.UNSUPPORTED,
                    "too few pictures for a preview head: they have " + positions
                            + " blocks of 16x16 pixels in their middles, and it needs " + needed);
        }
        int length = inputs * OUTPUTS;
        float[] weights = new float[fits.size() * length];
        workers.forEach(
                fits.size(), (i, worker) -> System.arraycopy(fits.get(i).solve(), 0, weights, i * length, length));
        return new PreviewHead(
                groups, Tensor.of(weights, fits.size(), inputs, OUTPUTS).toHalf());
    }
}
