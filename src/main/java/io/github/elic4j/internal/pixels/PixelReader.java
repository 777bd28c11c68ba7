package io.github.elic4j.internal.pixels;

import java.awt.color.ColorSpace;
import java.awt.color.ICC_ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.IndexColorModel;
import java.awt.image.Raster;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Any {@code BufferedImage} as rows of 8-bit colour and alpha, without a copy of the picture. Thread-safe.
 *
 * <p>RGB and grey samples keep their values, rounded to 8 bits and not premultiplied; {@link #profile()} says what they
 * mean. Every other colour space is converted to sRGB.
 */
public final class PixelReader implements PixelSource {
    private final Raster raster;
    private final ColorModel model;
    private final ArgbRows rows;
    private final boolean storedAsRgbBytes;

    private PixelReader(BufferedImage image) {
        raster = image.getRaster();
        model = image.getColorModel();
        rows = ArgbRows.of(raster, model);
        storedAsRgbBytes = ArgbRows.keepsSamples(model)
                && model.getTransferType() == DataBuffer.TYPE_BYTE
                && raster.getNumDataElements() == 3
                && Arrays.equals(model.getComponentSize(), new int[] {8, 8, 8});
    }

    public static PixelReader of(BufferedImage image) {
        return new PixelReader(image);
    }

    public int width() {
        return raster.getWidth();
    }

    public int height() {
        return raster.getHeight();
    }

    /** Whether the colour model shows greys alone. The pixels are not looked at. */
    public boolean isGrey() {
        if (model instanceof IndexColorModel palette) {
            for (int i = 0; i < palette.getMapSize(); i++) {
                boolean neutral = palette.getRed(i) == palette.getGreen(i) && palette.getBlue(i) == palette.getGreen(i);
                if (!neutral && palette.getAlpha(i) != 0) {
                    return false;
                }
            }
            return true;
        }
        return model.getColorSpace().getType() == ColorSpace.TYPE_GRAY;
    }

    /** Whether the colour model has alpha. The pixels are not looked at. */
    public boolean hasAlpha() {
        return model.hasAlpha();
    }

    /**
     * The ICC profile of the samples, or null for sRGB. The JDK calls its own grey linear, but fills it from files and
     * draws it as sRGB, so that counts as sRGB too.
     */
    public byte @Nullable [] profile() {
        return ArgbRows.keepsSamples(model)
                        && model.getColorSpace() instanceof ICC_ColorSpace space
                        && !space.isCS_sRGB()
                        && space != ColorSpace.getInstance(ColorSpace.CS_GRAY)
                ? space.getProfile().getData()
                : null;
    }

    /** Puts {@code count} pixels of row {@code y} into {@code rgb}, interleaved. Grey fills all three channels. */
    @Override
    public void readRgb(int x, int y, int count, byte[] rgb) {
        if (storedAsRgbBytes) {
            raster.getDataElements(x, y, count, 1, rgb);
            return;
        }
        int[] argb = rows.read(x, y, count);
        for (int i = 0; i < count; i++) {
            int pixel = argb[i];
            rgb[3 * i] = (byte) (pixel >> 16);
            rgb[3 * i + 1] = (byte) (pixel >> 8);
            rgb[3 * i + 2] = (byte) pixel;
        }
    }

    /** The whole picture, interleaved, row after row. */
    public byte[] readRgb() {
        byte[] row = new byte[3 * width()];
        byte[] rgb = new byte[Math.multiplyExact(row.length, height())];
        for (int y = 0; y < height(); y++) {
            readRgb(0, y, width(), row);
            System.arraycopy(row, 0, rgb, y * row.length, row.length);
        }
        return rgb;
    }

    /** Puts {@code count} alpha values of row {@code y} into {@code alpha}; 255 is opaque. */
    @Override
    public void readAlpha(int x, int y, int count, byte[] alpha) {
        int[] argb = rows.read(x, y, count);
        for (int i = 0; i < count; i++) {
            alpha[i] = (byte) (argb[i] >>> 24);
        }
    }
}
