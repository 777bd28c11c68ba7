package io.github.elic4j.codec;

import static io.github.elic4j.model.Architecture.HYPER_SIZE;

import io.github.elic4j.engine.FeatureMap;
import io.github.elic4j.engine.Predictor;
import io.github.elic4j.engine.Rect;
import io.github.elic4j.engine.Session;
import io.github.elic4j.entropy.RangeDecoder;
import io.github.elic4j.model.Architecture;
import io.github.elic4j.model.Architecture.Group;
import java.nio.ByteBuffer;
import java.util.function.Consumer;

/**
 * The closed loop over one tile: z, then each group's anchors and its others. Each pass's ŷ = s Δ + μ feeds the μ of
 * the next, which is why coding is serial. Encoder and decoder differ only in where the symbols s come from.
 */
final class SerialLoop {
    /** Supplies the symbols, in the order of the stream. */
    interface Symbols {
        int hyper(int x, int y, int channel);

        /** Sets the position's symbols, given its means and scales. */
        void latents(Position position);
    }

    /** One group's channels at one place. */
    static final class Position {
        final int group;
        final int firstChannel;
        final float[] means;
        /** σ / Δ. */
        final float[] scales;

        final int[] symbols;
        int pass;
        int x;
        int y;

        private Position(int group, int firstChannel, int size) {
            this.group = group;
            this.firstChannel = firstChannel;
            this.means = new float[size];
            this.scales = new float[size];
            this.symbols = new int[size];
        }
    }

    /** The network predicted a μ or σ that is not a finite number. */
    static final class Diverged extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    private final Session session;
    private final Architecture architecture;
    private final Quantization quantization;

    SerialLoop(Session session, Quantization quantization) {
        this.session = session;
        this.architecture = session.network().architecture();
        this.quantization = quantization;
        session.pack(architecture.entropyModel().convs());
    }

    /** The ŷ that one tile's stream holds. */
    FeatureMap decode(Rect tile, ByteBuffer stream) {
        Symbols reader = new LatentReader(quantization, new RangeDecoder(stream));
        FeatureMap hyper = hyperFeatures(tile, reader);
        FeatureMap yHat = latents(tile, hyper, reader);
        hyper.release();
        return yHat;
    }

    /** Codes y, after {@link #hyperFeatures} has coded z, and returns ŷ. */
    FeatureMap latents(Rect tile, FeatureMap hyper, Symbols symbols) {
        FeatureMap yHat = session.newMap(tile.width(), tile.height(), architecture.latentChannels());
        predict(hyper, yHat, position -> {
            symbols.latents(position);
            dequantize(position, yHat);
        });
        return yHat;
    }

    /** Codes z, and returns h_s(ẑ). */
    FeatureMap hyperFeatures(Rect tile, Symbols symbols) {
        Rect area = tile.cells(HYPER_SIZE);
        FeatureMap zHat = session.newMap(area.width(), area.height(), architecture.hyperChannels());
        for (int y = 0; y < area.height(); y++) {
            for (int x = 0; x < area.width(); x++) {
                float[] data = zHat.data(y);
                int at = zHat.index(x, y);
                for (int c = 0; c < zHat.channels(); c++) {
                    data[at + c] = symbols.hyper(x, y, c) * quantization.zSteps[c] + quantization.medians[c];
                }
            }
        }
        FeatureMap hyper = session.run(architecture.hyperSynthesis(), zHat);
        zHat.release();
        return hyper;
    }

    /** Visits every position of every pass with the μ and σ that {@code context} gives by then. */
    void predict(FeatureMap hyper, FeatureMap context, Consumer<Position> visitor) {
        for (int k = 0; k < architecture.groups().size(); k++) {
            Group group = architecture.groups().get(k);
            Position position = new Position(k, group.start(), group.size());
            try (Predictor predictor = new Predictor(session, group, hyper, context)) {
                for (position.pass = 0; position.pass < 2; position.pass++) {
                    predictor.predict(position.pass, (x, y, parameters, at) -> {
                        load(position, x, y, parameters, at);
                        visitor.accept(position);
                    });
                }
            }
        }
    }

    private void load(Position position, int x, int y, float[] parameters, int at) {
        position.x = x;
        position.y = y;
        int size = position.means.length;
        System.arraycopy(parameters, at + size, position.means, 0, size);
        boolean finite = true;
        for (int i = 0; i < size; i++) {
            float scale = parameters[at + i] / quantization.ySteps[position.firstChannel + i];
            position.scales[i] = scale;
            finite &= Float.isFinite(scale) && Float.isFinite(position.means[i]);
        }
        if (!finite) {
            throw new Diverged();
        }
    }

    private void dequantize(Position position, FeatureMap yHat) {
        float[] data = yHat.data(position.y);
        int at = yHat.index(position.x, position.y) + position.firstChannel;
        for (int i = 0; i < position.symbols.length; i++) {
            data[at + i] = position.symbols[i] * quantization.ySteps[position.firstChannel + i] + position.means[i];
        }
    }
}
