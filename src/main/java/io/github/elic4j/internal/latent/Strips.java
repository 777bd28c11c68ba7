package io.github.elic4j.internal.latent;

import static io.github.elic4j.internal.model.Architecture.LATENT_SIZE;

import io.github.elic4j.internal.container.TileGrid;
import io.github.elic4j.internal.pixels.Rect;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Cuts a very wide area into strips of whole tile columns. g_a and g_s hold a band of each map across all that they work on, so
 * without strips a panorama would take more memory than a square picture of the same area. Each strip computes its margins
 * again, which costs time and changes no bit.
 *
 * @param latents the width of a strip; an area up to twice as wide stays whole
 */
record Strips(int latents) {
    /** From left to right, in pixels. */
    List<Rect> of(Rect pixels, TileGrid grid) {
        if (pixels.width() <= 2 * latents * LATENT_SIZE) {
            return List.of(pixels);
        }
        int width = Math.max(1, latents / grid.tileLatents()) * grid.tileLatents() * LATENT_SIZE;
        List<Rect> strips = new ArrayList<>();
        for (int left = pixels.x() / width * width; left < pixels.right(); left += width) {
            strips.add(new Rect(left, pixels.y(), width, pixels.height()).intersect(pixels));
        }
        return strips;
    }

    /** The latents of the widest strip, with this margin around it. */
    Rect largest(Rect pixels, TileGrid grid, int margin) {
        return of(pixels, grid).stream()
                .map(strip -> strip.cells(LATENT_SIZE).grow(margin).intersect(grid.latents()))
                .max(Comparator.comparingInt(Rect::width))
                .orElseThrow();
    }
}
