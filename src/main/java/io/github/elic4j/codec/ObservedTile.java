package io.github.elic4j.codec;

import static io.github.elic4j.model.Architecture.HYPER_SIZE;

import io.github.elic4j.codec.RateObserver.Loop;
import io.github.elic4j.codec.SerialLoop.Position;
import io.github.elic4j.engine.FeatureMap;
import io.github.elic4j.engine.Rect;
import io.github.elic4j.engine.Session;

/** Shows an observer one tile's symbols as they are written, and then as the open loop of training would have them. */
final class ObservedTile implements SerialLoop.Symbols {
    private final LatentWriter writer;
    private final Quantization quantization;
    private final Rect tile;
    private final RateObserver observer;
    private float[] values = new float[0];

    ObservedTile(LatentWriter writer, Quantization quantization, Rect tile, RateObserver observer) {
        this.writer = writer;
        this.quantization = quantization;
        this.tile = tile;
        this.observer = observer;
    }

    @Override
    public int hyper(int x, int y, int channel) {
        int symbol = writer.hyper(x, y, channel);
        observer.hyper(
                tile.x() + HYPER_SIZE * x, tile.y() + HYPER_SIZE * y, quantization.hyperProbability(channel, symbol));
        observer.written(writer.length());
        return symbol;
    }

    @Override
    public void latents(Position position) {
        writer.latents(position);
        reportSymbols(Loop.SERIAL, position);
        observer.written(writer.length());
    }

    /** The contexts read round(y), which is all there before the first μ is. */
    void runOpenLoop(Session session, SerialLoop loop, FeatureMap hyper, FeatureMap latents) {
        float[] steps = quantization.ySteps;
        FeatureMap rounded = session.newMap(tile.width(), tile.height(), steps.length);
        session.workers().forEach(tile.height(), (y, worker) -> {
            rounded.copyFrom(latents, new Rect(tile.x(), tile.y() + y, tile.width(), 1), 0, y);
            float[] data = rounded.data(y);
            for (int x = 0; x < tile.width(); x++) {
                for (int c = 0, at = rounded.index(x, y); c < steps.length; c++) {
                    data[at + c] = Quantization.symbol(data[at + c] / steps[c]) * steps[c];
                }
            }
        });
        loop.predict(hyper, rounded, position -> {
            writer.quantize(position);
            reportSymbols(Loop.PARALLEL, position);
            float[] data = rounded.data(position.y);
            int at = rounded.index(position.x, position.y) + position.firstChannel;
            for (int i = 0; i < values.length; i++) {
                values[i] = (data[at + i] - position.means[i]) / steps[position.firstChannel + i];
            }
            report(Loop.PROXY, position);
        });
        rounded.release();
    }

    private void reportSymbols(Loop loop, Position position) {
        if (values.length != position.symbols.length) {
            values = new float[position.symbols.length];
        }
        for (int i = 0; i < values.length; i++) {
            values[i] = position.symbols[i];
        }
        report(loop, position);
    }

    private void report(Loop loop, Position position) {
        observer.latents(
                loop,
                position.group,
                position.pass,
                tile.x() + position.x,
                tile.y() + position.y,
                values,
                position.scales);
    }
}
