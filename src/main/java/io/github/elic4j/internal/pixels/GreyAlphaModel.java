package io.github.elic4j.internal.pixels;

import java.awt.color.ColorSpace;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import org.jspecify.annotations.Nullable;

/** Grey with alpha whose samples are sRGB. The JDK's own model takes them as linear, and draws 128 as 188. */
final class GreyAlphaModel extends ComponentColorModel {
    GreyAlphaModel() {
        super(ColorSpace.getInstance(ColorSpace.CS_GRAY), true, false, TRANSLUCENT, DataBuffer.TYPE_BYTE);
    }

    @Override
    public int getRed(Object pixel) {
        return ((byte[]) pixel)[0] & 255;
    }

    @Override
    public int getGreen(Object pixel) {
        return getRed(pixel);
    }

    @Override
    public int getBlue(Object pixel) {
        return getRed(pixel);
    }

    @Override
    public Object getDataElements(int argb, @Nullable Object reused) {
        byte[] pixel = reused == null ? new byte[2] : (byte[]) reused;
        pixel[0] = (byte) ((77 * (argb >> 16 & 255) + 150 * (argb >> 8 & 255) + 29 * (argb & 255) + 128) >> 8);
        pixel[1] = (byte) (argb >>> 24);
        return pixel;
    }
}
