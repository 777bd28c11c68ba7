package io.github.elic4j.internal.picture;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.elic4j.internal.picture.TargetSearch.Trial;
import io.github.elic4j.internal.runtime.ProgressMeter;
import java.io.IOException;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

/** The search alone, on made-up curves of size against quality. */
class TargetSearchTest {
    private int trials;

    private int sizeFound(long budget, DoubleUnaryOperator size) throws IOException {
        trials = 0;
        return TargetSearch.forBytes(budget, 100_000, true, new ProgressMeter(null), (quality, progress) -> {
                    trials++;
                    byte[] file = new byte[(int) size.applyAsDouble(quality.value())];
                    return new Trial(quality, file, StrictMath.log(file.length));
                })
                .length;
    }

    @Property(tries = 300, seed = "1")
    void aPhotographsCurveTakesAtMostSixTrials(
            @ForAll @IntRange(min = 400, max = 8000) int smallest,
            @ForAll @IntRange(min = 20, max = 45) int slope,
            @ForAll @IntRange(min = -3, max = 9) int bend,
            @ForAll @IntRange(max = 100) int wanted)
            throws IOException {
        DoubleUnaryOperator size = q -> smallest * Math.exp(slope * 1e-3 * q - bend * 1e-5 * q * q);
        int budget = (int) size.applyAsDouble(wanted);
        assertThat(sizeFound(budget, size)).isBetween(wanted == 100 ? budget : (int) (0.97 * budget), budget);
        assertThat(trials).isLessThanOrEqualTo(6);
    }

    @Property(tries = 300, seed = "1")
    void aBudgetThatQuality0MeetsIsMetOnAnyCurve(@ForAll long seed, @ForAll @IntRange(min = 100, max = 9000) int budget)
            throws IOException {
        DoubleUnaryOperator size = q -> q == 0 ? 100 : new SplittableRandom(seed + (long) (q / 3)).nextInt(50, 10_000);
        assertThat(sizeFound(budget, size)).isLessThanOrEqualTo(budget);
        assertThat(trials).isLessThanOrEqualTo(13);
    }
}
