package io.github.elic4j.internal.evaluation;

import io.github.elic4j.internal.pixels.Background;
import io.github.elic4j.internal.pixels.PixelReader;
import io.github.elic4j.internal.pixels.PixelWriter;
import java.awt.image.BufferedImage;

/** Pictures that every codec can take alike. */
public final class PlainPicture {
    private static final byte[] WHITE = {-1, -1, -1};

    private PlainPicture() {}

    /** The 8-bit grey or RGB samples without their profile, laid over white where they are transparent. */
    public static BufferedImage of(BufferedImage image) {
        if (image.getType() == BufferedImage.TYPE_3BYTE_BGR || image.getType() == BufferedImage.TYPE_BYTE_GRAY) {
            return image;
        }
        PixelReader in = PixelReader.of(image);
        PixelWriter out = new PixelWriter(in.width(), in.height(), in.isGrey(), false);
        byte[] rgb = new byte[3 * in.width()];
        byte[] alpha = new byte[in.width()];
        for (int y = 0; y < in.height(); y++) {
            in.readRgb(0, y, in.width(), rgb);
            if (in.hasAlpha()) {
                in.readAlpha(0, y, in.width(), alpha);
                Background.layOver(WHITE, rgb, alpha);
            }
            out.writeRgb(0, y, in.width(), rgb);
        }
        return out.image();
    }
}
