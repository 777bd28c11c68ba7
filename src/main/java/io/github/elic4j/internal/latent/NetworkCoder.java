package io.github.elic4j.internal.latent;

import io.github.elic4j.ElicException;
import io.github.elic4j.Quantiser;
import io.github.elic4j.internal.container.Header;
import io.github.elic4j.internal.container.TileGrid;
import io.github.elic4j.internal.engine.Analysis;
import io.github.elic4j.internal.engine.Engine;
import io.github.elic4j.internal.engine.FeatureMap;
import io.github.elic4j.internal.engine.HeapEstimate;
import io.github.elic4j.internal.engine.RowSource;
import io.github.elic4j.internal.engine.Session;
import io.github.elic4j.internal.engine.Synthesis;
import io.github.elic4j.internal.engine.WindowProduct;
import io.github.elic4j.internal.engine.kernel.Kernels;
import io.github.elic4j.internal.entropy.RangeDecoder;
import io.github.elic4j.internal.entropy.RangeEncoder;
import io.github.elic4j.internal.model.Architecture;
import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.model.PreviewHead;
import io.github.elic4j.internal.model.Quality;
import io.github.elic4j.internal.model.Role;
import io.github.elic4j.internal.pixels.Rect;
import io.github.elic4j.internal.pixels.RgbSink;
import io.github.elic4j.internal.pixels.RgbSource;
import io.github.elic4j.internal.runtime.Errands;
import io.github.elic4j.internal.runtime.MemoryBudget;
import io.github.elic4j.internal.runtime.Need;
import io.github.elic4j.internal.runtime.Spread;
import io.github.elic4j.internal.runtime.Workers;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** RGB to one range-coded stream per tile, and back. Thread-safe; it holds the packed weights, so keep it. */
public final class NetworkCoder {
    private static final int KEPT_QUALITIES = 16;

    /** Takes each tile once and one at a time, in any order and on any thread. If there is only one, it may use the workers. */
    public interface CodedTile {
        /** {@code yHat} starts at (0, 0), and is valid only during the call. */
        void accept(int tile, byte[] stream, FeatureMap yHat);
    }

    private final Engine engine;
    private final Map<Integer, Steps> stepsByQuality = new ConcurrentHashMap<>();

    private final Strips strips;
    private final HeapEstimate heap;

    public NetworkCoder(Engine engine) {
        this(engine, new Strips(MemoryBudget.stripLatents()));
    }

    NetworkCoder(Engine engine, Strips strips) {
        this.engine = engine;
        this.strips = strips;
        this.heap = new HeapEstimate(engine);
    }

    public Network network() {
        return engine.network();
    }

    /** Lays out the weights that the first encode would, on this thread. */
    public void packForEncoding() {
        Architecture architecture = network().architecture();
        try (Workers alone = new Workers(Runnable::run, 1);
                Session session = engine.open(Quality.SINGLE_RATE, alone)) {
            session.pack(architecture.analysis().convs());
            session.pack(architecture.entropyModel().convs());
        }
    }

    /** Encodes as the header says. With an observer it also runs the open loop. */
    public void encode(
            Header header, RgbSource picture, Workers workers, @Nullable LatentObserver observer, CodedTile out)
            throws ElicException {
        TileGrid grid = header.grid();
        int margin = Analysis.margin(network().architecture()) * Architecture.LATENT_SIZE;
        for (Rect strip : strips.of(grid.pixels(), grid)) {
            // An observer hears of the tiles in order.
            try (Spread spread = observer == null
                            ? spread(grid, strip, workers.threads())
                            : Spread.inTurn(workers.threads());
                    Session session = open(header, workers)) {
                Analysis analysis =
                        new Analysis(session, grid.pixels(), strip.grow(margin).intersect(grid.pixels()), picture);
                encodeRows(
                        session,
                        grid,
                        strip,
                        analysis,
                        spread,
                        (own, index, y) -> encodeTile(own, quantiser(header), index, y, observer, out));
            } catch (Diverged e) {
                throw new ElicException(
                        ElicException.Reason.BAD_MODEL, "the model predicts values that are not finite", e);
            }
        }
    }

    private interface TileEncoder {
        void encode(Session session, int index, TileLatents y);
    }

