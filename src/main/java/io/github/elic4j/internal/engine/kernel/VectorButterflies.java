package io.github.elic4j.internal.engine.kernel;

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

    /** For the low bits of each choice, two vectors: -1 in the lanes that have an odd number of ones, and then in the others. */
    private static final int[] ODD = new int[2 * LANES * LANES];

    static {
        for (int bits = 0; bits < LANES; bits++) {
            int[] lanes = new int[LANES];
            for (int lane = 0; lane < LANES; lane++) {
                lanes[lane] = lane ^ bits;
                ODD[2 * bits * LANES + lane] = -(Integer.bitCount(lane & bits) & 1);
                ODD[(2 * bits + 1) * LANES + lane] = ~ODD[2 * bits * LANES + lane];
            }
            FLIPS[bits] = VectorShuffle.fromArray(INTS, lanes, 0);
        }
    }

    @Override
    public void step(int[] from, int[] to, int flip, int choice, int[] costs) {
        VectorShuffle<Integer> lanes = FLIPS[flip & LANES - 1];
        IntVector stay = IntVector.broadcast(INTS, costs[0]);
        IntVector cross = IntVector.broadcast(INTS, costs[1]);
        IntVector stayIfOdd = IntVector.broadcast(INTS, costs[2] - costs[0]);
        IntVector crossIfOdd = IntVector.broadcast(INTS, costs[3] - costs[1]);
        for (int i = 0; i < PATHS; i += LANES) {
            IntVector odd = IntVector.fromArray(
                    INTS, ODD, (2 * (choice & LANES - 1) + (Integer.bitCount(i & choice) & 1)) * LANES);
            IntVector other = IntVector.fromArray(INTS, from, i ^ flip & -LANES).rearrange(lanes);
            IntVector.fromArray(INTS, from, i)
                    .add(stay)
                    .add(odd.and(stayIfOdd))
                    .min(other.add(cross).add(odd.and(crossIfOdd)))
                    .intoArray(to, i);
        }
    }
}
