package io.github.elic4j;

import io.github.elic4j.codec.Chunk;
import io.github.elic4j.codec.Heap;
import io.github.elic4j.codec.Layout;
import io.github.elic4j.codec.Layout.Colour;
import io.github.elic4j.codec.PictureEncoder;
import io.github.elic4j.codec.PictureEncoder.Fallbacks;
import io.github.elic4j.codec.PictureSource;
import io.github.elic4j.codec.Progress;
import io.github.elic4j.codec.Quality;
import io.github.elic4j.codec.TargetSearch;
import io.github.elic4j.codec.TileGrid;
import io.github.elic4j.engine.Workers;
import io.github.elic4j.image.PixelReader;
import io.github.elic4j.image.Profiles;
import java.awt.image.BufferedImage;
import java.awt.image.DataBuffer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hands a {@code BufferedImage} and its options to the encoder. */
final class ImageEncoder {
    private record Source(PixelReader pixels) implements PictureSource {
        @Override
        public void read(int x, int y, int count, byte[] rgb) {
            pixels.readRgb(x, y, count, rgb);
        }

        @Override
        public void readAlpha(int x, int y, int count, byte[] alpha) {
            pixels.readAlpha(x, y, count, alpha);
        }
    }

    private ImageEncoder() {}

    static byte[] encode(BufferedImage image, EncodeOptions options, ElicModel model, Workers workers)
            throws IOException {
        Quality quality = model.quality(options);
        TileGrid grid = new TileGrid(image.getWidth(), image.getHeight(), TileGrid.DEFAULT_TILE_LATENTS);
        Heap.require(
                bytesOf(image) + model.coder().encodeHeapBytes(grid, workers.threads()),
                "encoding a " + grid.width() + "x" + grid.height() + " picture");
        Progress progress = new Progress(options.progress());
        progress.report(0);

        PixelReader pixels = PixelReader.of(image);
        PictureSource source = new Source(pixels);
        byte[] profile = options.metadata().iccProfile().orElseGet(pixels::profile);
        Colour colour = pixels.isGrey() ? Colour.GREY : PictureEncoder.colourOf(source, grid.width(), grid.height());
        Layout layout = new Layout(grid.width(), grid.height(), suitedTo(profile, colour), pixels.hasAlpha());
        Fallbacks fallbacks = model == ElicModel.bundled() ? Fallbacks.SCREENED : Fallbacks.THOROUGH;
        PictureEncoder encoder = new PictureEncoder(
                layout,
                grid.tileLatents(),
                source,
                chunks(profile, options.metadata()),
                new PictureEncoder.Model(
                        model.coder(), model.hashBits(), options.networkOnly() ? Fallbacks.NONE : fallbacks),
                workers);

        byte[] file;
        if (options.targetBytes().isPresent()) {
            file = TargetSearch.forBytes(encoder, options.targetBytes().getAsLong(), model.isRated(), progress);
        } else if (options.targetPsnr().isPresent()) {
            file = TargetSearch.forPsnr(encoder, options.targetPsnr().getAsDouble(), model.isRated(), progress);
        } else {
            file = encoder.encode(quality, progress);
        }
        progress.report(1);
        return file;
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
            byte[] content =
                    switch (kind) {
                        case ICC -> profile;
                        case EXIF -> metadata.exif().orElse(null);
                        case XMP -> metadata.xmp().orElse(null);
                    };
            if (content != null) {
                chunks.add(Chunk.of(kind, content));
            }
        }
        return chunks;
    }
}
