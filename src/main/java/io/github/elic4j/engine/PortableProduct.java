package io.github.elic4j.engine;

import static io.github.elic4j.engine.Fma.fma;

import org.jspecify.annotations.Nullable;

/** Plain product. */
final class PortableProduct {
    void multiply(
            Slice a,
            int aStride,
            int rows,
            Matrix b,
            @Nullable Slice addend,
            Slice c,
            int cStride,
            @Nullable Finish finish) {
        int n = b.outputs();
        float[] sums = new float[n];
        float[] line = new float[n];
        for (int row = 0; row < rows; row++) {
            for (int i = 0; i < n; i++) {

                sums[i] = addend == null ? 0 : addend.data()[addend.at() + row * cStride + i];
            }
            for (int k = 0; k < b.inputs(); k++) {
                System.arraycopy(b.values().data(), b.values().at() + k * n, line, 0, n);
                float x = a.data()[a.at() + row * aStride + k];
                for (int i = 0; i < n; i++) {
                    sums[i] = fma(x, line[i], sums[i]);
                }
            }
            for (int i = 0; i < n; i++) {
                float value = finish == null ? sums[i] : (sums[i] + finish.bias()[i]) * finish.gain()[i];
                c.data()[c.at() + row * cStride + i] =
                        finish == null ? value : fma(Math.abs(value), finish.rectify(), value);
            }
        }
    }
}
