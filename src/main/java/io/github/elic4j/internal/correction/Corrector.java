package io.github.elic4j.internal.correction;

import static io.github.elic4j.internal.model.Architecture.LATENT_SIZE;

import io.github.elic4j.internal.container.Header;
import io.github.elic4j.internal.container.TileGrid;
import io.github.elic4j.internal.correction.TileCorrections.Block;
import io.github.elic4j.internal.engine.FeatureMap;
import io.github.elic4j.internal.latent.NetworkCoder;
import io.github.elic4j.internal.model.Architecture;
import io.github.elic4j.internal.pixels.PixelSource;
import io.github.elic4j.internal.pixels.Rect;
import io.github.elic4j.internal.pixels.RgbSink;
import io.github.elic4j.internal.runtime.MemoryBudget;
import io.github.elic4j.internal.runtime.ProgressMeter;
import io.github.elic4j.internal.runtime.Workers;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/**
 * Finds the corrections once all tiles are coded, so that g_a and g_s never hold memory together. It synthesises
 * windows around the suspect blocks alone. Windows are in latents, which are also the blocks.
 */
public final class Corrector {

    /** About what the margin around a window costs, in latents a side: the early layers are cheap. */
    private static final int COST_MARGIN = 3;
    /** Suspects are first gathered in cells of this many blocks a side. */
    private static final int CELL = 8;

    private final Header header;
    private final TileGrid grid;
    private final PixelSource picture;
    private final NetworkCoder network;
    private final Workers workers;
    private final List<List<Rect>> windows = new ArrayList<>();
    /** For each tile, the windows that have yet to copy from its ŷ. */
    private final List<Set<Rect>> readers = new ArrayList<>();

    private final Map<Rect, FeatureMap> yHats = new HashMap<>();

    /** The latents around a window that g_s reads. */
    private final int margin;

    /** Windows keep their ŷ from encoding until this is spent. The rest is decoded again. */
    private long bytesToKeep;

    /** @param suspects which blocks might be under the floor, row by row */
    public Corrector(Header header, PixelSource picture, NetworkCoder network, Workers workers, boolean[] suspects) {
        bytesToKeep = MemoryBudget.keptLatentBytes();
        margin = network.network().architecture().synthesisReach();
        this.header = header;
        this.grid = header.grid();
        this.picture = picture;
        this.network = network;
        this.workers = workers;
        for (int tile = 0; tile < grid.count(); tile++) {
            windows.add(windowsOver(grid.latents(tile), suspects));
            readers.add(new LinkedHashSet<>());
        }
        for (List<Rect> ofTile : windows) {
            for (Rect window : ofTile) {
                sourcesOf(window).forEach(source -> readers.get(source).add(window));
            }
        }
    }

    /** The most that the copies of ŷ take: those that are kept, and the windows of the three tiles that one decoded tile borders on. */
    public static long mostBytes(TileGrid grid, Architecture architecture) {
        Rect window = grid.latents(0).grow(architecture.synthesisReach());
        long perTile = 2 * window.area() * architecture.latentChannels() * Float.BYTES;
        return Math.min(perTile * grid.count(), MemoryBudget.keptLatentBytes() + 3 * perTile);
    }

    private List<Rect> windowsOver(Rect tile, boolean[] suspects) {
        int columns = grid.latents().width();
        Map<Integer, Rect> cells = new TreeMap<>();
        for (int y = tile.y(); y < tile.bottom(); y++) {
            for (int x = tile.x(); x < tile.right(); x++) {
                if (suspects[y * columns + x]) {
                    cells.merge(y / CELL * columns + x / CELL, new Rect(x, y, 1, 1), Corrector::union);
                }
            }
        }
        List<Rect> merged = new ArrayList<>();
        for (Rect cell : cells.values()) {
            Rect window = cell;
            for (int i = 0; i < merged.size(); i++) {
                if (cost(union(window, merged.get(i))) <= cost(window) + cost(merged.get(i))) {
                    window = union(window, merged.remove(i));
                    i = -1;
                }
            }
            merged.add(window);
        }
        boolean wholeIsCheaper = merged.stream().mapToInt(Corrector::cost).sum() > cost(tile);
        return wholeIsCheaper ? List.of(tile) : merged;
    }

    private static Rect union(Rect a, Rect b) {
        int x = Math.min(a.x(), b.x());
        int y = Math.min(a.y(), b.y());
        return new Rect(x, y, Math.max(a.right(), b.right()) - x, Math.max(a.bottom(), b.bottom()) - y);
    }

    private static int cost(Rect window) {
        return (window.width() + 2 * COST_MARGIN) * (window.height() + 2 * COST_MARGIN);
    }

    private Rect withMargin(Rect window) {
        return window.grow(margin).intersect(grid.latents());
    }

    private List<Integer> sourcesOf(Rect window) {
        return grid.tilesIn(withMargin(window).times(LATENT_SIZE));
    }

