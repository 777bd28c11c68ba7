package io.github.elic4j.internal.picture;

import io.github.elic4j.internal.pixels.PixelSink;
import io.github.elic4j.internal.pixels.PixelWriter;
import io.github.elic4j.internal.pixels.Rect;

/** Keeps every nth pixel of the region's rows as they pass, so no full raster is needed. */
record Sampler(PixelWriter out, Rect region, int periodX, int periodY) implements PixelSink {
    @Override
    public void write(int x, int y, int count, byte[] rgb) {
        int kept = compact(x, y, count, rgb, 3);
        if (kept > 0) {
            out.writeRgb(firstColumn(x), (y - region.y()) / periodY, kept, rgb);
        }
    }

    @Override
    public void writeAlpha(int x, int y, int count, byte[] alpha) {
        int kept = compact(x, y, count, alpha, 1);
        if (kept > 0) {
            out.writeAlpha(firstColumn(x), (y - region.y()) / periodY, kept, alpha);
        }
    }

    private int firstColumn(int x) {
        return -Math.floorDiv(region.x() - x, periodX);
    }

    /** Moves the pixels to keep to the front, and counts them. */
    private int compact(int x, int y, int count, byte[] samples, int bands) {
        if ((y - region.y()) % periodY != 0) {
            return 0;
        }
        if (periodX == 1) {
            return count;
        }
        int kept = 0;
        for (long i = Math.floorMod(region.x() - x, periodX); i < count; i += periodX) {
            System.arraycopy(samples, (int) i * bands, samples, kept++ * bands, bands);
        }
        return kept;
    }
}
