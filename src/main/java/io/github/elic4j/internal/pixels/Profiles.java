package io.github.elic4j.internal.pixels;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import java.awt.color.CMMException;
import java.awt.color.ICC_ColorSpace;
import java.awt.color.ICC_Profile;
import java.awt.color.ProfileDataException;
import java.nio.charset.StandardCharsets;

/** ICC profiles, as the bytes that files hold. */
public final class Profiles {
    private static final int HEADER_BYTES = 128;
    private static final int COLOUR_SPACE_AT = 16;

    private Profiles() {}

    public static boolean isGrey(byte[] profile) {
        return colourSpace(profile).equals("GRAY");
    }

    public static boolean isRgb(byte[] profile) {
        return colourSpace(profile).equals("RGB ");
    }

    static boolean isCmyk(byte[] profile) {
        return colourSpace(profile).equals("CMYK");
    }

    private static String colourSpace(byte[] profile) {
        return profile.length < HEADER_BYTES ? "" : new String(profile, COLOUR_SPACE_AT, 4, StandardCharsets.US_ASCII);
    }

    /** The profile's colour space, once it has shown that it converts to sRGB. */
    public static ICC_ColorSpace parse(byte[] profile) throws ElicException {
        try {
            ICC_ColorSpace space = new ICC_ColorSpace(ICC_Profile.getInstance(profile));
            // A profile with a sound header and missing tags fails only when it is used.
            new SrgbTransform(space.getProfile()).apply(new byte[space.getNumComponents()]);
            return space;
        } catch (IllegalArgumentException | IndexOutOfBoundsException | CMMException | ProfileDataException e) {
            throw new ElicException(Reason.DAMAGED, "the colour profile is damaged: " + e.getMessage(), e);
        }
    }
}