    /** Codes each row of tiles while g_a makes the next. */
    private static void encodeRows(
            Session session, TileGrid grid, Rect strip, Analysis analysis, Spread spread, TileEncoder encoder) {
        Rect tiles = strip.cells(grid.tileLatents() * Architecture.LATENT_SIZE);
        for (int row = 0; row < tiles.height(); row++) {
            int first = row * grid.columns() + tiles.x();
            Rect rows = grid.latents(first);
            FeatureMap y = analysis.rows(rows.y(), rows.bottom()).presentRows();
            Errands.Errand tile = (i, workers) -> session.on(
                    workers, own -> encoder.encode(own, first + i, new TileLatents(y, grid.latents(first + i))));
            try (Errands coding = Errands.begin(session.workers(), spread, tiles.width(), tile)) {
                if (spread.atOnce() > 0) {
                    analysis.rows(rows.y(), rows.bottom() + grid.tileLatents());
                }
                coding.finish();
            }
        }
    }

    /** For the rows of tiles under some pixels. A single tile has nothing to run beside. */
    private Spread spread(TileGrid grid, Rect pixels, int threads) {
        Rect tiles = pixels.cells(grid.tileLatents() * Architecture.LATENT_SIZE);
        return tiles.area() == 1
                ? Spread.inTurn(threads)
                : heap.spread(pixels.cells(Architecture.LATENT_SIZE), grid.tileLatents(), tiles.width(), true, threads);
    }

    /** For the {@link #firstGroups} of this many tiles. */
    public Spread firstGroupsSpread(TileGrid grid, int tiles, int threads) {
        return tiles == 1
                ? Spread.inTurn(threads)
                : heap.spread(grid.latents(), grid.tileLatents(), tiles, false, threads);
    }

    private void encodeTile(
            Session session,
            RunQuantiser quantiser,
            int index,
            TileLatents y,
            @Nullable LatentObserver observer,
            CodedTile out) {
        if (observer != null) {
            observer.beginTile(y.tile(), y.picture());
        }
        Steps steps = steps(session);
        RangeEncoder coder = new RangeEncoder();
        FeatureMap yHat;
        try (EntropyModel model =
                new EntropyModel(session, steps, y.tile(), HyperLatents.encode(session, steps, y, coder, observer))) {
            yHat = SerialLoop.encode(model, quantiser, y, coder, observer);
            if (observer != null) {
                OpenLoop.estimate(model, quantiser, y, observer);
            }
        }
        byte[] stream = coder.finish();
        if (observer != null) {
            observer.endTile(stream.length);
        }
        synchronized (out) {
            out.accept(index, stream, yHat);
        }
        yHat.release();
    }

    private FeatureMap decodeTile(Session session, RunQuantiser quantiser, Rect tile, ByteBuffer stream) {
        Steps steps = steps(session);
        RangeDecoder coder = new RangeDecoder(stream);
        try (EntropyModel model =
                new EntropyModel(session, steps, tile, HyperLatents.decode(session, steps, tile, coder))) {
            return SerialLoop.decode(
                    model, quantiser, coder, network().architecture().groups().size());
        }
    }

    /** Decodes a region of pixels to the very samples of a full decode, asking only for the streams that it needs. */
    public void decode(Header header, IntFunction<ByteBuffer> streams, Rect region, RgbSink out, Workers workers)
            throws ElicException {
        for (Rect strip : strips.of(region, header.grid())) {
            decodeStrip(header, streams, strip, out, workers);
        }
    }

    private void decodeStrip(Header header, IntFunction<ByteBuffer> streams, Rect region, RgbSink out, Workers workers)
            throws ElicException {
        TileGrid grid = header.grid();
        try (Spread spread = spread(grid, region, workers.threads());
                Session session = open(header, workers)) {
            Synthesis synthesis = new Synthesis(
                    session, grid.latents().width(), grid.latents().height(), region);
            TileRows.Decoder decoder =
                    (own, tile) -> decodeTile(own, quantiser(header), grid.latents(tile), streams.apply(tile));
            try (TileRows latents = new TileRows(session, grid, synthesis.latents(), spread, decoder)) {
                synthesis.run(grid.tileLatents(), latents, out);
            }
        } catch (Diverged e) {
            throw damaged(e);
        }
    }

    private static ElicException damaged(Diverged cause) {
        return new ElicException(
                ElicException.Reason.DAMAGED,
                "the file is damaged: its latents lead to values that are not finite",
                cause);
    }

