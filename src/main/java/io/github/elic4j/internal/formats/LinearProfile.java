package io.github.elic4j.internal.formats;

import io.github.elic4j.ElicException;
import io.github.elic4j.Metadata;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.metadata.MatrixProfile;
import io.github.elic4j.internal.metadata.MetadataEdits;
import io.github.elic4j.internal.metadata.Parts;
import io.github.elic4j.internal.pixels.Profiles;
import java.awt.color.CMMException;
import java.awt.color.ColorSpace;
import java.awt.color.ICC_Profile;
import java.awt.image.ColorModel;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Takes a picture whose ICC profile is linear, as raw developers export them, to gamma 2.2. Eight linear bits have too few shadows, and a
 * small error in one is a large one on the screen.
 */
final class LinearProfile {
    /** As a profile can state it exactly. */
    private static final double GAMMA = 563 / 256.0;

    private static final int[] RGB_CURVES = {
        ICC_Profile.icSigRedTRCTag, ICC_Profile.icSigGreenTRCTag, ICC_Profile.icSigBlueTRCTag
    };

    private LinearProfile() {}

    /** Changes the samples in place. Any other picture is returned as it is. */
    static StoredPicture curved(StoredPicture picture) throws ElicException {
        byte[] original = picture.metadata().iccProfile().orElse(null);
        ColorModel model = picture.samples().getColorModel();
        int space = model.getColorSpace().getType();
        boolean suits = original != null
                && !model.isAlphaPremultiplied()
                && (space == ColorSpace.TYPE_GRAY || (space == ColorSpace.TYPE_RGB && Profiles.isRgb(original)));
        byte[] curved = original != null && suits ? curved(original) : null;
        if (curved == null) {
            return picture;
        }
        Parts parts = new Parts();
        parts.add(Parts.LINEAR_PROFILE, original);
        return new StoredPicture(
                new ToneCurve(1 / GAMMA).applyTo(picture.samples()),
                MetadataEdits.merged(
                        Metadata.none().withIccProfile(curved).withParts(parts.list()), picture.metadata()));
    }

    /** Null unless the profile is sound, and is a matrix with straight curves. A table of colours would outrank those. */
    private static byte @Nullable [] curved(byte[] original) {
        if (Bytes.text(original).contains("A2B0")) {
            return null;
        }
        try {
            ICC_Profile profile = ICC_Profile.getInstance(original);
            int[] tags = Profiles.isGrey(original) ? new int[] {ICC_Profile.icSigGrayTRCTag} : RGB_CURVES;
            if (!Arrays.stream(tags).allMatch(tag -> isStraight(profile.getData(tag)))) {
                return null;
            }
            Profiles.parse(original);
            for (int tag : tags) {
                profile.setData(tag, MatrixProfile.curve(GAMMA));
            }
            return profile.getData();
        } catch (ElicException | IllegalArgumentException | IndexOutOfBoundsException | CMMException broken) {
            return null;
        }
    }

    /** A curve is a formula that starts with its exponent, or a count of values: none, an exponent, or a table. */
    private static boolean isStraight(byte @Nullable [] curve) {
        if (curve == null) {
            return false;
        }
        ByteBuffer numbers = ByteBuffer.wrap(curve);
        int count = numbers.getInt(8);
        if (Bytes.has(curve, 0, "para")) {
            return numbers.getInt(12) == 1 << 16;
        } else if (count < 2) {
            return count == 0 || numbers.getChar(12) == 1 << 8;
        }
        return IntStream.range(0, count)
                .allMatch(i -> Math.abs(numbers.getChar(12 + 2 * i) / 65535.0 - i / (count - 1.0)) < 0.002);
    }
}
