package io.github.elic4j.internal.entropy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class GaussianTailTest {
    @Test
    void theInterpolatedTailMatchesTheExactOne() {
        SplittableRandom random = new SplittableRandom(3);
        for (int i = 0; i < 20_000; i++) {
            float scale = (float) Math.exp(random.nextDouble(-4, 6));
            float value = (float) (random.nextDouble(-8, 8) * Math.max(scale, 0.2));
            assertThat(bits(GaussianTail.probability(value, scale)))
                    .isCloseTo(bits(Gaussian.probability(value, scale)), within(0.0005 + scale / 50_000.0));
        }
    }

    private static double bits(double probability) {
        return -Math.log(Math.max(probability, 1e-9)) / Math.log(2);
    }
}
