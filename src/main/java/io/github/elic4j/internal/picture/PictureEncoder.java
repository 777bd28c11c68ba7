package io.github.elic4j.internal.picture;

import io.github.elic4j.ElicException;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.Quantiser;
import io.github.elic4j.internal.container.Chunk;
import io.github.elic4j.internal.container.ContainerReader;
import io.github.elic4j.internal.container.ContainerWriter;
import io.github.elic4j.internal.container.Header;
import io.github.elic4j.internal.container.Header.Coding;
import io.github.elic4j.internal.container.Layout;
import io.github.elic4j.internal.container.Layout.Colour;
import io.github.elic4j.internal.container.TileGrid;
import io.github.elic4j.internal.correction.BlockScreen;
import io.github.elic4j.internal.correction.Corrector;
import io.github.elic4j.internal.latent.LatentObserver;
import io.github.elic4j.internal.latent.NetworkCoder;
import io.github.elic4j.internal.lossless.AlphaLayer;
import io.github.elic4j.internal.lossless.ExactLayer;
import io.github.elic4j.internal.metrics.Psnr;
import io.github.elic4j.internal.metrics.Ssimulacra2;
import io.github.elic4j.internal.model.BuiltIn;
import io.github.elic4j.internal.model.Quality;
import io.github.elic4j.internal.pixels.PixelSource;
import io.github.elic4j.internal.pixels.Rect;
import io.github.elic4j.internal.pixels.RgbSink;
import io.github.elic4j.internal.pixels.RgbSource;
import io.github.elic4j.internal.runtime.ProgressMeter;
import io.github.elic4j.internal.runtime.Workers;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One picture to whole files, at any quality: the network with its corrections, or exact if that is smaller. */
public final class PictureEncoder {
    /** The share of the progress that reading the picture through g_a stands for. */
    private static final double ANALYSIS_SHARE = 0.9;

    private final Layout layout;
    private final TileGrid grid;
    private final PixelSource picture;
    private final List<Chunk> chunks;
    private final CodingModel model;
    private final Quantiser quantiser;
    private final boolean networkOnly;
    private final Workers workers;
    private final List<List<byte[]>> alpha;

    /** Of the options, only the quantiser and whether to use the network alone count. */
    public PictureEncoder(
            Layout layout,
            int tileLatents,
            PixelSource picture,
            List<Chunk> chunks,
            CodingModel model,
            EncodeOptions options,
            Workers workers) {
        this.layout = layout;
        this.grid = new TileGrid(layout.width(), layout.height(), tileLatents);
        this.picture = picture;
        this.chunks = chunks;
        this.model = model;
        this.quantiser = options.quantiser();
        this.networkOnly = options.networkOnly();
        this.workers = workers;
        alpha = AlphaLayer.encode(layout, grid, picture, workers);
    }

    /** Whether RGB has any colour in it. Most pictures show some in their first pixels. */
    public static Colour colourOf(RgbSource picture, int width, int height) {
        byte[] rgb = new byte[3 * width];
        for (int y = 0; y < height; y++) {
            picture.readRgb(0, y, width, rgb);
            for (int i = 0; i < rgb.length; i += 3) {
                if (rgb[i] != rgb[i + 1] || rgb[i] != rgb[i + 2]) {
                    return Colour.RGB;
                }
            }
        }
        return Colour.NEUTRAL_RGB;
    }

    Layout layout() {
        return layout;
    }

    /** @param observer sees what the network's latents cost */
    public byte[] encode(Quality quality, @Nullable LatentObserver observer, ProgressMeter progress)
            throws ElicException {
        int version =
                quantiser == Quantiser.TRELLIS || model.network().architecture().stepHead() != null ? 2 : 1;
        Header header =
                new Header(version, layout, Coding.NETWORK, quality, quantiser, model.hash(), grid.tileLatents());
        byte[] lossy = encodeLossy(header, observer, progress);
        if (networkOnly || !ExactLayer.isPromising(layout, picture)) {
            return lossy;
        }
        byte[][] streams = ExactLayer.encode(layout, grid, picture, lossy.length, workers);
        byte[] exact =
                streams == null ? lossy : write(Header.exact(layout, grid.tileLatents()), List.of(streams), List.of());
        return exact.length <= lossy.length ? exact : lossy;
    }

    private byte[] encodeLossy(Header header, @Nullable LatentObserver observer, ProgressMeter progress)
            throws ElicException {
        Corrector corrector = new Corrector(header, picture, model.coder(), workers, suspects(header.quality()));
        List<byte[]> streams = Arrays.asList(new byte[grid.count()][]);
        Rect whole = grid.pixels();
        RgbSource watched = (x, y, count, rgb) -> {
            progress.report(ANALYSIS_SHARE * whole.progressAt(x, y, count));
            picture.readRgb(x, y, count, rgb);
        };
        model.coder().encode(header, watched, workers, observer, (tile, stream, yHat) -> {
            streams.set(tile, stream);
            corrector.offer(tile, yHat);
        });
        List<byte[]> corrections = corrector.correct(streams, progress.part(ANALYSIS_SHARE, 1));
        boolean corrected = corrections.stream().anyMatch(stream -> stream.length > 0);
        return write(corrected ? header.withCorrections() : header, streams, corrections);
    }

    private boolean[] suspects(Quality quality) {
        BuiltIn builtIn = model.builtIn();
        if (!networkOnly && builtIn != null) {
            return BlockScreen.suspects(layout, picture, builtIn, quality, workers);
        }
        boolean[] suspects = new boolean[Layout.blocks(layout.width()) * Layout.blocks(layout.height())];
        // The screen knows no other model, so every block is checked.
        Arrays.fill(suspects, !networkOnly);
        return suspects;
    }

    private byte[] write(Header header, List<byte[]> colour, List<byte[]> corrections) {
        List<List<byte[]>> tiles = new ArrayList<>();
        for (int tile = 0; tile < grid.count(); tile++) {
            List<byte[]> streams = new ArrayList<>(List.of(colour.get(tile)));
            if (header.coding() == Coding.CORRECTED) {
                streams.add(corrections.get(tile));
            }
            streams.addAll(alpha.get(tile));
            tiles.add(streams);
        }
        return ContainerWriter.write(header, chunks, tiles);
    }

    /** The PSNR of a file of this picture, really decoded, over the RGB samples of visible pixels. */
    double psnr(byte[] file, ProgressMeter progress) throws IOException {
        Psnr compare = new Psnr(picture, layout.alpha());
        decode(file, compare, progress);
        return compare.decibels();
    }

    /** The same for SSIMULACRA 2, which needs rows in order and so holds the decoded picture. */
    double ssimulacra2(byte[] file, ProgressMeter progress) throws IOException {
        byte[][] rows = new byte[layout.height()][3 * layout.width()];
        decode(file, (x, y, count, rgb) -> System.arraycopy(rgb, 0, rows[y], 3 * x, 3 * count), progress);
        RgbSource decoded = (x, y, count, rgb) -> System.arraycopy(rows[y], 3 * x, rgb, 0, 3 * count);
        return Ssimulacra2.score(picture, decoded, layout.width(), layout.height(), layout.alpha(), workers);
    }

    private void decode(byte[] file, RgbSink out, ProgressMeter progress) throws IOException {
        ContainerReader reader = new ContainerReader(new ByteArrayInputStream(file), Long.MAX_VALUE);
        NetworkCoder network = reader.header().coding() == Coding.EXACT ? null : model.coder();
        new PictureDecoder(reader.header(), reader.readTiles(), network)
                .decodeColour(grid.pixels(), out, workers, progress);
    }
}
