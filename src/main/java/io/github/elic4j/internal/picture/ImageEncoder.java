package io.github.elic4j.internal.picture;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.ElicException;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.Metadata;
import io.github.elic4j.internal.container.Chunk;
import io.github.elic4j.internal.container.Layout;
import io.github.elic4j.internal.container.Layout.Colour;
import io.github.elic4j.internal.container.PartList;
import io.github.elic4j.internal.container.TileGrid;
import io.github.elic4j.internal.correction.Corrector;
import io.github.elic4j.internal.latent.LatentObserver;
import io.github.elic4j.internal.latent.NetworkCoder;
import io.github.elic4j.internal.model.Quality;
import io.github.elic4j.internal.pixels.PixelReader;
import io.github.elic4j.internal.pixels.PixelSource;
import io.github.elic4j.internal.pixels.Profiles;
import io.github.elic4j.internal.pixels.VisibleColours;
import io.github.elic4j.internal.runtime.Claim;
import io.github.elic4j.internal.runtime.MemoryBudget;
import io.github.elic4j.internal.runtime.Need;
import io.github.elic4j.internal.runtime.ProgressMeter;
import io.github.elic4j.internal.runtime.Workers;
import java.awt.image.BufferedImage;
import java.awt.image.DataBuffer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hands a {@code BufferedImage} and its options to the encoder. */
public final class ImageEncoder {
    /** The streams of a picture that is hard to code, and the file that they are copied to. */
    private static final long FILE_BYTES_PER_PIXEL = 2;

    /** The decoded picture, and the metric's small copies of both. */
    private static final long SCORING_BYTES_PER_PIXEL = 4;

    /** Whole rows are read to look for colour and for flat areas. */
    private static final long ROW_BYTES_PER_PIXEL = 32;

    private ImageEncoder() {}

    public static byte[] encode(
            BufferedImage image, EncodeOptions options, CodingModel model, Workers workers, ProgressMeter progress)
            throws IOException {
        Quality quality = model.quality(options);
        awaitMemory(image, options, model, workers);
        progress.report(0);

        PixelReader pixels = PixelReader.of(image);
        byte[] profile = options.metadata().iccProfile().orElseGet(pixels::profile);
        PixelSource visible = VisibleColours.of(pixels);
        Colour colour =
                pixels.isGrey() ? Colour.GREY : PictureEncoder.colourOf(visible, pixels.width(), pixels.height());
        Layout layout = new Layout(pixels.width(), pixels.height(), suitedTo(profile, colour), pixels.hasAlpha());
        PictureEncoder encoder = new PictureEncoder(
                layout,
                TileGrid.DEFAULT_TILE_LATENTS,
                visible,
                chunks(profile, options.metadata()),
                model,
                options,
                workers);
        byte[] file;
        if (options.targetBytes().isPresent()) {
            file = TargetSearch.forBytes(
                    encoder, options.targetBytes().getAsLong(), model.hasQualitySetting(), progress);
        } else if (options.targetPsnr().isPresent()) {
            file = TargetSearch.forPsnr(
                    encoder, options.targetPsnr().getAsDouble(), model.hasQualitySetting(), progress);
        } else if (options.targetSsimulacra2().isPresent()) {
            file = TargetSearch.forSsimulacra2(
                    encoder, options.targetSsimulacra2().getAsDouble(), model.hasQualitySetting(), progress);
        } else {
            file = encoder.encode(quality, null, progress);
        }
        progress.report(1);
        return file;
    }

    /** Encodes the colours alone, through the network alone, and shows an observer what they cost. */
    public static byte[] observe(
            BufferedImage image, EncodeOptions options, CodingModel model, Workers workers, LatentObserver observer)
            throws IOException {
        Quality quality = model.quality(options);
        awaitMemory(image, options.withNetworkOnly(true), model, workers);
        Layout layout = new Layout(image.getWidth(), image.getHeight(), Colour.RGB, false);
        return new PictureEncoder(
                        layout,
                        TileGrid.DEFAULT_TILE_LATENTS,
                        VisibleColours.of(PixelReader.of(image)),
                        List.of(),
                        model,
                        options.withNetworkOnly(true),
                        workers)
                .encode(quality, observer, new ProgressMeter(null));
    }

