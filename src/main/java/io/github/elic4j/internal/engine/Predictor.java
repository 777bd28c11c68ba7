package io.github.elic4j.internal.engine;

import io.github.elic4j.internal.engine.kernel.Arena;
import io.github.elic4j.internal.engine.kernel.Finish;
import io.github.elic4j.internal.engine.kernel.Kernels;
import io.github.elic4j.internal.engine.kernel.Matrix;
import io.github.elic4j.internal.engine.kernel.Slice;
import io.github.elic4j.internal.engine.kernel.Split;
import io.github.elic4j.internal.model.Architecture.Group;
import io.github.elic4j.internal.model.Layer.Conv;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** σ and μ of one group in one tile: the contexts and their aggregation, computed only at a pass's own positions. */
public final class Predictor implements AutoCloseable {

    /** A pass is handed out in runs of this many positions, whatever the threads and kernels. Its last run may be shorter. The trellis's format depends on it. Each task reads all the weights, so it should have no fewer to use them on. */
    public static final int RUN_POSITIONS = 96;

    /**
     * The predictions for a run of positions, valid while a {@link Receiver} has them.
     *
     * @param xs the columns of the whole pass, of which this run has {@code count} from {@code first} on; {@code ys} are the rows
     * @param at where the first position's σ are in {@code values}; its μ follow them, and the next position is {@code stride} on
     */
    public record Predictions(int[] xs, int[] ys, int first, int count, float[] values, int at, int stride) {}

    /** Takes the runs of a pass in two steps, so that only what must be serial is. */
    public interface Receiver<T> {
        /** In any order, and on several threads at once. */
        T prepare(Predictions run);

        /** Row by row and one at a time, though not always on the same thread. */
        void finish(T prepared);
    }

    private final Session session;
    private final Group group;
    private final FeatureMap yHat;
    private final @Nullable FeatureMap channelContext;
    private final FeatureMap hyper;
    private final List<Conv> layers;

    private final List<List<Matrix>> weights = new ArrayList<>();
    private final List<Finish> finishes = new ArrayList<>();
    private final int widest;

    /** Runs the channel context, so all earlier groups of {@code yHat} must be there. */
    public Predictor(Session session, Group group, FeatureMap hyper, FeatureMap yHat) {
        this.session = session;
        this.group = group;
        this.yHat = yHat;
        this.channelContext = group.channelContext() == null ? null : session.run(group.channelContext(), yHat);
        this.hyper = hyper;
        this.layers = group.aggregation().convs();
        int width = group.spatialContext().out();
        for (Conv conv : layers) {
            weights.add(session.matrices(conv));
            finishes.add(session.finish(conv, conv.relu()));
            width = Math.max(width, conv.out());
        }
        this.widest = Arena.padded(
                Math.max(width, layers.get(0).in() - group.spatialContext().out()));
    }

    /**
     * Pass 0 covers the anchors, where x + y is even. Pass 1 covers the others, and reads the anchors of {@code yHat}.
     * The receiver works on early positions while later ones are still being computed.
     */
    public <T> void predict(int pass, Receiver<T> receiver) {
        FeatureMap spatialContext =
                pass == 0 ? null : session.run(group.spatialContext(), yHat.channelsFrom(group.start()));
        new Pass<>(pass, spatialContext, receiver).run();
        if (spatialContext != null) {
            spatialContext.release();
        }
    }

    @Override
    public void close() {
        if (channelContext != null) {
            channelContext.release();
        }
    }

    private final class Pass<T> {
        private final @Nullable FeatureMap spatialContext;
        private final Receiver<T> receiver;
        private final int[] xs;
        private final int[] ys;
        private final Split tasks;
        private final int stride = Arena.padded(2 * group.size());
        private final AtomicReferenceArray<@Nullable T> ready;
        private final AtomicInteger announced = new AtomicInteger();
        private int delivered;

        Pass(int pass, @Nullable FeatureMap spatialContext, Receiver<T> receiver) {
            this.spatialContext = spatialContext;
            this.receiver = receiver;
            int count = (yHat.width() * yHat.height() + 1 - pass) / 2;
            xs = new int[count];
            ys = new int[count];
            for (int y = 0, i = 0; y < yHat.height(); y++) {
                for (int x = (y + pass) % 2; x < yHat.width(); x += 2, i++) {
                    xs[i] = x;
                    ys[i] = y;
                }
            }
            tasks = Split.of(
                    count,
                    Math.max(RUN_POSITIONS, session.kernels(0).preferredRows()),
                    session.workers().threads(),
                    RUN_POSITIONS);
            ready = new AtomicReferenceArray<>(Math.ceilDiv(count, RUN_POSITIONS) + 1);
        }

        void run() {
            if (xs.length > 0) {
                session.reserveScratch(3 * tasks.largest() * widest);
                session.workers().forEach(tasks.parts(), (task, worker) -> {
                    int start = tasks.start(task);
                    int end = tasks.start(task + 1);
                    Slice out = compute(start, end - start, worker);
                    for (int first = start; first < end; first += RUN_POSITIONS) {
                        int count = Math.min(RUN_POSITIONS, end - first);
                        int at = out.at() + (first - start) * stride;
                        ready.set(
                                first / RUN_POSITIONS,
                                receiver.prepare(new Predictions(xs, ys, first, count, out.data(), at, stride)));
                        deliver();
                    }
                });
            }
        }

        /** Whichever thread finds no other delivering goes on until nothing more is ready, so none ever waits. */
        private void deliver() {
            if (announced.getAndIncrement() > 0) {
                return;
            }
            do {
                for (T run = ready.get(delivered); run != null; run = ready.get(++delivered)) {
                    receiver.finish(run);
                }
            } while (announced.decrementAndGet() > 0);
        }

        /** Leaves σ and μ in the worker's scratch. */
        private Slice compute(int first, int count, int worker) {
            Kernels kernels = session.kernels(worker);
            int rows = Split.wholeRows(count);
            Slice gathered = session.scratch(worker);
            Slice in = gathered.plus(rows * widest);
            Slice out = in.plus(rows * widest);
            Matrix fromSpatial = weights.get(0).get(0);
            Matrix fromSides = weights.get(0).get(1);
            int width = fromSides.outputs();
            if (spatialContext != null) {
                gather(spatialContext, first, count, gathered, fromSpatial.inputs());
                kernels.multiply(gathered, fromSpatial.inputs(), rows, fromSpatial, null, out, width, null);
            }
            if (channelContext != null) {
                gather(channelContext, first, count, gathered, fromSides.inputs());
            }
            gather(hyper, first, count, gathered.plus(fromSides.inputs() - hyper.channels()), fromSides.inputs());
            Slice addend = spatialContext == null ? null : out;
            kernels.multiply(gathered, fromSides.inputs(), rows, fromSides, addend, out, width, finishes.get(0));
            for (int layer = 1; layer < layers.size(); layer++) {
                Slice free = in;
                in = out;
                out = free;
                Matrix matrix = weights.get(layer).get(0);
                kernels.multiply(in, width, rows, matrix, null, out, matrix.outputs(), finishes.get(layer));
                width = matrix.outputs();
            }
            return out;
        }

        private void gather(FeatureMap map, int first, int count, Slice to, int toStride) {
            for (int i = first, at = to.at(); i < first + count; i++, at += toStride) {
                System.arraycopy(map.data(ys[i]), map.index(xs[i], ys[i]), to.data(), at, map.channels());
            }
        }
    }
}