    /** Decodes only the first groups of a tile, and lends them out. It is for callbacks, so an {@link ElicException} comes wrapped. */
    public void firstGroups(
            Header header,
            int tile,
            ByteBuffer stream,
            int groups,
            Workers workers,
            BiConsumer<Session, WindowProduct.Inputs> reader) {
        Rect area = header.grid().latents(tile);
        RangeDecoder coder = new RangeDecoder(stream);
        // The later groups have most of the weights, so the layers are packed only as they are used.
        try (Session session = engine.open(header.quality(), workers)) {
            Steps steps = steps(session);
            FeatureMap hyper = HyperLatents.decode(session, steps, area, coder);
            FeatureMap yHat =
                    SerialLoop.decode(new EntropyModel(session, steps, area, hyper), quantiser(header), coder, groups);
            reader.accept(
                    session,
                    new WindowProduct.Inputs(
                            yHat, PreviewHead.channels(network().architecture(), groups)));
        } catch (Diverged e) {
            throw new UncheckedIOException(damaged(e));
        }
    }

    /** One tile's ŷ, from a stream that {@link #encode} wrote. */
    public FeatureMap latents(Header header, int tile, ByteBuffer stream, Workers workers) {
        try (Session session = open(header, workers)) {
            FeatureMap yHat =
                    decodeTile(session, quantiser(header), header.grid().latents(tile), stream);
            FeatureMap copy = new FeatureMap(yHat.width(), yHat.height(), yHat.channels());
            copy.copyFrom(yHat, yHat.area(), 0, 0);
            return copy;
        }
    }

    /** g_s of a map taken as a whole picture. Past {@link Architecture#synthesisReach} from a cut edge, it is within 1 of the real decode. */
    public void synthesize(FeatureMap yHat, Quality quality, Rect pixels, RgbSink out, Workers workers) {
        RowSource latents = (map, band) -> yHat.copyTo(map, yHat.area(), band, 0, 0, workers);
        try (Session session = engine.open(quality, workers)) {
            Synthesis.withinOne(session, yHat.width(), yHat.height(), pixels)
                    .run(Architecture.HYPER_SIZE, latents, out);
        }
    }

    public Need encodeNeed(TileGrid grid, int threads) {
        Rect latents =
                strips.largest(grid.pixels(), grid, Analysis.margin(network().architecture()));
        return heap.maps(true, latents, grid.tileLatents(), threads)
                .plus(heap.weights(Role.Part.ENCODER))
                .plus(heap.weights(Role.Part.ENTROPY_MODEL));
    }

    /** Of decoding a region of pixels. */
    public Need decodeNeed(TileGrid grid, Rect region, int threads) {
        // To give the very bits of a full decode, g_s reads whole patches where exact arithmetic would read positions.
        int halo = Kernels.PATCH * network().architecture().synthesisReach();
        Rect latents = strips.largest(region, grid, halo);
        return heap.maps(false, latents, grid.tileLatents(), threads)
                .plus(heap.weights(Role.Part.ENTROPY_MODEL))
                .plus(heap.weights(Role.Part.DECODER));
    }

    public Need firstGroupsNeed(TileGrid grid, int threads) {
        return heap.tileMaps(grid.latents(), grid.tileLatents(), threads).plus(heap.weights(Role.Part.ENTROPY_MODEL));
    }

    /** How many tiles side by side a decode of this region works on at once. */
    public int tilesAcross(TileGrid grid, Rect region) {
        return strips.largest(region, grid, 0).cells(grid.tileLatents()).width();
    }

    private static RunQuantiser quantiser(Header header) {
        return header.quantiser() == Quantiser.TRELLIS ? Trellis.INSTANCE : Rounding.INSTANCE;
    }

    /** A session with the entropy model ready. */
    private Session open(Header header, Workers workers) {
        Session session = engine.open(header.quality(), workers);
        session.pack(network().architecture().entropyModel().convs());
        steps(session);
        return session;
    }

    private Steps steps(Session session) {
        Steps known = stepsByQuality.get(session.quality().hundredths());
        if (known == null) {
            known = new Steps(network(), session.quality(), session.workers());
            if (stepsByQuality.size() >= KEPT_QUALITIES) {
                stepsByQuality.clear();
            }
            stepsByQuality.put(session.quality().hundredths(), known);
        }
        return known;
    }
}
