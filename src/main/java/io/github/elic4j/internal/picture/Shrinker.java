package io.github.elic4j.internal.picture;

import io.github.elic4j.internal.pixels.AreaAverage;
import io.github.elic4j.internal.pixels.PixelSink;
import io.github.elic4j.internal.pixels.PixelWriter;
import io.github.elic4j.internal.pixels.Rect;
import org.jspecify.annotations.Nullable;

/** Averages a region into a smaller picture as it is decoded. Colour counts as far as it shows, so all alpha must come before it. */
final class Shrinker implements PixelSink {
    /** Hidden colours count for next to nothing, but still make a mean where nothing shows at all. */
    private static final int WEIGHT_PER_ALPHA = 256;

    private final Rect region;
    private final AreaAverage colour;
    private final AreaAverage alpha;

    /** Null if all colours count alike. */
    private final byte @Nullable [][] alphaRows;

    /** @param cell the side of the square of pixels that each colour stands for; more than 1 only if nothing is transparent */
    Shrinker(Rect region, int cell, boolean hasAlpha, PixelWriter out) {
        this.region = region;
        Rect size = Rect.ofSize(out.image().getWidth(), out.image().getHeight());
        colour = new AreaAverage(region, cell, size, 3, out::writeRgb);
        alpha = new AreaAverage(region, 1, size, 1, out::writeAlpha);
        alphaRows = bytes(region, cell, hasAlpha) > 0 ? new byte[region.height()][region.width()] : null;
    }

    static long bytes(Rect region, int cell, boolean hasAlpha) {
        return hasAlpha && cell == 1 ? region.area() : 0;
    }

    @Override
    public void writeAlpha(int x, int y, int count, byte[] samples) {
        if (alphaRows != null) {
            System.arraycopy(samples, 0, alphaRows[y - region.y()], x - region.x(), count);
        }
        alpha.add(x, y, count, samples, column -> 1);
    }

    @Override
    public void write(int x, int y, int count, byte[] rgb) {
        byte[] row = alphaRows == null ? null : alphaRows[y - region.y()];
        colour.add(
                x, y, count, rgb, column -> row == null ? 1 : 1 + WEIGHT_PER_ALPHA * (row[column - region.x()] & 255));
    }
}
