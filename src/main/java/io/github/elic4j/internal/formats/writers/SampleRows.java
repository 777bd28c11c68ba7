package io.github.elic4j.internal.formats.writers;

import io.github.elic4j.Metadata;
import io.github.elic4j.internal.pixels.PixelReader;
import io.github.elic4j.internal.pixels.Profiles;

/** A picture's rows as PNG and TIFF store them: grey or RGB, and then alpha, interleaved. */
record SampleRows(PixelReader pixels, int colours) {
    /** Grey with an RGB profile becomes RGB, since a profile must suit its samples. */
    static SampleRows of(PixelReader pixels, Metadata metadata) {
        return new SampleRows(
                pixels,
                pixels.isGrey() && metadata.iccProfile().map(Profiles::isGrey).orElse(true) ? 1 : 3);
    }

    int bands() {
        return colours + (pixels.hasAlpha() ? 1 : 0);
    }

    /** @param scratch three bytes for each pixel */
    void read(int y, byte[] scratch, byte[] row) {
        int width = pixels.width();
        int bands = bands();
        pixels.readRgb(0, y, width, bands == 3 ? row : scratch);
        for (int band = 0; bands != 3 && band < colours; band++) {
            for (int x = 0; x < width; x++) {
                row[x * bands + band] = scratch[3 * x + band];
            }
        }
        if (pixels.hasAlpha()) {
            pixels.readAlpha(0, y, width, scratch);
            for (int x = 0; x < width; x++) {
                row[x * bands + colours] = scratch[x];
            }
        }
    }
}
