package io.github.elic4j.engine;

import static io.github.elic4j.engine.Analysis.FOLDED;
import static io.github.elic4j.engine.Analysis.RGB;
import static io.github.elic4j.engine.FeatureMap.BLOCK;

import io.github.elic4j.model.Architecture;
import io.github.elic4j.model.Layer;
import io.github.elic4j.model.Layer.Attention;
import io.github.elic4j.model.Layer.Conv;
import java.util.Arrays;
import java.util.List;

/** g_s: ŷ to a region of the picture, with the very bits that the whole picture has there. */
public final class Synthesis {
    /** Takes the region's part of one row as interleaved RGB. It is called from several threads. */
    public interface Picture {
        void write(int y, byte[] rgb);
    }

    private final Session session;
    private final Rect region;
    private final List<Layer> layers;
    /** The area that each layer reads, and last that of the folded picture. */
    private final Rect[] areas;

    /** Plans the synthesis of a region of pixels from a ŷ of this size. */
    public Synthesis(Session session, int latentWidth, int latentHeight, Rect region) {
        this.session = session;
        this.region = region;
        this.layers = session.network().architecture().synthesis().layers();
        this.areas = new Rect[layers.size() + 1];
        // Backwards, one resolution at a time. Rounding ties each output to its whole tile, so a layer's halo is a
        // block.
        Rect whole = Rect.ofSize(latentWidth, latentHeight).times(Architecture.LATENT_SIZE / 2);
        Rect needed = region.cells(2).grow(BLOCK);
        int end = areas.length;
        for (int i = layers.size() - 2; i >= -1; i--) {
            if (i >= 0 && !(layers.get(i) instanceof Conv)) {
                needed = needed.grow(BLOCK * depth(layers.get(i)));
                continue;
            }
            int grid = i >= 0 ? 2 * BLOCK : BLOCK;
            Rect area = needed.cells(grid).times(grid).intersect(whole);
            Arrays.fill(areas, i + 1, end, area);
            end = i + 1;
            whole = whole.cells(2);
            needed = area.cells(2).grow(BLOCK);
        }
    }

    private static int depth(Layer block) {
        return block instanceof Attention attention ? attention.trunk().layers().size() : 1;
    }

    /** Runs it. The source is asked for bands of ŷ that end at multiples of {@code rowMultiple}, itself one of 4. */
    public void run(int rowMultiple, RowSource latents, Picture picture) {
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
                    picture.write(row, lines[worker]);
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

    private void gather(FeatureMap map, int y, byte[] line) {
        float offset = session.network().settings().inputOffset();
        float[] data = map.data(y / 2);
        int start = map.index(map.area().x(), y / 2) + y % 2 * (FOLDED / 2);
        // The pixels of a block's row are adjacent but for the step from one position to the next.
        for (int x = region.x(), to = 0; to < line.length; ) {
            int block = start + map.columnOffset(x >> 1 & -BLOCK);
            for (int i = x % (2 * BLOCK); i < 2 * BLOCK && to < line.length; i++, x++, to += RGB) {
                int at = block + (i >> 1) * Memory.LINE + (i & 1) * RGB;
                line[to] = sample(data[at] + offset);
                line[to + 1] = sample(data[at + 1] + offset);
                line[to + 2] = sample(data[at + 2] + offset);
            }
        }
    }

    private static byte sample(float value) {
        return (byte) Math.min(255, Math.max(0, (int) (value * 255 + 0.5f)));
    }
}
