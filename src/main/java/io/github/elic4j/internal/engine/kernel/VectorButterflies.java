package io.github.elic4j.internal.engine.kernel;

import java.util.Arrays;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;

/** {@link Butterflies} on the Vector API. The high bits of an index pick a vector, and the low bits a lane. */
final class VectorButterflies implements Butterflies {
    private static final VectorSpecies<Integer> INTS = VectorKernels.FLOATS.withLanes(int.class);
    private static final int LANES = INTS.length();

    /** For the low bits of each flip. */
    @SuppressWarnings({"unchecked", "rawtypes"})
    private static final VectorShuffle<Integer>[] FLIPS = new VectorShuffle[LANES];

    /** For each choice, -1 at the indices that have an odd number of its ones. */
    private static final int[] ODD = new int[PATHS * PATHS];

    static {
        Arrays.setAll(ODD, i -> -(Integer.bitCount(i / PATHS & i % PATHS) & 1));
        for (int bits = 0; bits < LANES; bits++) {
            int[] lanes = new int[LANES];
            for (int lane = 0; lane < LANES; lane++) {
                lanes[lane] = lane ^ bits;
            }
            FLIPS[bits] = VectorShuffle.fromArray(INTS, lanes, 0);
        }
    }

    @Override
    public void step(int[] from, int[] to, int flip, int choice, int[] costs, int at) {
        VectorShuffle<Integer> lanes = FLIPS[flip & LANES - 1];
        IntVector stay = IntVector.broadcast(INTS, costs[at]);
        IntVector cross = IntVector.broadcast(INTS, costs[at + 1]);
        IntVector stayIfOdd = IntVector.broadcast(INTS, costs[at + 2] - costs[at]);
        IntVector crossIfOdd = IntVector.broadcast(INTS, costs[at + 3] - costs[at + 1]);
        for (int i = 0; i < PATHS; i += LANES) {
            IntVector odd = IntVector.fromArray(INTS, ODD, choice * PATHS + i);
            IntVector other = IntVector.fromArray(INTS, from, i ^ flip & -LANES).rearrange(lanes);
            IntVector.fromArray(INTS, from, i)
                    .add(stay)
                    .add(odd.and(stayIfOdd))
                    .min(other.add(cross).add(odd.and(crossIfOdd)))
                    .intoArray(to, i);
        }
    }
}
