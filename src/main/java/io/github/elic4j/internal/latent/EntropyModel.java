package io.github.elic4j.internal.latent;

import io.github.elic4j.internal.engine.FeatureMap;
import io.github.elic4j.internal.engine.Predictor;
import io.github.elic4j.internal.engine.Session;
import io.github.elic4j.internal.model.Architecture;
import io.github.elic4j.internal.pixels.Rect;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;

/** Predicts μ, σ and Δ for every latent of one tile, pass by pass, from the features of z and from a map of context. */
final class EntropyModel implements AutoCloseable {
    private final Session session;
    private final Architecture architecture;
    private final LatentSteps steps;
    private final Rect tile;
    private final FeatureMap hyper;
    private final int longestRun;
    private final Deque<LatentRun> spareRuns = new ConcurrentLinkedDeque<>();

    /** Takes over {@code hyper}, which is h_s(ẑ). */
    EntropyModel(Session session, Steps steps, Rect tile, FeatureMap hyper) {
        this.session = session;
        this.architecture = session.network().architecture();
        this.steps = new LatentSteps(session, steps.ofY, hyper);
        this.tile = tile;
        this.hyper = hyper;
        this.longestRun = Math.min(Predictor.RUN_POSITIONS, (tile.width() * tile.height() + 1) / 2);
    }

    /** A map of the tile's size and y's depth, with arbitrary contents. */
    FeatureMap newMap() {
        return session.newMap(tile.width(), tile.height(), architecture.latentChannels());
    }

    /** A map of what {@code value} makes of each latent's y and Δ. */
    FeatureMap map(TileLatents y, FloatOperator value) {
        FeatureMap map = newMap();
        session.workers().forEach(tile.height(), (row, worker) -> {
            map.copyFrom(y.picture(), new Rect(tile.x(), tile.y() + row, tile.width(), 1), 0, row);
            float[] data = map.data(row);
            float[] step = new float[map.channels()];
            for (int x = 0; x < tile.width(); x++) {
                steps.get(x, row, 0, step.length, step, 0);
                for (int c = 0, at = map.index(x, row); c < step.length; c++) {
                    data[at + c] = value.apply(data[at + c], step[c]);
                }
            }
        });
        return map;
    }

    interface FloatOperator {
        float apply(float y, float step);
    }

    /**
     * Goes through each group's anchors and then its others. A pass reads only what earlier passes cover of {@code context}, so
     * the two callbacks may fill that map as they go.
     *
     * @param anyOrder gets each run first, on several threads at once
     * @param inOrder gets the runs one at a time, in the order of the stream
     */
    void predict(FeatureMap context, Consumer<LatentRun> anyOrder, Consumer<LatentRun> inOrder) {
        predict(architecture.groups().size(), context, anyOrder, inOrder);
    }

    /** The same for the first groups alone. */
    void predict(int groups, FeatureMap context, Consumer<LatentRun> anyOrder, Consumer<LatentRun> inOrder) {
        for (int group = 0; group < groups; group++) {
            try (Predictor predictor =
                    new Predictor(session, architecture.groups().get(group), hyper, context)) {
                predictor.predict(0, new Pass(group, 0, anyOrder, inOrder));
                predictor.predict(1, new Pass(group, 1, anyOrder, inOrder));
            }
        }
    }

    @Override
    public void close() {
        steps.close();
        hyper.release();
    }

    private final class Pass implements Predictor.Receiver<LatentRun> {
        private final int group;
        private final int pass;
        private final Consumer<LatentRun> anyOrder;
        private final Consumer<LatentRun> inOrder;

        Pass(int group, int pass, Consumer<LatentRun> anyOrder, Consumer<LatentRun> inOrder) {
            this.group = group;
            this.pass = pass;
            this.anyOrder = anyOrder;
            this.inOrder = inOrder;
        }

        @Override
        public LatentRun prepare(Predictor.Predictions predictions) {
            LatentRun spare = spareRuns.poll();
            LatentRun run = spare == null ? new LatentRun(longestRun, architecture.largestGroup()) : spare;
            run.group = group;
            run.pass = pass;
            run.firstChannel = architecture.groups().get(group).start();
            run.channels = architecture.groups().get(group).size();
            run.load(predictions);
            for (int position = 0; position < run.positions; position++) {
                steps.get(
                        run.x(position),
                        run.y(position),
                        run.firstChannel,
                        run.channels,
                        run.steps,
                        position * run.channels);
            }
            run.divideScales();
            anyOrder.accept(run);
            return run;
        }

        @Override
        public void finish(LatentRun run) {
            inOrder.accept(run);
            spareRuns.push(run);
        }
    }
}
