package io.github.elic4j.internal.latent;

import static io.github.elic4j.internal.latent.Trellis.STATES;

import io.github.elic4j.internal.engine.kernel.Butterflies;
import io.github.elic4j.internal.engine.kernel.Jvm;
import io.github.elic4j.internal.entropy.TrellisTable;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Viterbi's search for the cheapest path through the {@link Trellis}. It is no part of the format: any path decodes.
 *
 * <p>Each state holds one int: the cost of the best path into it and, in the low bits, that path's latest parities. So one minimum picks
 * a path and remembers it, with no branch. Every few latents the parities are put aside.
 *
 * <p>The states change places in the array from step to step, so that a path keeps its place on parity 0. Its place on parity 1 then differs by
 * one exclusive or, which vectors can do.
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

    private static final Butterflies BUTTERFLIES = Jvm.butterflies();

    /** For each step until the places repeat: the bits of a place that parity 1 flips, and those whose sum names its quantiser. */
    private static final int[] FLIPS;

    private static final int[] CHOICES;

    static {
        int[] states = IntStream.range(0, STATES).toArray();
        IntStream.Builder flips = IntStream.builder();
        IntStream.Builder choices = IntStream.builder();
        do {
            int flip = 0;
            int choice = 0;
            for (int place = 0; place < STATES; place++) {
                choice |= Integer.bitCount(place) == 1 ? place * (states[place] & 1) : 0;
                states[place] = Trellis.next(states[place], 0);
                flip = states[place] == Trellis.next(0, 1) ? place : flip;
            }
            flips.add(flip);
            choices.add(choice);
        } while (!Arrays.equals(states, IntStream.range(0, STATES).toArray()));
        FLIPS = flips.build().toArray();
        CHOICES = choices.build().toArray();
    }

    private int[] paths = new int[STATES];
    private int[] spare = new int[STATES];

    /** For each latent: where it is in its run, and the best size of index for each quantiser and parity. */
    private int[] latents = new int[0];

    private int[] sizes = new int[0];
    private int[] histories = new int[0];
    private final int[] costs = new int[4];
    private int phase;
    private int count;

    /** @param size |y - μ| / Δ */
    void add(int latent, int scale, float size) {
        if (count % HISTORY == 0) {
            beginStretch();
        }
        float aim = Math.min(LARGEST, size * (1 + STRETCH * TrellisTable.narrowness(scale)));
        price(TrellisTable.of(2 * scale), aim, 0);
        price(TrellisTable.of(2 * scale + 1), aim, 2);
        costs[1] |= 1 << count % HISTORY;
        costs[3] |= 1 << count % HISTORY;
        BUTTERFLIES.step(paths, spare, FLIPS[phase], CHOICES[phase], costs);
        phase = phase + 1 == FLIPS.length ? 0 : phase + 1;
        int[] latest = spare;
        spare = paths;
        paths = latest;
        latents[count++] = latent;
    }

    /** The levels on either side of the aim have one parity each. */
    private void price(TrellisTable table, float aim, int first) {
        int below = table.below(aim);
        for (int size = below; size <= below + 1; size++) {
            float error = aim - table.level(size);
            float cost = error * error + BIT_PRICE * table.bits(size);
            costs[first + (size & 1)] = Math.min(MAX_COST, (int) (COST_UNIT * cost)) << HISTORY;
            sizes[4 * count + first + (size & 1)] = size;
        }
    }

    /** Makes room for the next few latents, in the arrays and in the low bits. */
    private void beginStretch() {
        if (count == latents.length) {
            latents = Arrays.copyOf(latents, 2 * count + 16 * HISTORY);
            sizes = Arrays.copyOf(sizes, 4 * latents.length);
            histories = Arrays.copyOf(histories, latents.length / HISTORY * STATES);
        }
        if (count == 0) {
            Arrays.fill(paths, UNREACHED);
            paths[0] = 0;
        } else {
            putHistoriesAside();
        }
    }

    /** Also counts all costs from the cheapest. The loops are simple enough for the compiler's vectors. */
    private void putHistoriesAside() {
        int[] all = paths;
        System.arraycopy(all, 0, histories, (count - 1) / HISTORY * STATES, STATES);
        int least = Integer.MAX_VALUE;
        for (int place = 0; place < STATES; place++) {
            least = Math.min(least, all[place]);
        }
        least &= ~HISTORY_MASK;
        for (int place = 0; place < STATES; place++) {
            all[place] = (all[place] & ~HISTORY_MASK) - least;
        }
    }

    /** Puts the size of each index on the cheapest path at its latent, and makes ready for another run. */
    void finish(int[] symbols) {
        int place = 0;
        for (int other = 1; other < STATES; other++) {
            place = paths[other] < paths[place] ? other : place;
        }
        if (count > 0) {
            putHistoriesAside();
        }
        for (int i = count - 1, parities = 0; i >= 0; i--) {
            if (i == count - 1 || i % HISTORY == HISTORY - 1) {
                parities = histories[i / HISTORY * STATES + place];
            }
            phase = (phase == 0 ? FLIPS.length : phase) - 1;
            int parity = parities >> i % HISTORY & 1;
            place ^= -parity & FLIPS[phase];
            symbols[latents[i]] = sizes[4 * i + 2 * (Integer.bitCount(place & CHOICES[phase]) & 1) + parity];
        }
        count = 0;
    }
}
