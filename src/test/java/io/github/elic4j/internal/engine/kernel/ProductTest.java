package io.github.elic4j.internal.engine.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Shapes that make the portable product run along rows and along outputs, in several blocks, and with a term left over; and both shapes of the sparse one. */
class ProductTest {
    @ParameterizedTest
    @CsvSource({
        "4, 1, 16",
        "8, 97, 80",
        "12, 193, 800",
        "1000, 7, 16",
        "772, 99, 48",
        "768, 101, 400",
        "36, 48, 96",
        "40, 100, 320",
        "4, 5, 128"
    })
    void bothKernelsAddTheTermsInOrder(int rows, int inputs, int outputs) {
        Random random = new Random(rows);
        // As in a map, there is room to read a whole vector at the last input. Half are zero, and so is all of the
        // first row.
        float[] a = values(random, rows * inputs + Arena.LINE);
        for (int i = 0; i < rows * inputs; i++) {
            a[i] = i < inputs || random.nextBoolean() ? 0 : a[i];
        }
        float[] weights = values(random, inputs * outputs);
        for (int kind = 0; kind < 8; kind++) {
            float[] addend = kind % 2 == 0 ? null : values(random, rows * outputs);
            Finish finish = kind % 4 < 2 ? null : Finish.of(values(random, outputs), values(random, outputs), true);
            float[] expected = new float[rows * outputs];
            for (int i = 0; i < expected.length; i++) {
                float sum = addend == null ? 0 : addend[i];
                for (int input = 0; input < inputs; input++) {
                    sum = Math.fma(a[i / outputs * inputs + input], weights[input * outputs + i % outputs], sum);
                }
                expected[i] = finish == null
                        ? sum
                        : 2 * Math.max(0, (sum + finish.bias()[i % outputs]) * finish.gain()[i % outputs]);
            }
            for (Function<Arena, Kernels> kernelsIn : List.of(BothKernels.PORTABLE, BothKernels.VECTOR)) {
                Arena arena = new Arena(0);
                Kernels kernels = kernelsIn.apply(arena);
                Matrix b = new Matrix.Source(weights, 0, outputs, 1, inputs, outputs).pack(kind >= 4, kernels, arena);
                Slice c = new Slice(addend == null ? values(random, expected.length) : addend.clone(), 0);
                kernels.multiply(new Slice(a, 0), inputs, rows, b, addend == null ? null : c, c, outputs, finish);
                assertThat(c.data()).isEqualTo(expected);
            }
        }
    }

    private static float[] values(Random random, int length) {
        float[] values = new float[length];
        for (int i = 0; i < length; i++) {
            values[i] = (float) random.nextGaussian();
        }
        return values;
    }
}
