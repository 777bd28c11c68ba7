package io.github.elic4j.imageio;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.Metadata;
import io.github.elic4j.internal.metadata.MetadataEdits;
import io.github.elic4j.internal.picture.ImageEncoder;
import io.github.elic4j.internal.runtime.Claim;
import io.github.elic4j.internal.runtime.Need;
import java.awt.Rectangle;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.Raster;
import java.awt.image.RenderedImage;
import java.awt.image.WritableRaster;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;
import javax.imageio.IIOImage;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.ImageWriteParam;
import javax.imageio.ImageWriter;
import javax.imageio.metadata.IIOMetadata;
import javax.imageio.stream.ImageOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes one picture at the stream's position. A failed or aborted write writes nothing. */
final class ElicImageWriter extends ImageWriter {
    ElicImageWriter(ElicImageWriterSpi provider) {
        super(provider);
    }

    @Override
    public ImageWriteParam getDefaultWriteParam() {
        return new ElicImageWriteParam();
    }

    @Override
    public @Nullable IIOMetadata getDefaultStreamMetadata(@Nullable ImageWriteParam param) {
        return null;
    }

    @Override
    public @Nullable IIOMetadata convertStreamMetadata(IIOMetadata metadata, @Nullable ImageWriteParam param) {
        return null;
    }

    @Override
    public IIOMetadata getDefaultImageMetadata(ImageTypeSpecifier type, @Nullable ImageWriteParam param) {
        return new ElicImageMetadata(Metadata.none());
    }

    @Override
    public @Nullable IIOMetadata convertImageMetadata(
            IIOMetadata metadata, ImageTypeSpecifier type, @Nullable ImageWriteParam param) {
        return metadata instanceof ElicImageMetadata ? metadata : null;
    }

    @Override
    public void write(@Nullable IIOMetadata streamMetadata, @Nullable IIOImage image, @Nullable ImageWriteParam given)
            throws IOException {
        if (output == null) {
            throw new IllegalStateException("no output has been set");
        } else if (image == null) {
            throw new IllegalArgumentException("the image is null");
        } else if (image.hasRaster()) {
            throw new UnsupportedOperationException("a raster without a colour model cannot be written");
        }
        ImageWriteParam param = given == null ? getDefaultWriteParam() : given;
        ElicCodec codec = param instanceof ElicImageWriteParam own ? own.getCodec() : ElicImageIO.codec();
        EncodeOptions options = options(param).withProgress(this::progress);

        clearAbortRequest();
        processImageStarted(0);
        try {
            byte[] file = Claim.during(() -> {
                BufferedImage picture = selected(image.getRenderedImage(), param, codec, options);
                progress(0);
                return codec.encode(
                        picture,
                        image.getMetadata() instanceof ElicImageMetadata elic
                                ? options.withMetadata(MetadataEdits.merged(options.metadata(), elic.suitedTo(picture)))
                                : options);
            });
            ((ImageOutputStream) output).write(file);
            processImageComplete();
        } catch (Aborted e) {
            processWriteAborted();
        }
    }

    private void progress(double fraction) {
        processImageProgress((float) (100 * fraction));
        if (abortRequested()) {
            throw new Aborted();
        }
    }

    private static EncodeOptions options(ImageWriteParam param) {
        EncodeOptions options = EncodeOptions.defaults();
        if (param instanceof ElicImageWriteParam own) {
            options = own.getOptions();
        } else if (param.canWriteCompressed() && param.getCompressionMode() == ImageWriteParam.MODE_EXPLICIT) {
            options = ElicImageWriteParam.withQuality(options, param.getCompressionQuality());
        }
        return options;
    }

    /** The region, grid and bands that the param selects; a copy only if it has to be. */
    private static BufferedImage selected(
            RenderedImage image, ImageWriteParam param, ElicCodec codec, EncodeOptions options) throws IOException {
        Rectangle region = new Rectangle(image.getMinX(), image.getMinY(), image.getWidth(), image.getHeight());
        if (param.getSourceRegion() != null) {
            region = region.intersection(param.getSourceRegion());
        }
        region.translate(param.getSubsamplingXOffset(), param.getSubsamplingYOffset());
        region.setSize(region.width - param.getSubsamplingXOffset(), region.height - param.getSubsamplingYOffset());
        if (region.isEmpty()) {
            throw new IllegalArgumentException("the source region holds no pixel of the image");
        }
        int stepX = param.getSourceXSubsampling();
        int stepY = param.getSourceYSubsampling();
        int[] bands = param.getSourceBands();
        if (image instanceof BufferedImage whole && stepX == 1 && stepY == 1 && bands == null) {
            return whole.getSubimage(region.x, region.y, region.width, region.height);
        }
        int width = Math.ceilDiv(region.width, stepX);
        int height = Math.ceilDiv(region.height, stepY);
        codec.checkSize(width, height);
        ColorModel model = bands == null ? image.getColorModel() : modelOfBands(image, bands);
        long bytes = (long) width * height * model.getPixelSize() / Byte.SIZE;
        Need encoding = ImageEncoder.need(width, height, options, codec);
        Claim.await(
                new Need("encoding a " + width + "x" + height + " picture", bytes, bytes).plus(encoding),
                width,
                height);
        WritableRaster raster = bands == null
                ? Raster.createWritableRaster(image.getSampleModel().createCompatibleSampleModel(width, height), null)
                : model.createCompatibleWritableRaster(width, height);
        double[] pixel = new double[raster.getNumBands()];
        for (int y = 0; y < height; y++) {
            Rectangle line = new Rectangle(region.x, region.y + y * stepY, region.width, 1);
            Raster row = image.getData(line).createChild(line.x, line.y, line.width, 1, 0, 0, bands);
            for (int x = 0; x < width; x++) {
                raster.setPixel(x, y, row.getPixel(x * stepX, 0, pixel));
            }
        }
        return new BufferedImage(model, raster, model.isAlphaPremultiplied(), null);
    }

    /** One or two bands are grey and three or four are RGB, each with alpha last. */
    private static ColorModel modelOfBands(RenderedImage image, int[] bands) {
        int[] sizes = image.getSampleModel().getSampleSize();
        ColorModel all = image.getColorModel();
        if (Arrays.equals(bands, IntStream.range(0, sizes.length).toArray())) {
            return all;
        }
        if (bands.length > 4
                || all.getNumComponents() != sizes.length
                || Arrays.stream(bands).anyMatch(band -> band >= sizes.length)) {
            throw new IllegalArgumentException("the image has no such source bands: " + Arrays.toString(bands));
        }
        boolean alpha = bands.length % 2 == 0;
        ColorSpace space = ColorSpace.getInstance(bands.length < 3 ? ColorSpace.CS_GRAY : ColorSpace.CS_sRGB);
        return new ComponentColorModel(
                all.getColorSpace().getType() == space.getType() ? all.getColorSpace() : space,
                Arrays.stream(bands).map(band -> sizes[band]).toArray(),
                alpha,
                alpha && all.isAlphaPremultiplied(),
                alpha ? ColorModel.TRANSLUCENT : ColorModel.OPAQUE,
                all.getTransferType());
    }
}
