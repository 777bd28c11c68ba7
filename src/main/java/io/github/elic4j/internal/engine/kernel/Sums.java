package io.github.elic4j.internal.engine.kernel;

import static io.github.elic4j.internal.engine.kernel.Fma.fma;

import io.github.elic4j.internal.runtime.MemoryBudget;
import java.lang.ref.SoftReference;
import java.util.Arrays;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * Four lines that the portable product adds into, and its innermost loops.
 *
 * <p>C2 runs a loop one element at a time until its stores reach the start of a cache line, and again past the last whole vector. On a short
 * line that takes longer than the vectors do. Here it is one element: G1 puts a large array at the start of a region, so {@link #FIRST} is
 * known to start a cache line, and the loops begin just before it. In an ordinary array they are only slower.
 */
final class Sums implements AutoCloseable {
    static final int COUNT = 4;
    static final int TERMS = 3;
    static final int MAX_TERMS = 32 * TERMS;

    /** Where the values start, here and in the lines that are read with these. */
    static final int FIRST = Arena.ALIGNED;

    private static final int REGION_BYTES = Jvm.regionBytes();

    /** Each such line takes a whole region, so only this many threads at once get them. */
    private static final long MOST_IN_REGIONS = MemoryBudget.ALIGNED_BYTES / COUNT / Math.max(1, REGION_BYTES);

    private static final AtomicInteger IN_USE = new AtomicInteger();
    private static final Deque<SoftReference<Sums>> IDLE = new ConcurrentLinkedDeque<>();

    private static final int[] ALL = IntStream.range(0, MAX_TERMS + TERMS).toArray();

    private final float[][] lines;
    private final int[] chosen = new int[ALL.length];

    private Sums(int length) {
        lines = new float[COUNT][Math.max(length, FIRST + Lines.LENGTH)];
    }

    /** For one product. */
    static Sums borrow() {
        for (SoftReference<Sums> idle = IDLE.poll(); idle != null; idle = IDLE.poll()) {
            Sums sums = idle.get();
            if (sums != null) {
                IN_USE.incrementAndGet();
                return sums;
            }
        }
        Sums sums = new Sums(IN_USE.get() < MOST_IN_REGIONS ? REGION_BYTES / 2 / Float.BYTES : 0);
        IN_USE.incrementAndGet();
        return sums;
    }

    @Override
    public void close() {
        IDLE.push(new SoftReference<>(this));
        IN_USE.decrementAndGet();
    }

    void clear(int line, int length) {
        Arrays.fill(lines[line], FIRST, FIRST + length, 0);
    }

    void load(int line, float[] from, int at, int length) {
        System.arraycopy(from, at, lines[line], FIRST, length);
    }

    void store(int line, float[] to, int at, int length) {
        System.arraycopy(lines[line], FIRST, to, at, length);
    }

    /**
     * Adds {@code count} terms, {@link #TERMS} at a time, which is the quickest shape whose weights nearly fit in 16 registers. The term
     * past the last must be a line of zeros.
     *
     * @param weights the weight of sum s and term t is at {@code at + s * sumStep + t * termStep}
     * @param sparse whether so many weights are zero that it pays to look for terms that add nothing
     */
    void add(
            float[][] terms,
            int count,
            int length,
            float[] weights,
            int at,
            int sumStep,
            int termStep,
            boolean sparse) {
        int used = sparse ? chooseTerms(count, weights, at, sumStep, termStep) : count;
        int[] order = sparse ? chosen : ALL;
        float[] s0 = lines[0];
        float[] s1 = lines[1];
        float[] s2 = lines[2];
        float[] s3 = lines[3];
        int end = FIRST + length;
        for (int term = 0; term < used; term += TERMS) {
            int first = at + order[term] * termStep;
            int second = at + Math.min(order[term + 1], count - 1) * termStep;
            int third = at + Math.min(order[term + 2], count - 1) * termStep;
            float w00 = weights[first];
            float w01 = weights[second];
            float w02 = weights[third];
            float w10 = weights[first + sumStep];
            float w11 = weights[second + sumStep];
            float w12 = weights[third + sumStep];
            float w20 = weights[first + 2 * sumStep];
            float w21 = weights[second + 2 * sumStep];
            float w22 = weights[third + 2 * sumStep];
            float w30 = weights[first + 3 * sumStep];
            float w31 = weights[second + 3 * sumStep];
            float w32 = weights[third + 3 * sumStep];
            float[] t0 = terms[order[term]];
            float[] t1 = terms[Math.min(order[term + 1], count)];
            float[] t2 = terms[Math.min(order[term + 2], count)];
            for (int i = FIRST - 1; i < end; i++) {
                float x0 = t0[i];
                float x1 = t1[i];
                float x2 = t2[i];
                s0[i] = fma(x2, w02, fma(x1, w01, fma(x0, w00, s0[i])));
                s1[i] = fma(x2, w12, fma(x1, w11, fma(x0, w10, s1[i])));
                s2[i] = fma(x2, w22, fma(x1, w21, fma(x0, w20, s2[i])));
                s3[i] = fma(x2, w32, fma(x1, w31, fma(x0, w30, s3[i])));
            }
        }
    }

    /** Lists the terms that have a weight other than zero, without a branch that the processor would have to guess. */
    private int chooseTerms(int count, float[] weights, int at, int sumStep, int termStep) {
        int used = 0;
        for (int term = 0, i = at; term < count; term++, i += termStep) {
            int bits = Float.floatToRawIntBits(weights[i])
                    | Float.floatToRawIntBits(weights[i + sumStep])
                    | Float.floatToRawIntBits(weights[i + 2 * sumStep])
                    | Float.floatToRawIntBits(weights[i + 3 * sumStep]);
            chosen[used] = term;
            used += -(bits & Integer.MAX_VALUE) >>> 31;
        }
        chosen[used] = count;
        chosen[used + 1] = count;
        return used;
    }

    /** A {@link Finish} for a line that is one output's. */
    void finish(int line, int length, float bias, float gain, float rectify) {
        float[] values = lines[line];
        for (int i = FIRST - 1; i < FIRST + length; i++) {
            float value = (values[i] + bias) * gain;
            values[i] = fma(Math.abs(value), rectify, value);
        }
    }

    /** The same for a line that runs along the outputs. */
    void finish(int line, int length, float[] bias, float[] gain, float rectify) {
        float[] values = lines[line];
        for (int i = FIRST - 1; i < FIRST + length; i++) {
            float value = (values[i] + bias[i]) * gain[i];
            values[i] = fma(Math.abs(value), rectify, value);
        }
    }
}
