package io.github.elic4j.internal.latent;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.elic4j.internal.engine.Predictor;
import io.github.elic4j.internal.entropy.RangeDecoder;
import io.github.elic4j.internal.entropy.RangeEncoder;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TrellisTest {
    private static final int CHANNELS = 32;

    @Test
    void everyStateIsReachedOnEachParity() {
        for (int parity : new int[] {0, 1}) {
            assertThat(IntStream.range(0, Trellis.STATES)
                            .map(state -> Trellis.next(state, parity))
                            .sorted())
                    .containsExactlyElementsOf(
                            IntStream.range(0, Trellis.STATES).boxed().toList());
        }
    }

    /** Over every scale, with outliers far past the tables' reach, and runs of every remainder of the search's stretches. */
    @Test
    void aDecoderGetsTheEncodersLevels() {
        for (int seed = 0; seed < 40; seed++) {
            Random random = new Random(seed);
            LatentRun run = run(1 + seed, () -> (float) Math.exp(random.nextDouble(-4, 7)), random);
            run.residuals[seed] = (float) Math.pow(-9, seed);
            Trellis.INSTANCE.quantise(run);
            float[] levels = run.levels.clone();
            RangeEncoder out = new RangeEncoder();
            Trellis.INSTANCE.write(run, out);

            Arrays.fill(run.levels, 0, run.length(), Float.NaN);
            Arrays.fill(run.symbols, 7);
            Trellis.INSTANCE.read(run, new RangeDecoder(ByteBuffer.wrap(out.finish())));
            assertThat(run.levels).isEqualTo(levels);
        }
    }

    /** Rounding's error is 1/12, and at wide scales each bit divides it by four. The best possible gain is 1.53 dB. */
    @Test
    void itGainsOverADecibelOnNormalResiduals() {
        LatentRun run = run(Predictor.RUN_POSITIONS, () -> 6f, new Random(1));
        double[] decibels = new double[2];
        RunQuantiser[] quantisers = {Rounding.INSTANCE, Trellis.INSTANCE};
        for (int q = 0; q < 2; q++) {
            quantisers[q].quantise(run);
            RangeEncoder out = new RangeEncoder();
            quantisers[q].write(run, out);
            double error = IntStream.range(0, run.length())
                    .mapToDouble(i -> Math.pow(run.levels[i] - run.residuals[i], 2))
                    .average()
                    .orElseThrow();
            decibels[q] = -10 * Math.log10(error) - 6.02 * 8 * out.finish().length / run.length();
        }
        assertThat(decibels[1] - decibels[0]).isBetween(1.0, 1.53);
    }

    private static LatentRun run(int positions, Supplier<Float> scale, Random random) {
        LatentRun run = new LatentRun(Predictor.RUN_POSITIONS, CHANNELS);
        run.positions = positions;
        run.channels = CHANNELS;
        Arrays.fill(run.steps, 1);
        for (int i = 0; i < run.length(); i++) {
            run.scales[i] = scale.get();
            run.residuals[i] = (float) random.nextGaussian() * run.scales[i];
        }
        run.divideScales();
        return run;
    }
}
