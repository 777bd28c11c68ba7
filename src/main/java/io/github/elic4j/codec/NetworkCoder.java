package io.github.elic4j.codec;

import io.github.elic4j.ElicException;
import io.github.elic4j.engine.Analysis;
import io.github.elic4j.engine.Engine;
import io.github.elic4j.engine.FeatureMap;
import io.github.elic4j.engine.HeapEstimate;
import io.github.elic4j.engine.Rect;
import io.github.elic4j.engine.RowSource;
import io.github.elic4j.engine.Session;
import io.github.elic4j.engine.Synthesis;
import io.github.elic4j.engine.Workers;
import io.github.elic4j.model.Architecture;
import io.github.elic4j.model.Network;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** RGB to one range-coded stream per tile, and back. Thread-safe; it holds the packed weights, so keep it. */
public final class NetworkCoder {
    private static final int KEPT_RATES = 16;
    /** About as many latents as g_s reads around a region. */
    private static final int REGION_HALO = 32;

    /** Takes the tiles in order, on the calling thread and between steps, so it may use the workers. */
    public interface CodedTile {
        /** {@code yHat} starts at (0, 0), and is valid only during the call. */
        void accept(int tile, byte[] stream, FeatureMap yHat);
    }

    private final Engine engine;
    private final Map<Double, Quantization> quantizations = new ConcurrentHashMap<>();

    public NetworkCoder(Network network) {
        this(new Engine(network));
    }

    NetworkCoder(Engine engine) {
        this.engine = engine;
    }

    /** Encodes at a rate from 0 to 1. */
    public void encode(TileGrid grid, double rate, RgbSource picture, Workers workers, CodedTile out)
            throws ElicException {
        estimate(grid, rate, picture, workers, out, null);
    }

    /** Encodes, and shows the observer what each loop spends. */
    public void estimate(
            TileGrid grid,
            double rate,
            RgbSource picture,
            Workers workers,
            CodedTile out,
            @Nullable RateObserver observer)
            throws ElicException {
        try (Session session = engine.open(rate, workers)) {
            Quantization quantization = quantization(session);
            SerialLoop loop = new SerialLoop(session, quantization);
            Analysis analysis = new Analysis(
                    session, grid.width(), grid.height(), (y, rgb) -> picture.read(0, y, grid.width(), rgb));
            for (int index = 0; index < grid.count(); index++) {
                Rect tile = grid.latents(index);
                FeatureMap latents = analysis.rows(tile.y(), tile.bottom());
                try (LatentWriter writer = new LatentWriter(session, quantization, latents, tile)) {
                    ObservedTile observed =
                            observer == null ? null : new ObservedTile(writer, quantization, tile, observer);
                    SerialLoop.Symbols symbols = observed == null ? writer : observed;
                    FeatureMap hyper = loop.hyperFeatures(tile, symbols);
                    FeatureMap yHat = loop.latents(tile, hyper, symbols);
                    if (observed != null) {
                        observed.runOpenLoop(session, loop, hyper, latents);
                    }
                    hyper.release();
                    out.accept(index, writer.finish(), yHat);
                    yHat.release();
                }
            }
        } catch (SerialLoop.Diverged e) {
            throw new ElicException(ElicException.Reason.BAD_MODEL, "the model predicts values that are not finite", e);
        }
    }

    /** Decodes a region of pixels to the very samples of a full decode, asking only for the streams that it needs. */
    public void decode(
            TileGrid grid, double rate, IntFunction<ByteBuffer> streams, Rect region, RgbSink out, Workers workers)
            throws ElicException {
        try (Session session = engine.open(rate, workers)) {
            SerialLoop loop = new SerialLoop(session, quantization(session));
            RowSource latents = (map, band) -> {
                Rect tiles = band.cells(grid.tileLatents());
                for (int row = tiles.y(); row < tiles.bottom(); row++) {
                    for (int column = tiles.x(); column < tiles.right(); column++) {
                        int index = row * grid.columns() + column;
                        Rect tile = grid.latents(index);
                        FeatureMap yHat = loop.decode(tile, streams.apply(index));
                        copy(yHat, tile, map, tile.intersect(band), workers);
                        yHat.release();
                    }
                }
            };
            synthesize(session, grid.latents(), grid.tileLatents(), latents, region, out);
        } catch (SerialLoop.Diverged e) {
            throw new ElicException(
                    ElicException.Reason.DAMAGED,
                    "the file is damaged: its latents lead to values that are not finite",
                    e);
        }
    }

    /** One tile's ŷ, from a stream that {@link #encode} wrote. */
    FeatureMap latents(Rect tile, double rate, ByteBuffer stream, Workers workers) {
        try (Session session = engine.open(rate, workers)) {
            FeatureMap yHat = new SerialLoop(session, quantization(session)).decode(tile, stream);
            FeatureMap copy = new FeatureMap(yHat.width(), yHat.height(), yHat.channels());
            copy.copyFrom(yHat, yHat.area(), 0, 0);
            return copy;
        }
    }

    /** g_s of a map taken as a whole picture. Eight latents in from a cut edge, it is within 1 of the real decode. */
    public void synthesize(FeatureMap yHat, double rate, Rect pixels, RgbSink out, Workers workers) {
        try (Session session = engine.open(rate, workers)) {
            RowSource latents = (map, band) -> copy(yHat, yHat.area(), map, band, workers);
            synthesize(session, yHat.area(), Architecture.HYPER_SIZE, latents, pixels, out);
        }
    }

    private static void synthesize(
            Session session, Rect size, int rowMultiple, RowSource latents, Rect region, RgbSink out) {
        new Synthesis(session, size.width(), size.height(), region)
                .run(rowMultiple, latents, (y, rgb) -> out.write(region.x(), y, region.width(), rgb));
    }

    /** Copies part of the picture's latents from a map that stands for {@code place}. */
    private static void copy(FeatureMap from, Rect place, FeatureMap to, Rect part, Workers workers) {
        workers.forEach(
                part.height(),
                (row, worker) -> to.copyFrom(
                        from,
                        new Rect(part.x() - place.x(), part.y() - place.y() + row, part.width(), 1),
                        part.x(),
                        part.y() + row));
    }

    /** About the most heap that encoding takes, weights included. */
    public long encodeHeapBytes(TileGrid grid, int threads) {
        return HeapEstimate.bytes(engine.network().architecture(), true, grid.latents(), grid.tileLatents(), threads);
    }

    /** The same for decoding a region of pixels. */
    public long decodeHeapBytes(TileGrid grid, Rect region, int threads) {
        Rect latents = region.cells(Architecture.LATENT_SIZE).grow(REGION_HALO).intersect(grid.latents());
        return HeapEstimate.bytes(engine.network().architecture(), false, latents, grid.tileLatents(), threads);
    }

    private Quantization quantization(Session session) {
        Quantization known = quantizations.get(session.rate());
        if (known == null) {
            known = new Quantization(session.network(), session.rate(), session.workers());
            if (quantizations.size() >= KEPT_RATES) {
                quantizations.clear();
            }
            quantizations.put(session.rate(), known);
        }
        return known;
    }
}
