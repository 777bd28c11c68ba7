package io.github.elic4j.internal.latent;

import static io.github.elic4j.internal.model.Architecture.HYPER_SIZE;

import io.github.elic4j.internal.engine.FeatureMap;
import io.github.elic4j.internal.engine.Session;
import io.github.elic4j.internal.entropy.RangeDecoder;
import io.github.elic4j.internal.entropy.RangeEncoder;
import io.github.elic4j.internal.model.Architecture;
import io.github.elic4j.internal.pixels.Rect;
import org.jspecify.annotations.Nullable;

/** A tile's z, which goes into the stream ahead of y, and the features h_s(ẑ) that both sides get from it. */
final class HyperLatents {
    private interface Symbols {
        int next(int x, int y, int channel);
    }

    private HyperLatents() {}

    /** Runs h_a and writes z. */
    static FeatureMap encode(
            Session session, Steps steps, TileLatents y, RangeEncoder out, @Nullable LatentObserver observer) {
        FeatureMap padded = y.paddedCopy(session);
        FeatureMap z = session.run(session.network().architecture().hyperAnalysis(), padded);
        padded.release();
        FeatureMap features = features(session, steps, y.tile(), (column, row, channel) -> {
            int symbol = steps.zSymbol(channel, z.get(column, row, channel));
            steps.zTable(channel).encode(out, symbol);
            if (observer != null) {
                observer.hyperLatent(
                        new LatentObserver.HyperLatent(
                                column,
                                row,
                                channel,
                                z.get(column, row, channel),
                                steps.zHat(channel, symbol),
                                steps.zProbability(channel, symbol)),
                        out.length());
            }
            return symbol;
        });
        z.release();
        return features;
    }

    static FeatureMap decode(Session session, Steps steps, Rect tile, RangeDecoder in) {
        return features(
                session,
                steps,
                tile,
                (column, row, channel) -> steps.zTable(channel).decode(in));
    }

    private static FeatureMap features(Session session, Steps steps, Rect tile, Symbols symbols) {
        Architecture architecture = session.network().architecture();
        Rect area = tile.cells(HYPER_SIZE);
        FeatureMap zHat = session.newMap(area.width(), area.height(), architecture.hyperChannels());
        for (int y = 0; y < area.height(); y++) {
            float[] data = zHat.data(y);
            for (int x = 0; x < area.width(); x++) {
                int at = zHat.index(x, y);
                for (int c = 0; c < zHat.channels(); c++) {
                    data[at + c] = steps.zHat(c, symbols.next(x, y, c));
                }
            }
        }
        FeatureMap features = session.run(architecture.hyperSynthesis(), zHat);
        zHat.release();
        return features;
    }
}