    /** Takes a tile's ŷ as the encoder passes it. */
    public void offer(int tile, FeatureMap yHat) {
        for (Rect window : List.copyOf(readers.get(tile))) {
            Rect area = withMargin(window);
            long bytes =
                    yHats.containsKey(window) ? 0 : (long) area.width() * area.height() * yHat.channels() * Float.BYTES;
            if (bytes <= bytesToKeep) {
                bytesToKeep -= bytes;
                copyToWindow(tile, yHat, window);
            }
        }
    }

    private void copyToWindow(int tile, FeatureMap yHat, Rect window) {
        Rect area = withMargin(window);
        Rect part = grid.latents(tile).intersect(area);
        yHats.computeIfAbsent(window, first -> new FeatureMap(area.width(), area.height(), yHat.channels()))
                .copyFrom(yHat, part.within(grid.latents(tile)), part.x() - area.x(), part.y() - area.y());
        readers.get(tile).remove(window);
    }

    /** Hands over a window's ŷ, after decoding the tiles that it has no copy from. */
    private FeatureMap takeYHat(Rect window, List<byte[]> colour) {
        for (int source : sourcesOf(window)) {
            if (readers.get(source).contains(window)) {
                FeatureMap yHat = network.latents(header, source, ByteBuffer.wrap(colour.get(source)), workers);
                // Keeping it for later rows of tiles too would take memory in step with the picture's width.
                for (Rect reader : List.copyOf(readers.get(source))) {
                    if (reader.y() / grid.tileLatents() == window.y() / grid.tileLatents()) {
                        copyToWindow(source, yHat, reader);
                    }
                }
            }
        }
        return Objects.requireNonNull(yHats.remove(window));
    }

    /** The corrections of each tile, given its network stream. They are empty where nothing needs correcting. */
    public List<byte[]> correct(List<byte[]> colour, ProgressMeter progress) {
        List<byte[]> streams = new ArrayList<>();
        for (int tile = 0; tile < grid.count(); tile++) {
            progress.report(tile / (double) grid.count());
            streams.add(correctTile(tile, colour));
        }
        return streams;
    }

    private byte[] correctTile(int tile, List<byte[]> colour) {
        if (windows.get(tile).isEmpty()) {
            return new byte[0];
        }
        Rect latents = grid.latents(tile);
        Block[] blocks = new Block[latents.width() * latents.height()];
        for (Rect window : windows.get(tile)) {
            byte[][] decoded = synthesize(window, takeYHat(window, colour));
            workers.forEach(window.height(), (row, worker) -> {
                int first = (window.y() + row - latents.y()) * latents.width() + window.x() - latents.x();
                System.arraycopy(correctRow(window, row, decoded), 0, blocks, first, window.width());
            });
        }
        return TileCorrections.encode(grid.pixels(tile), header.layout().channels(), blocks);
    }

    private Rect pixelsOf(Rect window) {
        return window.times(LATENT_SIZE).intersect(grid.pixels());
    }

    /** The rows that the decoder will give before corrections, to within 1. */
    private byte[][] synthesize(Rect window, FeatureMap yHat) {
        Rect pixels = pixelsOf(window).within(withMargin(window).times(LATENT_SIZE));
        byte[][] rows = new byte[pixels.height()][];
        RgbSink sink = (x, y, count, rgb) -> rows[y - pixels.y()] = rgb.clone();
        network.synthesize(
                yHat, header.quality(), pixels, header.layout().channels() == 1 ? sink.inGrey() : sink, workers);
        return rows;
    }

    private Block[] correctRow(Rect window, int row, byte[][] decoded) {
        Rect pixels = pixelsOf(new Rect(window.x(), window.y() + row, window.width(), 1));
        byte[][] original = new byte[pixels.height()][3 * pixels.width()];
        byte[][] alpha = new byte[pixels.height()][pixels.width()];
        boolean hasAlpha = header.layout().alpha();
        for (int y = 0; y < pixels.height(); y++) {
            picture.readRgb(pixels.x(), pixels.y() + y, pixels.width(), original[y]);
            if (hasAlpha) {
                picture.readAlpha(pixels.x(), pixels.y() + y, pixels.width(), alpha[y]);
            }
        }
        BlockFloor floor = new BlockFloor(header.quality(), header.layout().channels());
        Block[] blocks = new Block[window.width()];
        for (int block = 0, left = 0; block < blocks.length; block++, left += LATENT_SIZE) {
            for (int y = 0; y < pixels.height(); y++) {
                for (int x = left; x < Math.min(left + LATENT_SIZE, pixels.width()); x++) {
                    if (!hasAlpha || alpha[y][x] != 0) {
                        floor.add(x - left, y, original[y], decoded[row * LATENT_SIZE + y], 3 * x);
                    }
                }
            }
            blocks[block] = floor.finish();
        }
        return blocks;
    }
}