    private static void awaitMemory(BufferedImage image, EncodeOptions options, CodingModel model, Workers workers)
            throws ElicException {
        int width = image.getWidth();
        int height = image.getHeight();
        long fill = image.getColorModel().hasAlpha() ? VisibleColours.bytes(width, height) : 0;
        Need held = new Need("encoding a " + width + "x" + height + " picture", bytesOf(image), fill);
        Claim.await(held.plus(need(width, height, options, model, workers.threads())), width, height);
    }

    /** The working memory that a codec will take for a picture that does not exist yet, and so may have alpha. */
    public static Need need(int width, int height, EncodeOptions options, ElicCodec codec) {
        return need(
                        width,
                        height,
                        options,
                        CodingModel.of(codec.modelFor(options)),
                        MemoryBudget.threads(codec.threads()))
                .plusPerhaps(VisibleColours.bytes(width, height));
    }

    private static Need need(int width, int height, EncodeOptions options, CodingModel model, int threads) {
        TileGrid grid = new TileGrid(width, height, TileGrid.DEFAULT_TILE_LATENTS);
        long pixels = grid.pixels().area();
        NetworkCoder network = model.coder();
        Need encoding = network.encodeNeed(grid, threads);
        Need decoding = network.decodeNeed(grid, grid.pixels(), threads);
        boolean measures =
                options.targetPsnr().isPresent() || options.targetSsimulacra2().isPresent();
        boolean searches = measures || options.targetBytes().isPresent();
        long scoring = options.targetSsimulacra2().isPresent() ? SCORING_BYTES_PER_PIXEL * pixels : 0;
        // These stages follow each other. What the network has finished with is kept only until the heap wants it.
        long largestStage = Math.max(
                Math.max(encoding.most(), measures ? decoding.most() : 0),
                (long) threads
                        * 2
                        * PictureDecoder.PLANE_BYTES_PER_PIXEL
                        * grid.pixels(0).area());
        Need need = new Need("", encoding.least() + scoring, largestStage + scoring, encoding.shared())
                .plusPerhaps((searches ? 3 : 1) * FILE_BYTES_PER_PIXEL * pixels + ROW_BYTES_PER_PIXEL * width);
        if (options.networkOnly() && !measures) {
            return need;
        }
        // Checking a result runs g_s.
        return need.plus(
                new Need("", 0, Corrector.mostBytes(grid, model.network().architecture()), decoding.shared()));
    }

    private static long bytesOf(BufferedImage image) {
        DataBuffer data = image.getRaster().getDataBuffer();
        return (long) data.getSize() * data.getNumBanks() * DataBuffer.getDataTypeSize(data.getDataType()) / Byte.SIZE;
    }

    /** Refuses a profile that the decoder could not apply, rather than write a file that never opens. */
    private static Colour suitedTo(byte @Nullable [] profile, Colour colour) throws ElicException {
        if (profile == null) {
            return colour;
        }
        Profiles.parse(profile);
        if (Profiles.isRgb(profile)) {
            return colour;
        }
        if (Profiles.isGrey(profile) && colour != Colour.RGB) {
            return Colour.GREY;
        }
        throw new ElicException(
                ElicException.Reason.UNSUPPORTED,
                "the colour profile must be an RGB one, or a grey one for a picture without colour");
    }

    private static List<Chunk> chunks(byte @Nullable [] profile, Metadata metadata) throws IOException {
        List<Chunk> chunks = new ArrayList<>();
        for (Chunk.Kind kind : Chunk.Kind.values()) {
            byte[] content = switch (kind) {
                case ICC -> profile;
                case EXIF -> metadata.exif().orElse(null);
                case XMP -> metadata.xmp().orElse(null);
                case PARTS -> null;
            };
            if (content != null) {
                chunks.add(Chunk.of(kind, content));
            }
        }
        chunks.addAll(PartList.write(metadata.parts()));
        return chunks;
    }
}
