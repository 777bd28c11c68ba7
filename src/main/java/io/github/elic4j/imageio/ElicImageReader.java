package io.github.elic4j.imageio;

import io.github.elic4j.DecodeOptions;
import io.github.elic4j.Elic;
import io.github.elic4j.ElicCodec;
import io.github.elic4j.ImageInfo;
import io.github.elic4j.Metadata;
import io.github.elic4j.internal.pixels.PixelWriter;
import io.github.elic4j.internal.pixels.Profiles;
import io.github.elic4j.internal.pixels.Rect;
import io.github.elic4j.internal.runtime.Claim;
import io.github.elic4j.internal.runtime.Need;
import java.awt.AlphaComposite;
import java.awt.Dimension;
import java.awt.Graphics2D;
import java.awt.Point;
import java.awt.Rectangle;
import java.awt.color.ColorSpace;
import java.awt.color.ICC_ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.Raster;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.metadata.IIOMetadata;
import javax.imageio.stream.ImageInputStream;
import org.jspecify.annotations.Nullable;

/** Reads the one picture that starts at the stream's position. */
final class ElicImageReader extends ImageReader {
    private long start = -1;
    private @Nullable ImageInfo info;
    private @Nullable Metadata metadata;
    private @Nullable List<ImageTypeSpecifier> types;

    ElicImageReader(ElicImageReaderSpi provider) {
        super(provider);
    }

    @Override
    public void setInput(@Nullable Object input, boolean seekForwardOnly, boolean ignoreMetadata) {
        super.setInput(input, seekForwardOnly, ignoreMetadata);
        start = -1;
        info = null;
        metadata = null;
        types = null;
    }

    private ImageInputStream stream() {
        if (input == null) {
            throw new IllegalStateException("no input has been set");
        }
        return (ImageInputStream) input;
    }

    private InputStream rewound() throws IOException {
        ImageInputStream in = stream();
        if (start < 0) {
            start = in.getStreamPosition();
        }
        in.seek(start);
        return new ImageInputAdapter(in);
    }

    private ImageInfo info(int index) throws IOException {
        stream();
        if (index != 0) {
            throw new IndexOutOfBoundsException("an .elic file holds one picture, and has no index " + index);
        }
        if (info == null) {
            info = Elic.info(rewound());
        }
        return info;
    }

    private Metadata metadata() throws IOException {
        if (metadata == null) {
            metadata = Elic.metadata(rewound());
        }
        return metadata;
    }

    @Override
    public int getNumImages(boolean allowSearch) {
        stream();
        if (allowSearch && seekForwardOnly) {
            throw new IllegalStateException("allowSearch and seekForwardOnly exclude each other");
        }
        return 1;
    }

    @Override
    public int getWidth(int index) throws IOException {
        return info(index).width();
    }

    @Override
    public int getHeight(int index) throws IOException {
        return info(index).height();
    }

    @Override
    public boolean isRandomAccessEasy(int index) throws IOException {
        return info(index).tiles() > 1;
    }

    /** sRGB comes first. If the file has a profile, the second type has it too, and gives the unconverted samples. */
    @Override
    public Iterator<ImageTypeSpecifier> getImageTypes(int index) throws IOException {
        ImageInfo header = info(index);
        if (types == null) {
            List<ImageTypeSpecifier> all = new ArrayList<>();
            all.add(new ImageTypeSpecifier(new PixelWriter(1, 1, header.grey(), header.alpha()).image()));
            Optional<byte[]> profile = header.hasIccProfile() ? metadata().iccProfile() : Optional.empty();
            if (profile.isPresent()) {
                PixelWriter pixel = new PixelWriter(1, 1, Profiles.isGrey(profile.get()), header.alpha());
                all.add(new ImageTypeSpecifier(pixel.withProfile(profile.get())));
            }
            all.add(ImageTypeSpecifier.createFromBufferedImageType(BufferedImage.TYPE_INT_ARGB));
            all.add(ImageTypeSpecifier.createFromBufferedImageType(
                    header.alpha() ? BufferedImage.TYPE_INT_ARGB_PRE : BufferedImage.TYPE_INT_RGB));
            types = List.copyOf(all);
        }
        return types.iterator();
    }

    @Override
    public ImageReadParam getDefaultReadParam() {
        return new ElicImageReadParam();
    }

    @Override
    public @Nullable IIOMetadata getStreamMetadata() {
        return null;
    }

    @Override
    public IIOMetadata getImageMetadata(int index) throws IOException {
        ImageInfo header = info(index);
        return new ElicImageMetadata(metadata(), header);
    }

