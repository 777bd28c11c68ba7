package io.github.elic4j.internal.engine;

import static io.github.elic4j.internal.engine.Analysis.FOLDED;
import static io.github.elic4j.internal.engine.FeatureMap.PATCH;
import static io.github.elic4j.internal.model.Architecture.RGB;

import io.github.elic4j.internal.engine.kernel.Arena;
import io.github.elic4j.internal.model.Architecture;
import io.github.elic4j.internal.model.Layer;
import io.github.elic4j.internal.model.Layer.Conv;
import io.github.elic4j.internal.pixels.Rect;
import io.github.elic4j.internal.pixels.RgbSink;
import java.util.Arrays;
import java.util.List;

/**
 * g_s: ŷ to a region of the picture, with the very bits that the whole picture has there.
 *
 * <p>Each layer reads a little beyond what it writes, so a region needs a wider area of every map before it. In exact arithmetic a 3x3
 * layer would need one more position on each side. Winograd's method mixes all the inputs of a patch, and its rounding errors with
 * them, so here each such layer needs a whole patch more.
 */
public final class Synthesis {

    private final Session session;
    private final Rect region;
    private final List<Layer> layers;
    /** The area that each layer reads, and last that of the folded picture. */
    private final Rect[] areas;

    /** Plans the synthesis of a region of pixels from a ŷ of this size. */
    public Synthesis(Session session, int latentWidth, int latentHeight, Rect region) {
        this(session, latentWidth, latentHeight, region, true);
    }

    /** Like the constructor, with a margin of one position for each layer and not a patch. A few samples differ by 1 from a full decode. */
    public static Synthesis withinOne(Session session, int latentWidth, int latentHeight, Rect region) {
        return new Synthesis(session, latentWidth, latentHeight, region, false);
    }

    private Synthesis(Session session, int latentWidth, int latentHeight, Rect region, boolean sameBits) {
        this.session = session;
        this.region = region;
        this.layers = session.network().architecture().synthesis().layers();
        this.areas = new Rect[layers.size() + 1];
        // Going backwards from the picture, all layers at one resolution share one area. It is known once the
        // upsampling before them is reached, or ŷ itself at i = -1.
        Rect whole = Rect.ofSize(latentWidth, latentHeight).times(Architecture.LATENT_SIZE / 2);
        Rect needed = sameBits
                ? region.cells(2).grow(PATCH)
                : region.grow(layers.getLast().reach()).cells(2);
        int end = areas.length;
        for (int i = layers.size() - 2; i >= -1; i--) {
            if (i >= 0 && !(layers.get(i) instanceof Conv)) {
                needed = needed.grow((sameBits ? PATCH : 1) * layers.get(i).reach());
                continue;
            }
            // An upsampling turns a patch into 2x2 patches, so its output must start and end on that coarser grid.
            int grid = i >= 0 ? 2 * PATCH : PATCH;
            Rect area = needed.cells(grid).times(grid).intersect(whole);
            Arrays.fill(areas, i + 1, end, area);
            end = i + 1;
            whole = whole.cells(2);
            needed = sameBits || i < 0
                    ? area.cells(2).grow(PATCH)
                    : needed.grow(layers.get(i).reach()).cells(2);
        }
    }

    /** The part of ŷ that it reads. */
    public Rect latents() {
        return areas[0];
    }

    /** Runs it. The source is asked for bands of ŷ that end at multiples of {@code rowMultiple}, itself one of 4. */
    public void run(int rowMultiple, RowSource latents, RgbSink picture) {
        Pipeline pipeline = pipeline(rowMultiple, latents);
        byte[][] lines = new byte[session.workers().threads()][RGB * region.width()];
        for (int y = region.y(); y < region.bottom(); ) {
            int top = y;
            FeatureMap map = pipeline.pull(top / 2 + 1);
            y = Math.min(region.bottom(), 2 * pipeline.computedRows());
            int bottom = y;
            // A position holds two rows of pixels, so one task takes both.
            session.workers().forEachInShares((bottom + 1) / 2 - top / 2, (pair, worker) -> {
                int first = 2 * (top / 2 + pair);
                for (int row = Math.max(first, top); row < Math.min(first + 2, bottom); row++) {
                    gather(map, row, lines[worker]);
                    picture.write(region.x(), row, region.width(), lines[worker]);
                }
            });
            pipeline.release(y / 2);
        }
    }

    /** Its output is x̂ less the input offset, with 2x2 pixels in each position. */
    Pipeline pipeline(int rowMultiple, RowSource latents) {
        Architecture architecture = session.network().architecture();
        session.pack(architecture.synthesis().convs());
        Pipeline pipeline = new Pipeline(session, areas[0], architecture.latentChannels(), rowMultiple, latents);
        for (int i = 0; i < layers.size(); i++) {
            if (layers.get(i) instanceof Conv conv) {
                pipeline.add(conv, areas[i + 1], i == layers.size() - 1 ? FOLDED : conv.out());
            } else {
                pipeline.add(layers.get(i));
            }
        }
        return pipeline;
    }

    /** Unfolds one row of pixels from the last map, and rounds it to bytes. */
    private void gather(FeatureMap map, int y, byte[] line) {
        float offset = session.network().settings().inputOffset();
        float[] data = map.data(y / 2);
        int start = map.index(map.area().x(), y / 2) + y % 2 * (FOLDED / 2);
        // The pixels of a patch's row are adjacent but for the step from one position to the next.
        for (int x = region.x(), to = 0; to < line.length; ) {
            int patch = start + map.columnOffset(x >> 1 & -PATCH);
            for (int i = x % (2 * PATCH); i < 2 * PATCH && to < line.length; i++, x++, to += RGB) {
                int at = patch + (i >> 1) * Arena.LINE + (i & 1) * RGB;
                line[to] = sample(data[at] + offset);
                line[to + 1] = sample(data[at + 1] + offset);
                line[to + 2] = sample(data[at + 2] + offset);
            }
        }
    }

    private static byte sample(float value) {
        return (byte) Math.clamp((int) (value * 255 + 0.5f), 0, 255);
    }
}
