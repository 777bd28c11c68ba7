package io.github.elic4j.internal.engine.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class FmaTest {
    @Test
    void roundsOnceWhereADoubleRoundsTwice() {
        float a = 0x1.000002p0f;
        float b = 0x1.fffffcp-25f;
        assertThat(Fma.emulated(a, b, a)).isEqualTo(Math.fma(a, b, a)).isNotEqualTo((float) ((double) a * b + a));
    }

    @Test
    void equalsTheInstruction() {
        Random random = new Random(1);
        for (int i = 0; i < 500_000; i++) {
            // Any bits at all, or a product close to half a unit in the last place of c.
            float c = Float.intBitsToFloat(random.nextInt());
            float a = i % 2 == 0 ? Float.intBitsToFloat(random.nextInt()) : 1 + random.nextInt(8) * 0x1p-23f;
            float b = i % 2 == 0
                    ? Float.intBitsToFloat(random.nextInt())
                    : Math.ulp(c) / 2 * (1 - random.nextInt(16) * 0x1p-24f);
            if (Float.compare(Fma.emulated(a, b, c), Math.fma(a, b, c)) != 0) {
                throw new AssertionError(a + " * " + b + " + " + c);
            }
        }
    }
}