    @Override
    public BufferedImage read(int index, @Nullable ImageReadParam given) throws IOException {
        ImageInfo header = info(index);
        ImageReadParam param = given == null ? getDefaultReadParam() : given;
        ElicCodec codec = param instanceof ElicImageReadParam own ? own.getCodec() : ElicImageIO.codec();
        Dimension box = param.getSourceRenderSize();
        // The decoder takes the region and shrinks it. Where the result goes is then worked out as for a picture of
        // that size.
        Rect region = box == null ? Rect.ofSize(header.width(), header.height()) : regionOf(param, header);
        Rect size = box == null ? region : region.fittedTo(box.width, box.height);
        ImageReadParam placing = box == null ? param : destinationOf(param);
        Rectangle from = new Rectangle();
        Rectangle to = new Rectangle();
        computeRegions(placing, size.width(), size.height(), param.getDestination(), from, to);
        boolean asDecoded = param.getDestination() == null
                && param.getDestinationType() == null
                && param.getSourceBands() == null
                && param.getDestinationBands() == null
                && (box == null || (from.x == 0 && from.y == 0))
                && to.x == 0
                && to.y == 0;
        ColorModel wanted = asDecoded ? null : destinationModel(param);
        DecodeOptions part = box == null
                ? DecodeOptions.defaults()
                        .withRegion(from.x, from.y, from.width, from.height)
                        .withSubsampling(param.getSourceXSubsampling(), param.getSourceYSubsampling())
                : DecodeOptions.defaults()
                        .withRegion(region.x(), region.y(), region.width(), region.height())
                        .withFit(box.width, box.height);
        DecodeOptions options =
                part.withStoredProfile(wanted != null && isOwnProfile(wanted)).withProgress(this::progress);

        clearAbortRequest();
        processImageStarted(index);
        try {
            progress(0);
            long extraBits = wanted == null || param.getDestination() != null ? 0 : wanted.getPixelSize();
            long extra = extraBits * (to.x + to.width) * (to.y + to.height) / Byte.SIZE;
            BufferedImage result = Claim.during((width, height) -> new Need("", extra, extra), () -> {
                BufferedImage decoded = codec.decode(rewound(), options);
                if (asDecoded) {
                    return decoded;
                }
                BufferedImage destination = destination(placing, size, codec);
                copy(
                        box == null ? decoded : decoded.getSubimage(from.x, from.y, from.width, from.height),
                        destination,
                        to,
                        param);
                return destination;
            });
            processImageComplete();
            return result;
        } catch (Aborted e) {
            processReadAborted();
            return destination(placing, size, codec);
        }
    }

    /** It checks the param's type without making a raster of the picture's size, which must wait for the call's turn. */
    private ColorModel destinationModel(ImageReadParam param) throws IOException {
        ImageReadParam type = destinationOf(param);
        type.setDestinationOffset(new Point());
        return getDestination(type, getImageTypes(0), 1, 1).getColorModel();
    }

    private static Rect regionOf(ImageReadParam param, ImageInfo header) {
        ImageReadParam cut = new ImageReadParam();
        cut.setSourceRegion(param.getSourceRegion());
        Rectangle region = new Rectangle();
        computeRegions(cut, header.width(), header.height(), null, region, new Rectangle());
        return new Rect(region.x, region.y, region.width, region.height);
    }

    private static ImageReadParam destinationOf(ImageReadParam param) {
        ImageReadParam placing = new ImageReadParam();
        placing.setDestinationType(param.getDestinationType());
        placing.setDestination(param.getDestination());
        placing.setDestinationOffset(param.getDestinationOffset());
        return placing;
    }

    private BufferedImage destination(ImageReadParam param, Rect size, ElicCodec codec) throws IOException {
        codec.checkSize(size.width(), size.height());
        return getDestination(param, getImageTypes(0), size.width(), size.height());
    }

    private boolean isOwnProfile(ColorModel model) throws IOException {
        if (!info(0).hasIccProfile() || !(model.getColorSpace() instanceof ICC_ColorSpace space)) {
            return false;
        }
        Iterator<ImageTypeSpecifier> offered = getImageTypes(0);
        offered.next();
        return offered.next().getColorModel().getColorSpace() == space;
    }

    private void progress(double fraction) {
        processImageProgress((float) (100 * fraction));
        if (abortRequested()) {
            throw new Aborted();
        }
    }

    private static void copy(BufferedImage decoded, BufferedImage destination, Rectangle to, ImageReadParam param) {
        Raster from = decoded.getRaster();
        if (param.getSourceBands() != null
                || param.getDestinationBands() != null
                || sameSamples(decoded, destination)) {
            checkReadParamBandSettings(
                    param, from.getNumBands(), destination.getRaster().getNumBands());
            destination
                    .getRaster()
                    .createWritableChild(to.x, to.y, to.width, to.height, 0, 0, param.getDestinationBands())
                    .setRect(from.createChild(0, 0, to.width, to.height, 0, 0, param.getSourceBands()));
            return;
        }
        Graphics2D graphics = destination.createGraphics();
        try {
            // Where the destination has no alpha, what is transparent leaves it as it was.
            graphics.setComposite(destination.getColorModel().hasAlpha() ? AlphaComposite.Src : AlphaComposite.SrcOver);
            graphics.drawImage(decoded, to.x, to.y, null);
        } finally {
            graphics.dispose();
        }
    }

    private static boolean sameSamples(BufferedImage decoded, BufferedImage destination) {
        ColorModel from = decoded.getColorModel();
        ColorModel to = destination.getColorModel();
        ColorSpace space = from.getColorSpace();
        // A stored profile is parsed anew for each read, so its colour space is never the same object.
        boolean stored = !space.isCS_sRGB() && space != ColorSpace.getInstance(ColorSpace.CS_GRAY);
        return (stored || space == to.getColorSpace())
                && to instanceof ComponentColorModel
                && !to.isAlphaPremultiplied()
                && Arrays.equals(from.getComponentSize(), to.getComponentSize());
    }
}
