package io.github.elic4j.bench;

import io.github.elic4j.files.Picture;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;

/** The benchmark's pictures, from the two photos that bin/benchmark was given. */
final class Subjects {
    static final Path SMALL = Path.of(System.getProperty("elic4j.small"));
    static final Path LARGE = Path.of(System.getProperty("elic4j.large"));

    private Subjects() {}

    static BufferedImage large() throws IOException {
        return Picture.read(LARGE, Long.MAX_VALUE).image();
    }

    /** Up to 768x512 the middle of the small photo at that size, and beyond it the large one, scaled. */
    static BufferedImage photo(int width, int height, int type) throws IOException {
        BufferedImage source = width < 768
                ? photo(768, 512).getSubimage((768 - width) / 2, (512 - height) / 2, width, height)
                : width == 768 ? Picture.read(SMALL, Long.MAX_VALUE).image() : large();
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
                photo.getRaster().setSample(x, y, 3, (int) Math.clamp((0.95 - radius) * 5000, 0, 255));
            }
        }
        return photo;
    }
}
