package io.github.elic4j.internal.engine;

import static io.github.elic4j.internal.model.Architecture.RGB;

import io.github.elic4j.internal.engine.weights.MergedStem;
import io.github.elic4j.internal.model.Architecture;
import io.github.elic4j.internal.model.Layer;
import io.github.elic4j.internal.model.Layer.Conv;
import io.github.elic4j.internal.pixels.Rect;
import io.github.elic4j.internal.pixels.RgbSource;
import io.github.elic4j.internal.runtime.Workers;
import java.util.List;

/** g_a: a picture to y, from top to bottom. The picture's edge is repeated up to a whole latent. */
public final class Analysis {
    /** The channels of a position that holds 2x2 pixels. */
    static final int FOLDED = 4 * RGB;

    private final Pipeline pipeline;
    private final Workers workers;
    private final RgbSource picture;
    private final Rect pixels;
    private final float[] levels = new float[256];
    private final byte[][] lines;

    /**
     * @param whole the full picture, whose size decides whether to use a {@link MergedStem}
     * @param pixels the columns to analyse, from the corner of a patch of y on; see {@link #margin}
     */
    public Analysis(Session session, Rect whole, Rect pixels, RgbSource picture) {
        this.workers = session.workers();
        this.picture = picture;
        this.pixels = pixels;
        for (int level = 0; level < levels.length; level++) {
            levels[level] = level / 255f - session.network().settings().inputOffset();
        }
        Rect folded = pixels.cells(Architecture.LATENT_SIZE).times(Architecture.LATENT_SIZE / 2);
        this.lines = new byte[workers.threads()][2 * RGB * folded.width()];
        List<Layer> layers = session.network().architecture().analysis().layers();
        boolean merged = MergedStem.suits(session.network().architecture(), whole.area());
        Layer.Sequence rest = new Layer.Sequence(layers.subList(merged ? MergedStem.LAYERS : 1, layers.size()));
        session.pack(rest.convs());
        pipeline = new Pipeline(session, folded, FOLDED, 1, this::fill);
        if (merged) {
            pipeline.add(session.stem());
        } else {
            Conv first = (Conv) layers.getFirst();
            pipeline.add(first, folded, first.out());
        }
        pipeline.add(rest);
    }

    /**
     * How many latents from a cut edge y has the very bits of the whole picture's. Each layer reaches a whole patch, for the reason
     * that {@link Synthesis} gives.
     */
    public static int margin(Architecture architecture) {
        List<Layer> layers = architecture.analysis().layers();
        int positions = 0;
        for (int i = layers.size() - 1; i >= 0; i--) {
            positions = layers.get(i) instanceof Conv conv
                    ? conv.stride() * (wholePatches(positions) + conv.kernel() / 2)
                    : positions + FeatureMap.PATCH * layers.get(i).reach();
        }
        return wholePatches(Math.ceilDiv(positions, Architecture.LATENT_SIZE));
    }

    private static int wholePatches(int positions) {
        return Math.ceilDiv(positions, FeatureMap.PATCH) * FeatureMap.PATCH;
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
                picture.readRgb(pixels.x(), Math.min(2 * y + half, pixels.height() - 1), pixels.width(), line);
                for (int i = RGB * pixels.width(); i < line.length; i++) {
                    line[i] = line[i - RGB];
                }
                spread(line, map, y, half * FOLDED / 2);
            }
        });
    }

    private void spread(byte[] line, FeatureMap map, int y, int firstChannel) {
        float[] data = map.data(y);
        int start = map.index(map.area().x(), y) + firstChannel;
        for (int x = 0; x < map.width(); x++) {
            int at = start + map.columnOffset(map.area().x() + x);
            for (int i = 0; i < FOLDED / 2; i++) {
                data[at + i] = levels[line[x * (FOLDED / 2) + i] & 0xff];
            }
        }
    }
}
