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

    /** It is even, so a whole stretch ends in the array that it began in. */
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

    private final int[] paths = new int[STATES];
    private final int[] spare = new int[STATES];

    /** For each latent that is searched: where it is in its run. */
    private int[] latents = new int[0];

    /** For each of its two quantisers: the index just below its aim, and the costs of parities 0 and 1. */
    private int[] belows = new int[0];

    private int[] costs = new int[0];

    /** The paths at the end of each stretch of {@link #HISTORY} latents. */
    private int[] histories = new int[0];

    /** The list for the caller to fill, in order, with the latents to search in a run of this length. */
    int[] latents(int length) {
        if (latents.length < length) {
            latents = new int[length];
        }
        return latents;
    }

    /** Sets the symbols of the first {@code count} on that list to the sizes of their indices on the cheapest path. */
    void search(LatentRun run, int count) {
        if (belows.length < 2 * count) {
            int room = Math.min(2 * count, latents.length);
            belows = new int[2 * room];
            costs = new int[4 * room];
            histories = new int[(room / HISTORY + 1) * STATES];
        }
        for (int n = 0; n < count; n++) {
            int scale = run.tables[latents[n]];
            float aim = Math.abs(run.residuals[latents[n]]) * (1 + STRETCH * TrellisTable.narrowness(scale));
            price(TrellisTable.of(2 * scale), aim < LARGEST ? aim : LARGEST, 2 * n);
            price(TrellisTable.of(2 * scale + 1), aim < LARGEST ? aim : LARGEST, 2 * n + 1);
        }
        Arrays.fill(paths, UNREACHED);
        paths[0] = 0;
        int place = 0;
        for (int first = 0; first < count; first += HISTORY) {
            int[] latest = advance(first, Math.min(HISTORY, count - first));
            System.arraycopy(latest, 0, histories, first / HISTORY * STATES, STATES);
            place = first + HISTORY < count ? 0 : cheapest(latest);
            forget(paths);
        }
        for (int first = (count - 1) / HISTORY * HISTORY; first >= 0 && count > 0; first -= HISTORY) {
            place = goBack(first, Math.min(HISTORY, count - first), place, run.symbols);
        }
    }

    /** The levels on either side of the aim have one parity each. */
    private void price(TrellisTable table, float aim, int at) {
        int below = table.below(aim);
        int lower = cost(table, aim, below);
        int upper = cost(table, aim, below + 1);
        int swap = (lower ^ upper) & -(below & 1);
        belows[at] = below;
        costs[2 * at] = lower ^ swap;
        costs[2 * at + 1] = upper ^ swap;
    }

    private static int cost(TrellisTable table, float aim, int size) {
        float error = aim - table.level(size);
        return Math.min(MAX_COST, (int) (COST_UNIT * (error * error + BIT_PRICE * table.bits(size)))) << HISTORY;
    }

    /** Takes the paths through a stretch, and returns the array that they end in. After a whole one that is {@link #paths}. */
    private int[] advance(int first, int length) {
        int[] from = paths;
        int[] to = spare;
        for (int i = 0, phase = first % FLIPS.length;
                i < length;
                i++, phase = phase + 1 == FLIPS.length ? 0 : phase + 1) {
            int at = 4 * (first + i);
            costs[at + 1] |= 1 << i;
            costs[at + 3] |= 1 << i;
            BUTTERFLIES.step(from, to, FLIPS[phase], CHOICES[phase], costs, at);
            int[] free = from;
            from = to;
            to = free;
        }
        return from;
    }

    /** Clears the parities, and counts all costs from the cheapest. The loops are simple enough for the compiler's vectors. */
    private static void forget(int[] paths) {
        int least = Integer.MAX_VALUE;
        for (int place = 0; place < STATES; place++) {
            least = Math.min(least, paths[place]);
        }
        least &= ~HISTORY_MASK;
        for (int place = 0; place < STATES; place++) {
            paths[place] = (paths[place] & ~HISTORY_MASK) - least;
        }
    }

    private static int cheapest(int[] paths) {
        int best = 0;
        for (int place = 1; place < STATES; place++) {
            best = paths[place] < paths[best] ? place : best;
        }
        return best;
    }

    /** Follows the path that ends a stretch at this place, and returns where it began. */
    private int goBack(int first, int length, int end, int[] symbols) {
        int parities = histories[first / HISTORY * STATES + end];
        int place = end;
        for (int i = length - 1, phase = (first + i) % FLIPS.length;
                i >= 0;
                i--, phase = (phase == 0 ? FLIPS.length : phase) - 1) {
            int parity = parities >> i & 1;
            place ^= -parity & FLIPS[phase];
            int below = belows[2 * (first + i) + (Integer.bitCount(place & CHOICES[phase]) & 1)];
            symbols[latents[first + i]] = below + ((below ^ parity) & 1);
        }
        return place;
    }
}
