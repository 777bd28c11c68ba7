package io.github.elic4j.codec;

import static io.github.elic4j.model.Architecture.HYPER_SIZE;

import io.github.elic4j.codec.SerialLoop.Position;
import io.github.elic4j.engine.FeatureMap;
import io.github.elic4j.engine.Rect;
import io.github.elic4j.engine.Session;
import io.github.elic4j.entropy.Gaussian;
import io.github.elic4j.entropy.RangeEncoder;

/** The encoder's side of the serial loop: it rounds one tile's z and y - μ, and writes the symbols. */
final class LatentWriter implements SerialLoop.Symbols, AutoCloseable {
    private final Quantization quantization;
    private final FeatureMap latents;
    private final Rect tile;
    private final FeatureMap z;
    private final RangeEncoder out = new RangeEncoder();

    /** Runs h_a on the tile's part of y. */
    LatentWriter(Session session, Quantization quantization, FeatureMap latents, Rect tile) {
        this.quantization = quantization;
        this.latents = latents;
        this.tile = tile;
        // Zeros in place of the repeated edge would make σ far too small along the last row and column.
        Rect area = tile.cells(HYPER_SIZE).times(HYPER_SIZE);
        FeatureMap padded = session.newMap(area.width(), area.height(), latents.channels());
        session.workers().forEach(area.height(), (y, worker) -> {
            int row = tile.y() + Math.min(y, tile.height() - 1);
            padded.copyFrom(latents, new Rect(tile.x(), row, tile.width(), 1), 0, y);
            for (int x = tile.width(); x < area.width(); x++) {
                padded.copyFrom(latents, new Rect(tile.right() - 1, row, 1, 1), x, y);
            }
        });
        z = session.run(session.network().architecture().hyperAnalysis(), padded);
        padded.release();
    }

    int hyperSymbol(int x, int y, int channel) {
        return Quantization.symbol(
                (z.get(x, y, channel) - quantization.medians[channel]) / quantization.zSteps[channel]);
    }

    /** Sets the symbols to round((y - μ) / Δ). */
    void quantize(Position position) {
        float[] data = latents.data(tile.y() + position.y);
        int at = latents.index(tile.x() + position.x, tile.y() + position.y) + position.firstChannel;
        for (int i = 0; i < position.symbols.length; i++) {
            position.symbols[i] = Quantization.symbol(
                    (data[at + i] - position.means[i]) / quantization.ySteps[position.firstChannel + i]);
        }
    }

    @Override
    public int hyper(int x, int y, int channel) {
        int symbol = hyperSymbol(x, y, channel);
        quantization.zTables[channel].encode(out, symbol);
        return symbol;
    }

    @Override
    public void latents(Position position) {
        quantize(position);
        for (int i = 0; i < position.symbols.length; i++) {
            Gaussian.table(position.scales[i]).encode(out, position.symbols[i]);
        }
    }

    int length() {
        return out.length();
    }

    byte[] finish() {
        return out.finish();
    }

    @Override
    public void close() {
        z.release();
    }
}
