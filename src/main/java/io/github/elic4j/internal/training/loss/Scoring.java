package io.github.elic4j.internal.training.loss;

import io.github.elic4j.internal.metrics.Psnr;
import io.github.elic4j.internal.training.graph.Graph;
import io.github.elic4j.internal.training.graph.NdArrays;
import io.github.elic4j.internal.training.graph.Program;
import io.github.elic4j.internal.training.graph.Value;
import java.util.ArrayList;
import java.util.List;
import org.nd4j.linalg.api.ndarray.INDArray;

/**
 * The end of a step's graph, where a {@link Distortion} meets the pictures: the inputs that it needs, and the few numbers that come back.
 * Each way that is one copy, since on a GPU every copy waits for the device.
 */
public final class Scoring implements AutoCloseable {
    /** Means over the crops, but for each one's own miss. */
    public record Scores(double loss, double bitsPerPixel, double mse, double psnr, float[] misses) {}

    private final Distortion distortion;
    private final int crops;
    private final INDArray weights;
    private final Value loss;
    private final Value report;

    public Scoring(Graph graph, Distortion distortion, Value original, Value decoded, Value bitsPerPixel) {
        this.distortion = distortion;
        crops = original.size(0);
        weights = NdArrays.zeros(distortion.weights(0).length, crops);
        List<Value> inputs = new ArrayList<>();
        for (long i = 0; i < weights.size(0); i++) {
            inputs.add(graph.bind(NdArrays.view(weights, i * crops, crops, 1, 1, 1), false));
        }
        Distortion.Verdict verdict = distortion.judge(graph, original, decoded, bitsPerPixel, inputs);
        loss = graph.mul(verdict.loss(), 1.0 / crops);
        report = graph.concat(
                List.of(verdict.loss(), bitsPerPixel, SquaredError.mean(graph, original, decoded), verdict.miss()));
    }

    /** Its sum is the mean over the crops. */
    public Value loss() {
        return loss;
    }

    /** What a program must compute for {@link #run}. */
    public Value report() {
        return report;
    }

    /** @param ts each crop's */
    public Scores run(Program program, float[] ts) {
        float[] values = new float[(int) weights.length()];
        for (int crop = 0; crop < crops; crop++) {
            double[] own = distortion.weights(ts[crop]);
            for (int i = 0; i < own.length; i++) {
                values[i * crops + crop] = (float) own[i];
            }
        }
        NdArrays.write(values, weights);
        program.run();
        float[] rows = NdArrays.read(program.array(report));
        float[] misses = new float[crops];
        double[] means = new double[4];
        for (int crop = 0, at = 0; crop < crops; crop++, at += report.size(3)) {
            means[0] += rows[at] / (double) crops;
            means[1] += rows[at + 1] / (double) crops;
            means[2] += rows[at + 2] / (double) crops;
            means[3] += Psnr.decibels(rows[at + 2]) / crops;
            misses[crop] = rows[at + 3];
        }
        return new Scores(means[0], means[1], means[2], means[3], misses);
    }

    @Override
    public void close() {
        weights.close();
    }
}
