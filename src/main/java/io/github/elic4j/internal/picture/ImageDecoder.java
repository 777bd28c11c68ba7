package io.github.elic4j.internal.picture;

import io.github.elic4j.internal.runtime.Need;
import io.github.elic4j.internal.runtime.Claim;

import io.github.elic4j.DecodeOptions;
import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.ImageInfo;
import io.github.elic4j.internal.container.Chunk;
import io.github.elic4j.internal.container.ContainerReader;
import io.github.elic4j.internal.container.Header;
import io.github.elic4j.internal.container.Layout;
import io.github.elic4j.internal.container.TileStreams;
import io.github.elic4j.internal.latent.NetworkCoder;
import io.github.elic4j.internal.pixels.PixelSink;
import io.github.elic4j.internal.pixels.PixelWriter;
import io.github.elic4j.internal.pixels.Profiles;
import io.github.elic4j.internal.pixels.Rect;
import io.github.elic4j.internal.runtime.MemoryBudget;
import io.github.elic4j.internal.runtime.ProgressMeter;
import io.github.elic4j.internal.runtime.Workers;
import java.awt.Rectangle;
import java.awt.image.BufferedImage;
import java.awt.image.WritableRaster;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Takes one file to a {@code BufferedImage}. Every check comes before the raster is allocated. */
public final class ImageDecoder {
    private static final int MAX_ARRAY = Integer.MAX_VALUE - 8;

    private final ContainerReader reader;
    private final Layout layout;
    private final PictureDecoder decoder;
    private final Workers workers;

    public ImageDecoder(InputStream in, List<CodingModel> models, long maxPixels, Workers workers) throws IOException {
        reader = new ContainerReader(Claim.counting(in), maxPixels);
        layout = reader.header().layout();
        // The checksum comes first, so that damage never reads as another model.
        TileStreams tiles = reader.readTiles();
        decoder = new PictureDecoder(reader.header(), tiles, coderFor(reader.header(), models));
        this.workers = workers;
    }

    private static @Nullable NetworkCoder coderFor(Header header, List<CodingModel> models) throws ElicException {
        if (header.coding() == Header.Coding.EXACT) {
            return null;
        }
        for (CodingModel model : models) {
            if (model.hash() == header.modelHash()) {
                return model.coder();
            }
        }
        throw new ElicException(
                Reason.WRONG_MODEL,
                "the file was made with model " + Headers.hex(header.modelHash()) + ", but this codec has "
                        + models.stream().map(CodingModel::hexHash).distinct().collect(Collectors.joining(" and ")));
    }

    public BufferedImage decode(DecodeOptions options, ProgressMeter progress) throws ElicException {
        Rect region = regionOf(options);
        byte[] profile = Headers.content(reader, Chunk.Kind.ICC);
        boolean keepsRgbProfile = profile != null && options.storedProfile() && Profiles.isRgb(profile);
        boolean grey = layout.colour() == Layout.Colour.GREY && !keepsRgbProfile;
        int width = (region.width() - 1) / options.subsamplingX() + 1;
        int height = (region.height() - 1) / options.subsamplingY() + 1;
        long rasterBytes = (long) width * height * ((grey ? 1 : 3) + (layout.alpha() ? 1 : 0));
        if (rasterBytes > MAX_ARRAY) {
            throw new ElicException(
                    Reason.TOO_LARGE,
                    "a BufferedImage cannot hold " + width + "x" + height + " pixels; decode a region, or subsample");
        }
        await(region, width, height, rasterBytes);

        PixelWriter out = new PixelWriter(width, height, grey, layout.alpha());

        progress.report(0);
        PixelSink sink = new Sampler(out, region, options.subsamplingX(), options.subsamplingY());
        decoder.decode(region, sink, workers, progress.part(0, 0.99));
        BufferedImage image = out.image();
        if (profile != null) {
            image = options.storedProfile() ? out.withProfile(profile) : toSrgb(out, profile);
        }
        progress.report(1);
        return image;
    }

    private BufferedImage toSrgb(PixelWriter out, byte[] profile) throws ElicException {
        BufferedImage image = out.toSrgb(profile);
        if (layout.colour() == Layout.Colour.NEUTRAL_RGB) {
            // Rounding in the conversion can tint a grey by a level.
            WritableRaster raster = image.getRaster();
            int[] green = new int[image.getWidth()];
            for (int y = 0; y < image.getHeight(); y++) {
                raster.getSamples(0, y, green.length, 1, 1, green);
                raster.setSamples(0, y, green.length, 1, 0, green);
                raster.setSamples(0, y, green.length, 1, 2, green);
            }
        }
        return image;
    }

    /** Decodes everything and keeps nothing. */
    public ImageInfo verify() throws ElicException {
        Rect whole = reader.header().grid().pixels();
        await(whole, 0, 0, 0);
        Headers.metadata(reader);
        byte[] profile = Headers.content(reader, Chunk.Kind.ICC);
        PixelWriter corner = new PixelWriter(1, 1, layout.colour() == Layout.Colour.GREY, layout.alpha());
        decoder.decode(
                whole, new Sampler(corner, whole, whole.width(), whole.height()), workers, new ProgressMeter(null));
        if (profile != null) {
            corner.toSrgb(profile);
        }
        return Headers.info(reader);
    }

    private void await(Rect region, int width, int height, long rasterBytes) throws ElicException {
        decoder.checkTiles(region);
        Need own = new Need("decoding a " + layout.width() + "x" + layout.height() + " picture", reader.fileBytes() + rasterBytes, rasterBytes);
        Claim.await(own.plus(decoder.need(region, workers.threads())), width, height);
    }

    private Rect regionOf(DecodeOptions options) throws ElicException {
        if (options.region().isEmpty()) {
            return Rect.ofSize(layout.width(), layout.height());
        }
        Rectangle wanted = options.region().get();
        if (wanted.width > layout.width() - wanted.x || wanted.height > layout.height() - wanted.y) {
            throw new ElicException(
                    Reason.UNSUPPORTED,
                    "the region of " + wanted.width + "x" + wanted.height + " at " + wanted.x + "," + wanted.y
                            + " is not inside the " + layout.width() + "x" + layout.height() + " picture");
        }
        return new Rect(wanted.x, wanted.y, wanted.width, wanted.height);
    }

    /** Keeps every nth pixel of the region's rows as they pass, so no full raster is needed. */
    private record Sampler(PixelWriter out, Rect region, int periodX, int periodY) implements PixelSink {
        @Override
        public void write(int x, int y, int count, byte[] rgb) {
            int kept = compact(x, y, count, rgb, 3);
            if (kept > 0) {
                out.writeRgb(firstColumn(x), (y - region.y()) / periodY, kept, rgb);
            }
        }

        @Override
        public void writeAlpha(int x, int y, int count, byte[] alpha) {
            int kept = compact(x, y, count, alpha, 1);
            if (kept > 0) {
                out.writeAlpha(firstColumn(x), (y - region.y()) / periodY, kept, alpha);
            }
        }

        private int firstColumn(int x) {
            return -Math.floorDiv(region.x() - x, periodX);
        }

        /** Moves the pixels to keep to the front, and counts them. */
        private int compact(int x, int y, int count, byte[] samples, int bands) {
            if ((y - region.y()) % periodY != 0) {
                return 0;
            }
            if (periodX == 1) {
                return count;
            }
            int kept = 0;
            for (long i = Math.floorMod(region.x() - x, periodX); i < count; i += periodX) {
                System.arraycopy(samples, (int) i * bands, samples, kept++ * bands, bands);
            }
            return kept;
        }
    }
}
