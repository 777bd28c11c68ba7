package io.github.elic4j.internal.latent;

import static io.github.elic4j.internal.latent.Trellis.STATES;

import io.github.elic4j.internal.entropy.TrellisTable;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Viterbi's search for the cheapest path through the {@link Trellis}. It is no part of the format: any path decodes.
 *
 * <p>Each state holds one int: the cost of the best path into it and, in the low bits, that path's latest parities. So one minimum picks
 * a path and remembers it, with no branch. Every few latents the parities are put aside.
 */
final class TrellisSearch {
    /** What a bit is worth, in squared steps. It is half of what theory says, since g_a has already traded error for bits. */
    private static final float BIT_PRICE = 0.065f;

    /** The search aims this much further out than a latent of small σ lies, which undoes some of g_a's pull towards μ. */
    private static final float STRETCH = 0.21f;

    /** Beyond this a float no longer tells neighbouring levels apart. */
    private static final float LARGEST = 1 << 21;

    private static final int HISTORY = 12;
    private static final int HISTORY_MASK = (1 << HISTORY) - 1;
    private static final float COST_UNIT = 2048;
    private static final int MAX_COST = 1 << 13;
    private static final int UNREACHED = 1 << 18 + HISTORY;

    /** Two states share each pair of successors. These are the first of every such two that have the even quantiser. */
    private static final int[] FROM = IntStream.range(0, STATES)
            .filter(s -> s % 2 == 0 && s < (s ^ Trellis.INPUT))
            .toArray();

    private int[] paths = new int[STATES];
    private int[] spare = new int[STATES];

    /** For each latent: where it is in its run, and the best size of index for each quantiser and parity. */
    private int[] places = new int[0];

    private int[] sizes = new int[0];
    private short[] histories = new short[0];
    private final float[] costs = new float[4];
    private int count;

    /** @param size |y - μ| / Δ */
    void add(int place, int scale, float size) {
        if (count % HISTORY == 0) {
            beginStretch();
        }
        float aim = Math.min(LARGEST, size * (1 + STRETCH * TrellisTable.narrowness(scale)));
        price(TrellisTable.of(2 * scale), aim, 0);
        price(TrellisTable.of(2 * scale + 1), aim, 2);
        int parity = 1 << count % HISTORY;
        advance(paths, spare, cost(0), cost(1) | parity, cost(2), cost(3) | parity);
        int[] latest = spare;
        spare = paths;
        paths = latest;
        places[count++] = place;
    }

    /** The levels on either side of the aim have one parity each. */
    private void price(TrellisTable table, float aim, int first) {
        int below = table.below(aim);
        for (int size = below; size <= below + 1; size++) {
            float error = aim - table.level(size);
            costs[first + (size & 1)] = error * error + BIT_PRICE * table.bits(size);
            sizes[4 * count + first + (size & 1)] = size;
        }
    }

    private int cost(int choice) {
        return Math.min(MAX_COST, (int) (COST_UNIT * costs[choice])) << HISTORY;
    }

    private static void advance(int[] from, int[] to, int even0, int even1, int odd0, int odd1) {
        int mask = from.length - 1;
        int toMask = to.length - 1;
        for (int state : FROM) {
            int a = from[state & mask];
            int b = from[(state ^ Trellis.INPUT) & mask];
            to[state >> 1 & toMask] = Math.min(a + even0, b + even1);
            to[(state ^ Trellis.INPUT) >> 1 & toMask] = Math.min(a + even1, b + even0);
            a = from[(state | 1) & mask];
            b = from[(state ^ Trellis.INPUT | 1) & mask];
            to[(state ^ Trellis.FEEDBACK) >> 1 & toMask] = Math.min(a + odd0, b + odd1);
            to[(state ^ Trellis.FEEDBACK ^ Trellis.INPUT) >> 1 & toMask] = Math.min(a + odd1, b + odd0);
        }
    }

    /** Makes room for the next few latents, in the arrays and in the low bits. */
    private void beginStretch() {
        if (count == places.length) {
            places = Arrays.copyOf(places, 2 * count + 16 * HISTORY);
            sizes = Arrays.copyOf(sizes, 4 * places.length);
            histories = Arrays.copyOf(histories, places.length / HISTORY * STATES);
        }
        if (count == 0) {
            Arrays.fill(paths, UNREACHED);
            paths[0] = 0;
        } else {
            putHistoriesAside();
        }
    }

    /** Returns the cheapest state, and counts all costs from its. */
    private int putHistoriesAside() {
        int best = 0;
        for (int state = 0, at = (count - 1) / HISTORY * STATES; state < STATES; state++) {
            histories[at + state] = (short) (paths[state] & HISTORY_MASK);
            best = paths[state] < paths[best] ? state : best;
        }
        int least = paths[best] & ~HISTORY_MASK;
        for (int state = 0; state < STATES; state++) {
            paths[state] = (paths[state] & ~HISTORY_MASK) - least;
        }
        return best;
    }

    /** Puts the size of each index on the cheapest path at its latent's place, and makes ready for another run. */
    void finish(int[] symbols) {
        int state = count == 0 ? 0 : putHistoriesAside();
        for (int i = count - 1, parities = 0; i >= 0; i--) {
            if (i == count - 1 || i % HISTORY == HISTORY - 1) {
                parities = histories[i / HISTORY * STATES + state];
            }
            int parity = parities >> i % HISTORY & 1;
            state = Trellis.previous(state, parity);
            symbols[places[i]] = sizes[4 * i + 2 * (state & 1) + parity];
        }
        count = 0;
    }
}
