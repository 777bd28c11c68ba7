package io.github.elic4j.internal.pixels;

import java.awt.color.ColorSpace;
import java.awt.color.ICC_Profile;
import java.awt.image.ColorConvertOp;
import java.awt.image.DataBufferByte;
import java.awt.image.Raster;
import java.awt.image.WritableRaster;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;

/** The JDK's conversion from one profile to sRGB, on interleaved bytes. */
final class SrgbTransform {
    private final ColorConvertOp operation;
    private final int bands;

    SrgbTransform(ICC_Profile profile) {
        operation = new ColorConvertOp(
                new ICC_Profile[] {asSource(profile), ICC_Profile.getInstance(ColorSpace.CS_sRGB)}, null);
        bands = profile.getNumComponents();
    }

    /**
     * The JDK converts from a printer's profile colorimetrically, which turns its black grey. Any other class gets the
     * perceptual intent that viewers use.
     */
    private static ICC_Profile asSource(ICC_Profile profile) {
        if (profile.getProfileClass() != ICC_Profile.CLASS_OUTPUT) {
            return profile;
        }
        byte[] data = profile.getData();
        ByteBuffer.wrap(data).putInt(ICC_Profile.icHdrDeviceClass, ICC_Profile.icSigInputClass);
        return ICC_Profile.getInstance(data);
    }

    /** Synchronised, as the operation builds its transform on first use. */
    synchronized byte[] apply(byte[] samples) {
        int count = samples.length / bands;
        byte[] rgb = new byte[3 * count];
        operation.filter(row(samples, count, bands), row(rgb, count, 3));
        return rgb;
    }

    private static WritableRaster row(byte[] samples, int count, int bands) {
        int[] offsets = IntStream.range(0, bands).toArray();
        return Raster.createInterleavedRaster(
                new DataBufferByte(samples, samples.length), count, 1, count * bands, bands, offsets, null);
    }
}
