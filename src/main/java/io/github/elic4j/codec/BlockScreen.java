package io.github.elic4j.codec;

import static io.github.elic4j.model.Architecture.LATENT_SIZE;

import io.github.elic4j.engine.Workers;

/** Tells from the pixels alone which blocks the bundled model might ruin: those with one-pixel detail. */
final class BlockScreen {
    private BlockScreen() {}

    static boolean[] suspects(Layout layout, RgbSource picture, Quality quality, Workers workers) {
        int columns = Layout.blocks(layout.width());
        boolean[] suspects = new boolean[columns * Layout.blocks(layout.height())];
        double floor = BlockFloor.rmsError(quality);
        workers.forEach(Layout.blocks(layout.height()), (row, worker) -> {
            byte[] above = new byte[3 * layout.width()];
            byte[] below = new byte[3 * layout.width()];
            long[] energy = new long[columns];
            for (int y = row * LATENT_SIZE; y < Math.min(layout.height(), (row + 1) * LATENT_SIZE); y += 2) {
                picture.read(0, y, layout.width(), above);
                picture.read(0, Math.min(y + 1, layout.height() - 1), layout.width(), below);
                for (int i = 0; i + 5 < above.length; i += 6) {
                    int r = (above[i] & 255) - (above[i + 1] & 255);
                    int across = r - (above[i + 3] & 255) + (above[i + 4] & 255);
                    int down = r - (below[i] & 255) + (below[i + 1] & 255);
                    int diagonal =
                            (above[i + 1] & 255) - (above[i + 4] & 255) - (below[i + 1] & 255) + (below[i + 4] & 255);
                    energy[i / 48] += across * across + down * down + diagonal * diagonal / 4;
                }
            }
            for (int x = 0; x < columns; x++) {
                suspects[row * columns + x] = energy[x] > 256 * floor * floor;
            }
        });
        return suspects;
    }
}
