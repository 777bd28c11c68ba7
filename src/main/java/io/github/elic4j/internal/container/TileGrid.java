package io.github.elic4j.internal.container;

import static io.github.elic4j.internal.model.Architecture.HYPER_SIZE;
import static io.github.elic4j.internal.model.Architecture.LATENT_SIZE;

import io.github.elic4j.internal.pixels.Rect;
import java.util.ArrayList;
import java.util.List;

/** A picture of this many pixels, cut into square tiles of latents that are numbered row by row. */
public record TileGrid(int width, int height, int tileLatents) {
    public static final int DEFAULT_TILE_LATENTS = 64;

    public TileGrid {
        if (width < 1 || height < 1 || tileLatents < 1 || tileLatents % HYPER_SIZE != 0) {
            throw new IllegalArgumentException(
                    "no grid has " + width + "x" + height + " pixels and tiles of " + tileLatents);
        }
    }

    public Rect pixels() {
        return Rect.ofSize(width, height);
    }

    public Rect latents() {
        return pixels().cells(LATENT_SIZE);
    }

    public int columns() {
        return latents().cells(tileLatents).width();
    }

    public int rows() {
        return latents().cells(tileLatents).height();
    }

    public int count() {
        return Math.multiplyExact(columns(), rows());
    }

    public Rect pixels(int tile) {
        return latents(tile).times(LATENT_SIZE).intersect(pixels());
    }

    public Rect latents(int tile) {
        return new Rect(tile % columns(), tile / columns(), 1, 1)
                .times(tileLatents)
                .intersect(latents());
    }

    /** The tiles that hold pixels of a region, row by row. */
    public List<Integer> tilesIn(Rect region) {
        Rect cells = region.cells(tileLatents * LATENT_SIZE);
        List<Integer> tiles = new ArrayList<>();
        for (int row = cells.y(); row < cells.bottom(); row++) {
            for (int column = cells.x(); column < cells.right(); column++) {
                tiles.add(row * columns() + column);
            }
        }
        return tiles;
    }
}
