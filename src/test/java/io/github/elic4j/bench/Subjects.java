package io.github.elic4j.bench;

import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.io.File;
import java.io.IOException;
import javax.imageio.ImageIO;

/** The benchmark's pictures. The kernels were tuned on kodim05, which is not among them. */
final class Subjects {
    static final String KODAK = "../shared/images/kodak/kodim14.png";
    static final String LARGE = "../shared/images/awkward/display_p3_12mp.jpg";

    private Subjects() {}

    /** The middle of the Kodak picture if that is large enough, else a 12-megapixel photo, scaled. */
    static BufferedImage photo(int width, int height, int type) throws IOException {
        BufferedImage source = ImageIO.read(new File(width <= 768 ? KODAK : LARGE));
        if (width <= 768) {
            source = source.getSubimage((768 - width) / 2, (512 - height) / 2, width, height);
        }
        BufferedImage photo = new BufferedImage(width, height, type);
        Graphics2D graphics = photo.createGraphics();
        graphics.setRenderingHint(RenderingHints.KEY_INTERPOLATION, RenderingHints.VALUE_INTERPOLATION_BILINEAR);
        graphics.drawImage(source, 0, 0, width, height, null);
        graphics.dispose();
        return photo;
    }

    static BufferedImage photo(int width, int height) throws IOException {
        return photo(width, height, BufferedImage.TYPE_3BYTE_BGR);
    }

    /** An oval of the photo with a soft edge, on a transparent ground. */
    static BufferedImage cutOut(int width, int height) throws IOException {
        BufferedImage photo = photo(width, height, BufferedImage.TYPE_4BYTE_ABGR);
        for (int y = 0; y < height; y++) {
            for (int x = 0; x < width; x++) {
                double radius = Math.hypot(2.0 * x / width - 1, 2.0 * y / height - 1);
                photo.getRaster().setSample(x, y, 3, (int) Math.max(0, Math.min(255, (0.95 - radius) * 5000)));
            }
        }
        return photo;
    }
}
