package io.github.elic4j.internal.engine.kernel;

import static io.github.elic4j.internal.engine.kernel.Fma.fma;

import java.util.Arrays;

/** Scratch arrays for the portable kernels. C2 vectorises a loop only if all its arrays share one index. */
final class Lines {
    static final int LENGTH = 768;

    /** With its header such an array fills whole cache lines, so neighbours are aligned alike. */
    private static final int ALLOCATED = Sums.FIRST + LENGTH;

    private float[][] lines = new float[0][];

    float[][] atLeast(int count) {
        if (lines.length < count) {
            lines = new float[Math.max(count, 2 * lines.length)][];
            Arrays.setAll(lines, unused -> new float[ALLOCATED]);
        }
        return lines;
    }

    /** out = x factor + y. With a factor of 1 or -1 that has the very bits of a sum or a difference. */
    static void addScaled(float[] out, float[] x, float factor, float[] y, int length) {
        for (int i = 0; i < length; i++) {
            out[i] = fma(x[i], factor, y[i]);
        }
    }

    /** out = a x + b y + c z, of the three lines from {@code first} on. */
    static void mix(float[] out, float[][] all, int first, float a, float b, float c, int length) {
        float[] x = all[first];
        float[] y = all[first + 1];
        float[] z = all[first + 2];
        for (int i = 0; i < length; i++) {
            out[i] = fma(z[i], c, fma(y[i], b, x[i] * a));
        }
    }

    /** The rest of a {@link Finish}, after its bias. */
    static void rectify(float[] line, float[] gain, float rectify, int length) {
        for (int i = 0; i < length; i++) {
            float value = line[i] * gain[i];
            line[i] = fma(Math.abs(value), rectify, value);
        }
    }
}
