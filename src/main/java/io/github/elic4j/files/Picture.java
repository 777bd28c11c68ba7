package io.github.elic4j.files;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.ElicException;
import io.github.elic4j.Metadata;
import io.github.elic4j.internal.formats.SourceFormat;
import io.github.elic4j.internal.formats.StoredPicture;
import io.github.elic4j.internal.formats.writers.JpegWriter;
import io.github.elic4j.internal.formats.writers.PngWriter;
import io.github.elic4j.internal.formats.writers.TiffWriter;
import io.github.elic4j.internal.metadata.MetadataEdits;
import io.github.elic4j.internal.metadata.Orientation;
import io.github.elic4j.internal.metadata.places.Places;
import io.github.elic4j.internal.pixels.PixelReader;
import io.github.elic4j.internal.pixels.Profiles;
import io.github.elic4j.internal.runtime.Claim;
import io.github.elic4j.internal.runtime.Workers;
import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A PNG, JPEG, TIFF, WebP, BMP or GIF file, read by its content and turned upright, with all its metadata.
 *
 * <p>A truncated file, an animation and a file of several pages are refused. TIFF and WebP need TwelveMonkeys'
 * {@code imageio-tiff} and {@code imageio-webp}; the other formats need only the JDK.
 */
public final class Picture {
    private final BufferedImage samples;
    private final Metadata metadata;
    private final int sourceBits;
    private final boolean sourceCmyk;

    /** Its threads write the picture. Without one, the caller's does. */
    private final @Nullable ElicCodec decoder;

    private Picture(BufferedImage samples, Metadata metadata, Picture source) {
        this(new StoredPicture(samples, metadata, source.sourceBits, source.sourceCmyk), source.decoder);
    }

    Picture(StoredPicture stored) {
        this(stored, null);
    }

    Picture(StoredPicture stored, @Nullable ElicCodec decoder) {
        this.samples = stored.samples();
        this.metadata = stored.metadata();
        this.sourceBits = stored.sourceBits();
        this.sourceCmyk = stored.sourceCmyk();
        this.decoder = decoder;
    }

    /** An image as it is, with the profile of its colour space and no other metadata. */
    public static Picture of(BufferedImage image) {
        return new Picture(new StoredPicture(
                        image,
                        Metadata.none().withIccProfile(PixelReader.of(image).profile()))
                .normalised());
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
        return Claim.during(() -> read(Claim.counting(whole).readAllBytes(), maxPixels));
    }

    public static Picture read(byte[] file, long maxPixels) throws IOException {
        return Claim.during(() -> {
            StoredPicture stored = SourceFormat.of(file).read(file, maxPixels).curved();
            Claim.await(
                    stored.normalisingNeed(),
                    stored.samples().getWidth(),
                    stored.samples().getHeight());
            return new Picture(stored.normalised());
        });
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

    /** Whether the file's samples were CMYK, and have been converted to sRGB. */
    public boolean sourceCmyk() {
        return sourceCmyk;
    }

    /** This picture without its metadata. The profile stays, as the colours depend on it. */
    public Picture stripped() {
        return new Picture(
                samples, Metadata.none().withIccProfile(metadata.iccProfile().orElse(null)), this);
    }

    /**
     * This picture without the coordinates and the fields that name a place, in its attached pictures and video too. Blocks that cannot be
     * looked into go as well. Captions and keywords stay, whatever places they mention.
     */
    public Picture withoutLocation() {
        return new Picture(samples, Places.removedFrom(metadata), this);
    }

    /** This picture converted to sRGB, without its profile. Colours outside sRGB are clipped. */
    public Picture inSrgb() throws ElicException {
        return new Picture(image(), MetadataEdits.inSrgb(metadata), this);
    }

    /**
     * Writes the picture with all the metadata that the format can hold, and leaves the stream open.
     *
     * @return the names of the {@link Metadata#parts()} that it cannot hold
     * @throws ElicException before a byte is written, if the picture has transparency and the format has none
     */
    public List<String> write(PictureFormat format, OutputStream out) throws IOException {
        try (Workers workers = decoder == null
                ? new Workers(Runnable::run, 1)
                : new Workers(decoder.executor(), decoder.threads(), true)) {
            return switch (format) {
                case PNG -> PngWriter.write(PixelReader.of(samples), metadata, workers, out);
                case JPEG -> writeJpeg(JpegOptions.defaults(), out);
                case TIFF -> TiffWriter.write(PixelReader.of(samples), metadata, workers, out);
            };
        }
    }

    /** Like {@link #write}, with a quality and a background. */
    public List<String> writeJpeg(JpegOptions options, OutputStream out) throws IOException {
        Color background = samples.getColorModel().hasAlpha() ? options.background() : null;
        // A grey profile cannot describe a coloured background.
        boolean outgrowsProfile = background != null
                && !JpegWriter.isGrey(background)
                && metadata.iccProfile().filter(Profiles::isGrey).isPresent();
        Picture written = outgrowsProfile ? inSrgb() : this;
        return JpegWriter.write(PixelReader.of(written.samples), written.metadata, options, out);
    }
}
