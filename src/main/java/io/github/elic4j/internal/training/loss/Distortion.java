package io.github.elic4j.internal.training.loss;

import io.github.elic4j.internal.model.Settings;
import io.github.elic4j.internal.training.graph.Graph;
import io.github.elic4j.internal.training.graph.Value;
import io.github.elic4j.train.Loss;
import java.util.List;

/** A loss of bits and error together. It sees only the two pictures and the bits, so it works in either loop. */
public interface Distortion {
    /**
     * Each is one number for each crop, shaped [crops, 1, 1, 1].
     *
     * @param miss how much worse the crop came out than its quality promises, if the loss has such a promise
     */
    record Verdict(Value loss, Value miss) {}

    /** @param settings give the λ of each quality */
    static Distortion of(Loss loss, Settings settings) {
        return switch (loss) {
            case MSE -> new SquaredError(settings);
            case MS_SSIM -> new MsSsim(settings);
            case PERCEPTUAL -> new Perceptual(settings, Perceptual.SHIPPED);
        };
    }

    /** The numbers that depend on a crop's t. They are inputs of the graph, which is built once for all qualities. */
    double[] weights(double t);

    /**
     * @param original RGB from 0 to 1, as [crop, row, column, channel]; {@code decoded} may lie outside that range
     * @param weights a value for each of {@link #weights}
     */
    Verdict judge(Graph graph, Value original, Value decoded, Value bitsPerPixel, List<Value> weights);

    /** Of a picture that it can judge. */
    default int smallestSide() {
        return 1;
    }

    /** What the loss learns during a run, for a checkpoint to keep. It is the array itself, not a copy. */
    default float[] state() {
        return new float[0];
    }

    /** Hears the misses of one step. */
    default void learn(float[] ts, float[] misses) {}
}
