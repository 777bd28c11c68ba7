package io.github.elic4j.codec;

import io.github.elic4j.ElicException;
import io.github.elic4j.codec.Header.Coding;
import io.github.elic4j.codec.Layout.Colour;
import io.github.elic4j.engine.Workers;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/** One picture to whole files, at any quality: the network with its corrections, or exact if that is smaller. */
public final class PictureEncoder {
    /** What stands behind the network when it cannot carry a picture. */
    public enum Fallbacks {
        NONE,
        /** Blocks are checked where {@link BlockScreen} suspects them. It knows only the bundled model. */
        SCREENED,
        /** Every block is checked. */
        THOROUGH
    }

    /** A model as the encoder needs it. */
    public record Model(NetworkCoder coder, int hash, Fallbacks fallbacks) {}

    /** The share of the progress that reading the picture through g_a stands for. */
    private static final double ANALYSIS_SHARE = 0.9;

    private final Layout layout;
    private final TileGrid grid;
    private final PictureSource picture;
    private final List<Chunk> chunks;
    private final Model model;
    private final Workers workers;
    private final List<List<byte[]>> alpha;

    public PictureEncoder(
            Layout layout, int tileLatents, PictureSource picture, List<Chunk> chunks, Model model, Workers workers) {
        this.layout = layout;
        this.grid = new TileGrid(layout.width(), layout.height(), tileLatents);
        this.picture = picture;
        this.chunks = chunks;
        this.model = model;
        this.workers = workers;
        alpha = AlphaLayer.encode(layout, grid, picture, workers);
    }

    /** Whether RGB has any colour in it. Most pictures show some in their first pixels. */
    public static Colour colourOf(RgbSource picture, int width, int height) {
        byte[] rgb = new byte[3 * width];
        for (int y = 0; y < height; y++) {
            picture.read(0, y, width, rgb);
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

    public byte[] encode(Quality quality, Progress progress) throws ElicException {
        Header header = new Header(layout, Coding.NETWORK, quality, model.hash(), grid.tileLatents());
        byte[] lossy = encodeLossy(header, progress);
        if (model.fallbacks() == Fallbacks.NONE || !ExactLayer.isPromising(layout, picture)) {
            return lossy;
        }
        byte[][] streams = ExactLayer.encode(layout, grid, picture, lossy.length, workers);
        byte[] exact = streams == null ? lossy : write(header.withCoding(Coding.EXACT), List.of(streams), List.of());
        return exact.length <= lossy.length ? exact : lossy;
    }

    private byte[] encodeLossy(Header header, Progress progress) throws ElicException {
        Corrector corrector = new Corrector(header, picture, model.coder(), workers, suspects(header.quality()));
        List<byte[]> streams = new ArrayList<>();
        RgbSource watched = (x, y, count, rgb) -> {
            progress.report(ANALYSIS_SHARE * y / layout.height());
            picture.read(x, y, count, rgb);
        };
        model.coder().encode(grid, header.quality().rate(), watched, workers, (tile, stream, yHat) -> {
            streams.add(stream);
            corrector.offer(tile, yHat);
        });
        List<byte[]> corrections = corrector.correct(streams, progress.part(ANALYSIS_SHARE, 1));
        boolean corrected = corrections.stream().anyMatch(stream -> stream.length > 0);
        return write(corrected ? header.withCoding(Coding.CORRECTED) : header, streams, corrections);
    }

    private boolean[] suspects(Quality quality) {
        if (model.fallbacks() == Fallbacks.SCREENED) {
            return BlockScreen.suspects(layout, picture, quality, workers);
        }
        boolean[] suspects = new boolean[Layout.blocks(layout.width()) * Layout.blocks(layout.height())];
        Arrays.fill(suspects, model.fallbacks() == Fallbacks.THOROUGH);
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
    double psnr(byte[] file, Progress progress) throws IOException {
        ContainerReader reader = new ContainerReader(new ByteArrayInputStream(file), Long.MAX_VALUE);
        if (reader.header().coding() == Coding.EXACT) {
            return Double.POSITIVE_INFINITY;
        }
        LongAdder squaredError = new LongAdder();
        LongAdder samples = new LongAdder();
        RgbSink compare = (x, y, count, rgb) -> {
            byte[] original = new byte[3 * count];
            byte[] opacity = new byte[count];
            picture.read(x, y, count, original);
            if (layout.alpha()) {
                picture.readAlpha(x, y, count, opacity);
            }
            long sum = 0;
            int visible = 0;
            for (int i = 0; i < original.length; i++) {
                if (!layout.alpha() || opacity[i / 3] != 0) {
                    int error = (original[i] & 0xff) - (rgb[i] & 0xff);
                    sum += error * error;
                    visible++;
                }
            }
            squaredError.add(sum);
            samples.add(visible);
        };
        new PictureDecoder(reader.header(), reader.readTiles(), model.coder())
                .decodeColour(grid.pixels(), compare, workers, progress);
        return squaredError.sum() == 0
                ? Double.POSITIVE_INFINITY
                : 10 * StrictMath.log10(255.0 * 255 * samples.sum() / squaredError.sum());
    }
}
