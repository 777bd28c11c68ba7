package io.github.elic4j.internal.engine;

import io.github.elic4j.internal.model.Architecture;
import io.github.elic4j.internal.model.Layer;
import io.github.elic4j.internal.model.Layer.Conv;
import io.github.elic4j.internal.pixels.Rect;
import io.github.elic4j.internal.pixels.RgbSource;
import io.github.elic4j.internal.runtime.Workers;
import java.util.List;

/** g_a: a picture to y, from top to bottom. The picture's edge is repeated up to a whole latent. */
public final class Analysis {
    static final int RGB = 3;
    /** The channels of a position that holds 2x2 pixels. */
    static final int FOLDED = 4 * RGB;

    private final Pipeline pipeline;
    private final Workers workers;
    private final RgbSource picture;
    private final int width;
    private final int height;
    private final float[] levels = new float[256];
    private final byte[][] lines;

    public Analysis(Session session, int width, int height, RgbSource picture) {
        this.workers = session.workers();
        this.picture = picture;
        this.width = width;
        this.height = height;
        for (int level = 0; level < levels.length; level++) {
            levels[level] = level / 255f - session.network().settings().inputOffset();
        }
        Rect folded = Rect.ofSize(width, height).cells(Architecture.LATENT_SIZE).times(Architecture.LATENT_SIZE / 2);
        this.lines = new byte[workers.threads()][2 * RGB * folded.width()];
        List<Layer> layers = session.network().architecture().analysis().layers();
        session.pack(session.network().architecture().analysis().convs());
        Conv first = (Conv) layers.get(0);
        pipeline = new Pipeline(session, folded, FOLDED, 1, this::fill);
        pipeline.add(first, folded, first.out());
        pipeline.add(new Layer.Sequence(layers.subList(1, layers.size())));
    }

    /** A map that holds at least the rows of y from {@code top} to {@code bottom}. Rows above are gone for good. */
    public FeatureMap rows(int top, int bottom) {
        pipeline.release(top);
        return pipeline.pull(bottom);
    }

    private void fill(FeatureMap map, Rect band) {
        workers.forEach(band.height(), (row, worker) -> {
            int y = band.y() + row;
            byte[] line = lines[worker];
            for (int half = 0; half < 2; half++) {
                picture.readRgb(0, Math.min(2 * y + half, height - 1), width, line);
                for (int i = RGB * width; i < line.length; i++) {
                    line[i] = line[i - RGB];
                }
                spread(line, map, y, half * FOLDED / 2);
            }
        });
    }

    private void spread(byte[] line, FeatureMap map, int y, int firstChannel) {
        float[] data = map.data(y);
        int start = map.index(0, y) + firstChannel;
        for (int x = 0; x < map.width(); x++) {
            int at = start + map.columnOffset(x);
            for (int i = 0; i < FOLDED / 2; i++) {
                data[at + i] = levels[line[x * (FOLDED / 2) + i] & 0xff];
            }
        }
    }
}
