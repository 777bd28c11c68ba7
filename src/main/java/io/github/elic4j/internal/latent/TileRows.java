package io.github.elic4j.internal.latent;

import io.github.elic4j.internal.container.TileGrid;
import io.github.elic4j.internal.engine.FeatureMap;
import io.github.elic4j.internal.engine.RowSource;
import io.github.elic4j.internal.engine.Session;
import io.github.elic4j.internal.pixels.Rect;
import io.github.elic4j.internal.runtime.Errands;
import io.github.elic4j.internal.runtime.Spread;
import io.github.elic4j.internal.runtime.Workers;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decodes the tiles under an area of ŷ for g_s, a row of tiles ahead of it. */
final class TileRows implements RowSource, AutoCloseable {
    /** Decodes one tile. */
    interface Decoder {
        FeatureMap decode(Session session, int tile);
    }

    private final Session session;
    private final TileGrid grid;
    private final Rect area;
    private final Rect tiles;
    private final Spread spread;
    private final Decoder decoder;

    /** The row that is being decoded, and the maps that its tiles go into. */
    private @Nullable Errands ahead;

    private final List<FeatureMap> decoded = new ArrayList<>();

    TileRows(Session session, TileGrid grid, Rect area, Spread spread, Decoder decoder) {
        this.session = session;
        this.grid = grid;
        this.area = area;
        this.tiles = area.cells(grid.tileLatents());
        this.spread = spread;
        this.decoder = decoder;
    }

    @Override
    public void fill(FeatureMap map, Rect band) {
        Rect rows = band.cells(grid.tileLatents());
        for (int row = rows.y(); row < rows.bottom(); row++) {
            if (ahead == null) {
                // Nothing else can run before the first row, so it goes straight into the map.
                int now = row;
                Errands.run(
                        session.workers(),
                        spread,
                        tiles.width(),
                        (i, workers) -> decode(tile(now, i), workers, map, 0, 0));
            } else {
                ahead.finish();
                ahead = null;
                for (int i = 0; i < tiles.width(); i++) {
                    Rect place = grid.latents(tile(row, i));
                    decoded.get(i).copyTo(map, place, place.intersect(area), 0, 0, session.workers());
                }
                decoded.forEach(FeatureMap::release);
                decoded.clear();
            }
            if (spread.atOnce() > 0 && row + 1 < tiles.bottom()) {
                begin(row + 1);
            }
        }
    }

    private void begin(int row) {
        for (int i = 0; i < tiles.width(); i++) {
            Rect place = grid.latents(tile(row, i));
            decoded.add(session.newMap(
                    place.width(),
                    place.height(),
                    session.network().architecture().latentChannels()));
        }
        ahead = Errands.begin(session.workers(), spread, tiles.width(), (i, workers) -> {
            Rect place = grid.latents(tile(row, i));
            decode(tile(row, i), workers, decoded.get(i), place.x(), place.y());
        });
    }

    /** Into a map whose position (0, 0) stands for ({@code x}, {@code y}). */
    private void decode(int tile, Workers workers, FeatureMap into, int x, int y) {
        session.on(workers, own -> {
            Rect place = grid.latents(tile);
            FeatureMap yHat = decoder.decode(own, tile);
            yHat.copyTo(into, place, place.intersect(area), x, y, workers);
            yHat.release();
        });
    }

    private int tile(int row, int index) {
        return row * grid.columns() + tiles.x() + index;
    }

    @Override
    public void close() {
        if (ahead != null) {
            ahead.close();
        }
    }
}
