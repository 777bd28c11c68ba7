package io.github.elic4j.files;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.Metadata;
import io.github.elic4j.image.PixelReader;
import io.github.elic4j.image.Profiles;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A PNG, JPEG, TIFF, WebP, BMP or GIF file, read by its content and turned upright, with its profile, EXIF and XMP.
 *
 * <p>A truncated file, an animation and a file of several pages are refused. TIFF and WebP need TwelveMonkeys'
 * {@code imageio-tiff} and {@code imageio-webp}; the other formats need only the JDK.
 */
public final class Picture {
    private final BufferedImage samples;
    private final Metadata metadata;
    private final int sourceBits;

    private Picture(BufferedImage samples, Metadata metadata, int sourceBits) {
        this.samples = samples;
        this.metadata = metadata;
        this.sourceBits = sourceBits;
    }

    Picture(BufferedImage samples, Metadata metadata) {
        this(samples, metadata, samples.getColorModel().getComponentSize(0));
    }

    Picture(BufferedImage samples, byte @Nullable [] profile, byte @Nullable [] exif, byte @Nullable [] xmp) {
        this(samples, Metadata.none().withIccProfile(profile).withExif(exif).withXmp(xmp));
    }

    /** An image as it is, with the profile of its colour space and no other metadata. */
    public static Picture of(BufferedImage image) {
        return new Picture(image, PixelReader.of(image).profile(), null, null).normalised();
    }

    /** Reads a file, unless its header gives more than {@code maxPixels}. */
    public static Picture read(Path file, long maxPixels) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return read(in, maxPixels);
        }
    }

    /** Reads a stream to its end and leaves it open. One that is no picture is refused after a few bytes. */
    public static Picture read(InputStream in, long maxPixels) throws IOException {
        byte[] start = in.readNBytes(SourceFormat.SIGNATURE_BYTES);
        SourceFormat.of(start);
        PushbackInputStream whole = new PushbackInputStream(in, SourceFormat.SIGNATURE_BYTES);
        whole.unread(start);
        try {
            return read(whole.readAllBytes(), maxPixels);
        } catch (OutOfMemoryError e) {
            throw tooLargeForHeap(e);
        }
    }

    public static Picture read(byte[] file, long maxPixels) throws ElicException {
        try {
            return SourceFormat.of(file).read(file, maxPixels).normalised();
        } catch (OutOfMemoryError e) {
            throw tooLargeForHeap(e);
        }
    }

    /**
     * A file's width times its height, from its header alone, for planning memory and threads.
     *
     * @return 0 if the header is damaged; reading the file says how
     * @throws ElicException if the file is no picture
     */
    public static long pixels(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return SourceFormat.of(in.readNBytes(SourceFormat.SIGNATURE_BYTES)).pixels(file);
        }
    }

    private static ElicException tooLargeForHeap(OutOfMemoryError cause) {
        long megabytes = Runtime.getRuntime().maxMemory() >> 20;
        return new ElicException(
                Reason.TOO_LARGE, "the picture does not fit in a heap of " + megabytes + " MB; raise -Xmx", cause);
    }

    /** The picture in sRGB. One with a profile is converted at each call. */
    public BufferedImage image() throws ElicException {
        Optional<byte[]> profile = metadata.iccProfile();
        return profile.isEmpty()
                ? samples
                : Orientation.UPRIGHT.copy(PixelReader.of(samples)).toSrgb(profile.get());
    }

    /** The samples that the encoder codes: in the profile of {@link #metadata()}, whatever the image itself says. */
    public BufferedImage samples() {
        return samples;
    }

    public Metadata metadata() {
        return metadata;
    }

    /** The depth of the file's samples. More than 8 bits are rounded to 8 when the picture is encoded. */
    public int sourceBits() {
        return sourceBits;
    }

    /** This picture without EXIF and XMP. The profile stays, as the colours depend on it. */
    public Picture stripped() {
        return new Picture(samples, metadata.withExif(null).withXmp(null), sourceBits);
    }

    /** This picture converted to sRGB, without its profile. Colours outside sRGB are clipped. */
    public Picture inSrgb() throws ElicException {
        return new Picture(image(), metadata.withIccProfile(null), sourceBits);
    }

    /**
     * Writes the picture with its profile, EXIF and XMP, and leaves the stream open.
     *
     * @throws ElicException before a byte is written, if the picture has transparency and the format has none
     */
    public void write(PictureFormat format, OutputStream out) throws IOException {
        if (format == PictureFormat.PNG) {
            PngWriter.write(PixelReader.of(samples), metadata, out);
        } else {
            JpegWriter.write(PixelReader.of(samples), metadata, out);
        }
    }

    private Picture normalised() {
        byte[] exif = metadata.exif().orElse(null);
        byte[] xmp = metadata.xmp().orElse(null);
        Optional<Orientation> named = exif == null ? Optional.empty() : Exif.orientation(exif);
        if (named.isEmpty() && xmp != null) {
            named = Xmp.orientation(xmp);
        }
        Orientation orientation = named.orElse(Orientation.UPRIGHT);
        PixelReader pixels = PixelReader.of(samples);
        ColorSpace space = samples.getColorModel().getColorSpace();
        boolean plain = space.isCS_sRGB() || space == ColorSpace.getInstance(ColorSpace.CS_GRAY);
        return new Picture(
                plain && orientation == Orientation.UPRIGHT
                        ? samples
                        : orientation.copy(pixels).image(),
                Metadata.none()
                        .withIccProfile(usableProfile(pixels.isGrey(), space.getType() == ColorSpace.TYPE_CMYK))
                        .withExif(exif == null ? null : Exif.upright(exif, orientation))
                        .withXmp(xmp == null ? null : Xmp.upright(xmp, orientation)),
                sourceBits);
    }

    /** Viewers ignore a profile that is broken or is for another kind of samples, so the picture is shown without it. */
    private byte @Nullable [] usableProfile(boolean grey, boolean inks) {
        byte[] profile = metadata.iccProfile().orElse(null);
        if (profile == null || !(Profiles.isGrey(profile) ? grey : Profiles.isRgb(profile) && !inks)) {
            return null;
        }
        try {
            Profiles.parse(profile);
            return profile;
        } catch (ElicException e) {
            LoggerFactory.getLogger(Picture.class).warn("Taking the picture as sRGB: {}", e.getMessage());
            return null;
        }
    }
}
