package io.github.elic4j.internal.pixels;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import java.awt.color.ColorSpace;
import java.awt.color.ICC_ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.DataBufferByte;

/**
 * Builds a {@code BufferedImage} from 8-bit rows: {@code TYPE_3BYTE_BGR}, {@code TYPE_4BYTE_ABGR}, {@code
 * TYPE_BYTE_GRAY}, or two bands for grey with alpha. Several threads may write different pixels at once.
 */
public final class PixelWriter {
    private static final int STRIP_PIXELS = 1 << 15;

    private final BufferedImage image;
    private final byte[] data;
    private final boolean grey;
    private final int bands;

    /** All samples must fit one array. */
    public PixelWriter(int width, int height, boolean grey, boolean alpha) {
        this.grey = grey;
        bands = (grey ? 1 : 3) + (alpha ? 1 : 0);
        if (grey && alpha) {
            ColorModel model = new GreyAlphaModel();
            image = new BufferedImage(model, model.createCompatibleWritableRaster(width, height), false, null);
        } else {
            int colour = alpha ? BufferedImage.TYPE_4BYTE_ABGR : BufferedImage.TYPE_3BYTE_BGR;
            image = new BufferedImage(width, height, grey ? BufferedImage.TYPE_BYTE_GRAY : colour);
        }
        data = ((DataBufferByte) image.getRaster().getDataBuffer()).getData();
    }

    private int offset(int x, int y) {
        return (y * image.getWidth() + x) * bands;
    }

    /** Writes {@code count} interleaved pixels of row {@code y}. A grey picture takes the mean of the channels. */
    public void writeRgb(int x, int y, int count, byte[] rgb) {
        store(offset(x, y), count, rgb);
    }

    private void store(int at, int count, byte[] rgb) {
        if (grey) {
            for (int i = 0; i < 3 * count; i += 3, at += bands) {
                data[at] = (byte) (((rgb[i] & 255) + (rgb[i + 1] & 255) + (rgb[i + 2] & 255) + 1) / 3);
            }
            return;
        }
        at += bands - 3;
        for (int i = 0; i < 3 * count; i += 3, at += bands) {
            data[at] = rgb[i + 2];
            data[at + 1] = rgb[i + 1];
            data[at + 2] = rgb[i];
        }
    }

    /** Writes {@code count} alpha values of row {@code y}, in a picture that has alpha. */
    public void writeAlpha(int x, int y, int count, byte[] alpha) {
        for (int i = 0, at = offset(x, y) + (grey ? 1 : 0); i < count; i++, at += bands) {
            data[at] = alpha[i];
        }
    }

    /** The picture, with its samples taken as sRGB. */
    public BufferedImage image() {
        return image;
    }

    /** The picture, with its samples as they are and {@code profile} as their colour space. */
    public BufferedImage withProfile(byte[] profile) throws ElicException {
        ICC_ColorSpace space = Profiles.parse(profile);
        if (space.getType() != (grey ? ColorSpace.TYPE_GRAY : ColorSpace.TYPE_RGB)) {
            throw unsuitable();
        }
        ColorModel plain = image.getColorModel();
        return new BufferedImage(new ProfiledModel(space, plain), image.getRaster(), false, null);
    }

    /** With the JDK's own class the image would count as a standard type, which Java 2D draws without its profile. */
    private static final class ProfiledModel extends ComponentColorModel {
        ProfiledModel(ColorSpace space, ColorModel plain) {
            super(space, plain.hasAlpha(), false, plain.getTransparency(), DataBuffer.TYPE_BYTE);
        }
    }

    /** The picture, after converting its samples in place from {@code profile} to sRGB. */
    public BufferedImage toSrgb(byte[] profile) throws ElicException {
        ICC_ColorSpace space = Profiles.parse(profile);
        boolean greyProfile = space.getType() == ColorSpace.TYPE_GRAY;
        if (greyProfile ? !grey : space.getType() != ColorSpace.TYPE_RGB) {
            throw unsuitable();
        }
        SrgbTransform transform = new SrgbTransform(space.getProfile());
        if (grey) {
            convertGreys(transform, greyProfile ? 1 : 3);
        } else if (!leavesColoursAlone(transform)) {
            convertColours(transform);
        }
        return image;
    }

    private ElicException unsuitable() {
        return new ElicException(
                Reason.DAMAGED, "the colour profile does not suit " + (grey ? "a grey" : "an RGB") + " picture");
    }

    private void convertGreys(SrgbTransform transform, int channels) {
        byte[] ramp = new byte[256 * channels];
        for (int i = 0; i < ramp.length; i++) {
            ramp[i] = (byte) (i / channels);
        }
        byte[] converted = transform.apply(ramp);
        for (int at = 0; at < data.length; at += bands) {
            data[at] = converted[3 * (data[at] & 255) + 1];
        }
    }

    /** Most embedded profiles are sRGB under another name, and converting through those only adds rounding. */
    private static boolean leavesColoursAlone(SrgbTransform transform) {
        byte[] grid = new byte[3 << 12];
        for (int i = 0; i < grid.length; i++) {
            grid[i] = (byte) (17 * (i / 3 >> 4 * (i % 3) & 15));
        }
        byte[] converted = transform.apply(grid);
        for (int i = 0; i < grid.length; i++) {
            if (Math.abs((grid[i] & 255) - (converted[i] & 255)) > 1) {
                return false;
            }
        }
        return true;
    }

    private void convertColours(SrgbTransform transform) {
        int pixels = data.length / bands;
        for (int first = 0; first < pixels; first += STRIP_PIXELS) {
            int count = Math.min(STRIP_PIXELS, pixels - first);
            byte[] rgb = new byte[3 * count];
            for (int i = 0, at = first * bands + bands - 3; i < rgb.length; i += 3, at += bands) {
                rgb[i] = data[at + 2];
                rgb[i + 1] = data[at + 1];
                rgb[i + 2] = data[at];
            }
            store(first * bands, count, transform.apply(rgb));
        }
    }
}
