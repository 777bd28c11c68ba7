package io.github.elic4j.internal.pixels;

import io.github.elic4j.ElicException;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import org.jspecify.annotations.Nullable;

/** CMYK that has no profile, taken as ImageMagick takes it: red is (1 - cyan)(1 - black) in sRGB, and so on. */
public final class Cmyk extends ColorSpace {
    private static final long serialVersionUID = 1L;

    private Cmyk() {
        super(TYPE_CMYK, 4);
    }

    /** Four bytes a pixel, in {@code profile} if that is a sound CMYK profile. */
    public static ColorModel model(byte @Nullable [] profile) {
        return new ComponentColorModel(space(profile), false, false, ColorModel.OPAQUE, DataBuffer.TYPE_BYTE);
    }

    /** The same samples, in {@code profile} if that is a sound CMYK profile. Bands past alpha are left out. */
    public static BufferedImage labelled(BufferedImage inks, byte @Nullable [] profile) {
        ColorModel old = inks.getColorModel();
        ColorModel model = new ComponentColorModel(
                space(profile),
                old.hasAlpha(),
                old.isAlphaPremultiplied(),
                old.getTransparency(),
                old.getTransferType());
        int[] bands = old.hasAlpha() ? new int[] {0, 1, 2, 3, 4} : new int[] {0, 1, 2, 3};
        return new BufferedImage(
                model,
                inks.getRaster().createWritableChild(0, 0, inks.getWidth(), inks.getHeight(), 0, 0, bands),
                old.isAlphaPremultiplied(),
                null);
    }

    private static ColorSpace space(byte @Nullable [] profile) {
        try {
            return profile != null && Profiles.isCmyk(profile) ? Profiles.parse(profile) : new Cmyk();
        } catch (ElicException broken) {
            return new Cmyk();
        }
    }

    static byte[] toRgbBytes(byte[] inks) {
        byte[] rgb = new byte[inks.length / 4 * 3];
        for (int from = 0, to = 0; from < inks.length; from += 4) {
            int paper = ~inks[from + 3] & 255;
            for (int ink = 0; ink < 3; ink++) {
                rgb[to++] = (byte) (((~inks[from + ink] & 255) * paper + 127) / 255);
            }
        }
        return rgb;
    }

    @Override
    public float[] toRGB(float[] inks) {
        float paper = 1 - inks[3];
        return new float[] {(1 - inks[0]) * paper, (1 - inks[1]) * paper, (1 - inks[2]) * paper};
    }

    @Override
    public float[] fromRGB(float[] rgb) {
        return new float[] {1 - rgb[0], 1 - rgb[1], 1 - rgb[2], 0};
    }

    @Override
    public float[] toCIEXYZ(float[] inks) {
        return getInstance(CS_sRGB).toCIEXYZ(toRGB(inks));
    }

    @Override
    public float[] fromCIEXYZ(float[] xyz) {
        return fromRGB(getInstance(CS_sRGB).fromCIEXYZ(xyz));
    }
}
