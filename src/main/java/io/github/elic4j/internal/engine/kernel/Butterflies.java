package io.github.elic4j.internal.engine.kernel;

/** One step of Viterbi's search. Both implementations work on whole numbers, so they agree exactly. */
public interface Butterflies {
    /** The paths that a step takes and gives. */
    int PATHS = 128;

    /**
     * {@code to[i] = min(from[i] + stay, from[i ^ flip] + cross)}. The two costs are {@code costs[at]} and the next if {@code i & choice}
     * has an even number of ones, and otherwise the next two. That number is even for {@code flip} itself.
     */
    void step(int[] from, int[] to, int flip, int choice, int[] costs, int at);

    /** In plain Java. */
    static void portableStep(int[] from, int[] to, int flip, int choice, int[] costs, int at) {
        int below = Integer.lowestOneBit(flip) - 1;
        for (int pair = 0; pair < PATHS / 2; pair++) {
            int i = pair + (pair & ~below);
            int chosen = at + 2 * (Integer.bitCount(i & choice) & 1);
            int stay = costs[chosen];
            int cross = costs[chosen + 1];
            int one = from[i];
            int other = from[i ^ flip];
            to[i] = Math.min(one + stay, other + cross);
            to[i ^ flip] = Math.min(other + stay, one + cross);
        }
    }
}
