package io.github.elic4j.internal.latent;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.elic4j.internal.entropy.SymbolTable;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RoundingTest {
    @Test
    void theNearestSymbolIsThatOfRintWithinTheCodersReach() {
        Random random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            // Halves are ties, and the sizes reach past where floats have fractions.
            float half = (random.nextInt() >> random.nextInt(32)) / 2f;
            for (float steps : new float[] {half, Math.nextUp(half), Math.nextDown(half)}) {
                double expected = Math.clamp(Math.rint(steps), -SymbolTable.MAX_SYMBOL, SymbolTable.MAX_SYMBOL);
                assertThat(Rounding.nearest(steps)).as("%s", steps).isEqualTo((int) expected);
            }
        }
        assertThat(Rounding.nearest(Float.NaN)).isZero();
        assertThat(Rounding.nearest(Float.NEGATIVE_INFINITY)).isEqualTo(-SymbolTable.MAX_SYMBOL);
    }
}
