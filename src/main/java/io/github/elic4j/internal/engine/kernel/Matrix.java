package io.github.elic4j.internal.engine.kernel;

import java.util.Arrays;

/**
 * Weights from {@code inputs} channels to {@code outputs} padded channels. They lie in panels of outputs as wide as
 * {@link Kernels#panelWidth} says, each panel input by input, so that a kernel reads them in one sweep.
 *
 * @param sparse whether the panels are those of a product that passes over inputs of zero
 */
public record Matrix(Slice values, int inputs, int outputs, boolean sparse) {
    public Matrix(Slice values, int inputs, int outputs) {
        this(values, inputs, outputs, false);
    }

    int length() {
        return inputs * outputs;
    }

    /** Stored weights, where {@code [offset + input * inputStep + output * outputStep]} is one of them. */
    public record Source(float[] weights, int offset, int inputStep, int outputStep, int inputs, int outputs) {
        /** Packs all outputs, padded, for inputs that may come from a ReLU. */
        public Matrix pack(boolean afterRelu, Kernels kernels, Arena arena) {
            int count = Arena.padded(outputs);
            return pack(0, count, afterRelu && kernels.skipsZeros(count), kernels, arena.allocate(inputs * count));
        }

        /** Packs {@code count} padded outputs from {@code first} on. */
        public Matrix pack(int first, int count, Kernels kernels, Slice packed) {
            return pack(first, count, false, kernels, packed);
        }

        private Matrix pack(int first, int count, boolean sparse, Kernels kernels, Slice packed) {
            int at = packed.at();
            Arrays.fill(packed.data(), at, at + inputs * count, 0);
            for (int done = 0, width; done < count; done += width) {
                width = kernels.panelWidth(count - done, sparse);
                int real = Math.min(width, outputs - first - done);
                for (int input = 0; input < inputs; input++, at += width) {
                    copy(offset + input * inputStep + (first + done) * outputStep, packed.data(), at, real);
                }
            }
            return new Matrix(packed, inputs, count, sparse);
        }

        private void copy(int from, float[] target, int at, int count) {
            for (int i = 0; i < count; i++) {
                target[at + i] = weights[from + i * outputStep];
            }
        }
    }
}
