package io.github.elic4j.files;

import java.awt.Color;
import java.io.Serializable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How a JPEG is written.
 *
 * @param quality from 1 to 100, on libjpeg's scale. From 90 up, colour keeps its full resolution
 * @param background the sRGB colour that shows through transparency; with null, a picture that has any is refused
 */
public record JpegOptions(int quality, @Nullable Color background) implements Serializable {
    /** It suits a browser. For a copy that will be edited, ask for 95. */
    public static final int DEFAULT_QUALITY = 80;

    public JpegOptions {
        if (quality < 1 || quality > 100) {
            throw new IllegalArgumentException("a JPEG's quality is from 1 to 100, not " + quality);
        }
    }

    public static JpegOptions defaults() {
        return new JpegOptions(DEFAULT_QUALITY, null);
    }

    public JpegOptions withQuality(int other) {
        return new JpegOptions(other, background);
    }

    public JpegOptions withBackground(Color colour) {
        return new JpegOptions(quality, Objects.requireNonNull(colour));
    }
}
