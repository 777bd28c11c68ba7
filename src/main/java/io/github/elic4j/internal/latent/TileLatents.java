package io.github.elic4j.internal.latent;

import static io.github.elic4j.internal.model.Architecture.HYPER_SIZE;

import io.github.elic4j.internal.engine.FeatureMap;
import io.github.elic4j.internal.engine.Session;
import io.github.elic4j.internal.pixels.Rect;

/** The y of one tile, which only an encoder has: a window on the map that g_a is writing. Positions count from the tile's corner. */
record TileLatents(FeatureMap picture, Rect tile) {
    /** Sets the run's residuals to (y - μ) / Δ. */
    void findResiduals(LatentRun run) {
        for (int position = 0; position < run.positions; position++) {
            int y = tile.y() + run.y(position);
            int at = picture.index(tile.x() + run.x(position), y) + run.firstChannel;
            System.arraycopy(picture.data(y), at, run.residuals, position * run.channels, run.channels);
        }
        float[] residuals = run.residuals;
        float[] means = run.means;
        float[] steps = run.steps;
        for (int i = 0, length = run.length(); i < length; i++) {
            residuals[i] = (residuals[i] - means[i]) / steps[i];
        }
        run.requireFinite(residuals);
    }

    /** What h_a reads. The edge is repeated up to a whole position of z: zeros would make σ far too small along it. */
    FeatureMap paddedCopy(Session session) {
        Rect area = tile.cells(HYPER_SIZE).times(HYPER_SIZE);
        FeatureMap padded = session.newMap(area.width(), area.height(), picture.channels());
        session.workers().forEach(area.height(), (y, worker) -> {
            int row = tile.y() + Math.min(y, tile.height() - 1);
            padded.copyFrom(picture, new Rect(tile.x(), row, tile.width(), 1), 0, y);
            for (int x = tile.width(); x < area.width(); x++) {
                padded.copyFrom(picture, new Rect(tile.right() - 1, row, 1, 1), x, y);
            }
        });
        return padded;
    }
}
