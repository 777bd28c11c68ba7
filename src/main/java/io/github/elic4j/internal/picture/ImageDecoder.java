package io.github.elic4j.internal.picture;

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
import io.github.elic4j.internal.model.PreviewHead;
import io.github.elic4j.internal.pixels.PixelSink;
import io.github.elic4j.internal.pixels.PixelWriter;
import io.github.elic4j.internal.pixels.Profiles;
import io.github.elic4j.internal.pixels.Rect;
import io.github.elic4j.internal.preview.Preview;
import io.github.elic4j.internal.runtime.Claim;
import io.github.elic4j.internal.runtime.Need;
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
    private final List<CodingModel> models;
    private final Workers workers;

    public ImageDecoder(InputStream in, List<CodingModel> models, long maxPixels, Workers workers) throws IOException {
        reader = new ContainerReader(Claim.counting(in), maxPixels);
        layout = reader.header().layout();
        // The checksum comes first, so that damage never reads as another model.
        TileStreams tiles = reader.readTiles();
        decoder = new PictureDecoder(reader.header(), tiles, coderFor(reader.header(), models));
        this.models = models;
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

    public BufferedImage decode(DecodeOptions options, ProgressMeter progress) throws IOException {
        Rect region = regionOf(options);
        byte[] profile = Headers.content(reader, Chunk.Kind.ICC);
        boolean keepsRgbProfile = profile != null && options.storedProfile() && Profiles.isRgb(profile);
        boolean grey = layout.colour() == Layout.Colour.GREY && !keepsRgbProfile;
        Rect size = options.fit()
                .map(box -> region.fittedTo(box.width, box.height))
                .orElse(Rect.ofSize(
                        Math.ceilDiv(region.width(), options.subsamplingX()),
                        Math.ceilDiv(region.height(), options.subsamplingY())));
        int width = size.width();
        int height = size.height();
        long rasterBytes = (long) width * height * ((grey ? 1 : 3) + (layout.alpha() ? 1 : 0));
        if (rasterBytes > MAX_ARRAY) {
            throw new ElicException(
                    Reason.TOO_LARGE,
                    "a BufferedImage cannot hold " + width + "x" + height
                            + " pixels; decode a region, or a smaller fit");
        }
        boolean shrinks = options.fit().isPresent() && size.area() < region.area();
        Preview preview = shrinks && Preview.suits(region, width, height) && decoder.suitsPreview(region)
                ? preview(region)
                : null;
        int cell = preview == null ? 1 : PreviewHead.CELL;
        await(region, preview, size, rasterBytes + (shrinks ? Shrinker.bytes(region, cell, layout.alpha()) : 0));

        PixelWriter out = new PixelWriter(width, height, grey, layout.alpha());

        progress.report(0);
        PixelSink sink = shrinks
                ? new Shrinker(region, cell, layout.alpha(), out)
                : new Sampler(out, region, options.subsamplingX(), options.subsamplingY());
        decoder.decode(region, preview, sink, workers, progress.part(0, 0.99));
        BufferedImage image = out.image();
        if (profile != null) {
            image = options.storedProfile() ? out.withProfile(profile) : toSrgb(out, profile);
        }
        progress.report(1);
        return image;
    }

    /** Null if the file's model has no head. The application's own models come last, and their heads go first. */
    private @Nullable Preview preview(Rect region) throws IOException {
        Header header = reader.header();
        for (int i = models.size() - 1; i >= 0; i--) {
            PreviewHead head =
                    models.get(i).hash() == header.modelHash() ? models.get(i).previewHead() : null;
            if (head != null) {
                return new Preview(header, models.get(i).coder(), head, region);
            }
        }
        return null;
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
        await(whole, null, Rect.ofSize(1, 1), 0);
        Headers.metadata(reader);
        byte[] profile = Headers.content(reader, Chunk.Kind.ICC);
        PixelWriter corner = new PixelWriter(1, 1, layout.colour() == Layout.Colour.GREY, layout.alpha());
        decoder.decode(
                whole,
                null,
                new Sampler(corner, whole, whole.width(), whole.height()),
                workers,
                new ProgressMeter(null));
        if (profile != null) {
            corner.toSrgb(profile);
        }
        return Headers.info(reader);
    }

    private void await(Rect region, @Nullable Preview preview, Rect size, long rasterBytes) throws ElicException {
        decoder.checkTiles(region);
        Need own = new Need(
                "decoding a " + layout.width() + "x" + layout.height() + " picture",
                reader.fileBytes() + rasterBytes,
                rasterBytes);
        Claim.await(own.plus(decoder.need(region, preview, workers.threads())), size.width(), size.height());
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
}
