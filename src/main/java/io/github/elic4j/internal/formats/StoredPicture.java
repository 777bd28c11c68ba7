package io.github.elic4j.internal.formats;

import io.github.elic4j.ElicException;
import io.github.elic4j.Metadata;
import io.github.elic4j.internal.metadata.Exif;
import io.github.elic4j.internal.metadata.MetadataEdits;
import io.github.elic4j.internal.metadata.Orientation;
import io.github.elic4j.internal.metadata.Xmp;
import io.github.elic4j.internal.pixels.PixelReader;
import io.github.elic4j.internal.pixels.Profiles;
import io.github.elic4j.internal.runtime.Need;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A picture as a file holds it.
 *
 * @param samples in the profile of the metadata, whatever the image itself says
 * @param sourceBits the depth of the file's samples
 */
public record StoredPicture(BufferedImage samples, Metadata metadata, int sourceBits, boolean sourceCmyk) {
    public StoredPicture(BufferedImage samples, Metadata metadata) {
        this(
                samples,
                metadata,
                samples.getColorModel().getComponentSize(0),
                samples.getColorModel().getColorSpace().getType() == ColorSpace.TYPE_CMYK);
    }

    /** At gamma 2.2 if the profile is linear. It changes the samples in place. */
    public StoredPicture curved() throws ElicException {
        return LinearProfile.curved(this);
    }

    /** Upright, in RGB or grey, and without a profile that could not be applied. */
    public StoredPicture normalised() {
        Orientation orientation = orientation();
        PixelReader pixels = PixelReader.of(samples);
        Metadata upright = MetadataEdits.upright(metadata, orientation, samples.getWidth(), samples.getHeight());
        return new StoredPicture(
                isNormal() ? samples : orientation.copy(pixels).image(),
                sourceCmyk ? MetadataEdits.inSrgb(upright) : upright.withIccProfile(usableProfile(pixels.isGrey())),
                sourceBits,
                sourceCmyk);
    }

    /** What {@link #normalised} holds at once. */
    public Need normalisingNeed() {
        long area = (long) samples.getWidth() * samples.getHeight();
        ColorModel model = samples.getColorModel();
        long bytes = area * model.getPixelSize() / Byte.SIZE + (isNormal() ? 0 : area * model.getNumComponents());
        return new Need(
                "turning or converting a " + samples.getWidth() + "x" + samples.getHeight() + " picture", bytes, bytes);
    }

    private Orientation orientation() {
        return metadata.exif()
                .flatMap(Exif::orientation)
                .or(() -> metadata.xmp().flatMap(Xmp::orientation))
                .orElse(Orientation.UPRIGHT);
    }

    private boolean isNormal() {
        ColorSpace space = samples.getColorModel().getColorSpace();
        return (space.isCS_sRGB() || space == ColorSpace.getInstance(ColorSpace.CS_GRAY))
                && orientation() == Orientation.UPRIGHT;
    }

    /** Viewers ignore a profile that is broken or is for another kind of samples, so the picture is shown without it. */
    private byte @Nullable [] usableProfile(boolean grey) {
        byte[] profile = metadata.iccProfile().orElse(null);
        if (profile == null || !(Profiles.isGrey(profile) ? grey : Profiles.isRgb(profile))) {
            return null;
        }
        try {
            Profiles.parse(profile);
            return profile;
        } catch (ElicException e) {
            LoggerFactory.getLogger(StoredPicture.class).warn("Taking the picture as sRGB: {}", e.getMessage());
            return null;
        }
    }
}
