package io.github.elic4j.internal.lossless;

import io.github.elic4j.internal.entropy.RangeEncoder;
import java.util.Arrays;

/** Binary decisions whose probabilities are learnt, one for each context: quickly at first, then steadily. */
final class AdaptiveBits {
    private static final int COUNT_BITS = 8;
    private static final int MAX_COUNT = (1 << COUNT_BITS) - 1;
    private static final int PROBABILITY_BITS = 22;
    private static final int ONE = 1 << PROBABILITY_BITS;
    /** 1 / (count + 1.5), in 65536ths. */
    private static final int[] RATES = new int[MAX_COUNT + 1];

    static {
        for (int count = 0; count <= MAX_COUNT; count++) {
            RATES[count] = (1 << 17) / (2 * count + 3);
        }
    }

    private final BitCoder coder;
    /** The probability of a 0, above a count of the decisions seen. */
    private final int[] states;

    AdaptiveBits(BitCoder coder, int contexts) {
        this.coder = coder;
        states = new int[contexts];
        Arrays.fill(states, ONE / 2 << COUNT_BITS);
    }

    /** Codes a decision and learns from it. True is the 0 bit. */
    boolean code(int context, boolean decision) {
        int share = states[context] >> COUNT_BITS + PROBABILITY_BITS - RangeEncoder.PRECISION;
        boolean coded = coder.bit(Math.max(share, 1), decision ? 0 : 1) == 0;
        learn(context, coded);
        return coded;
    }

    void learn(int context, boolean decision) {
        int count = states[context] & MAX_COUNT;
        int probability = states[context] >> COUNT_BITS;
        probability += (int) ((long) ((decision ? ONE - 1 : 0) - probability) * RATES[count] >> 16);
        states[context] = probability << COUNT_BITS | Math.min(count + 1, MAX_COUNT);
    }

    /** Whether true has come less than once in eight times. */
    boolean isRare(int context) {
        return states[context] < ONE / 8 << COUNT_BITS;
    }
}
