package io.github.elic4j.internal.lossless;

/**
 * Guesses a pixel outright, which suits text, dither and line art. The guesses, in order, are what followed the same
 * twelve neighbours before, what followed the same four, and then w and n.
 */
final class PatternModel {
    static final int NONE = -1;

    private static final int GUESSES = 4;
    private static final int MIN_TABLE_BITS = 8;
    private static final int MAX_TABLE_BITS = 18;
    private static final int MULTIPLIER = 0x2f0b4c47;
    private static final int PIXEL_MASK = 0xffffff;
    private static final int TRUST_SHIFT = 24;
    private static final int MAX_TRUST = 3;
    private static final int CHECK_SHIFT = 26;

    private final int[] pixels;
    private final int stride;
    private final int tableBits;
    /** Two tables, wide and near. An entry is six bits of its hash, two of trust (0 when empty) and a pixel. */
    private final int[] entries;

    private final AdaptiveBits hits;
    private final int[] guesses = new int[GUESSES];
    /** The context of each guess that was too unlikely to be worth a decision, or NONE. */
    private final int[] unasked = new int[GUESSES];

    private int considered;
    private int wideHash;
    private int nearHash;

    PatternModel(BitCoder coder, Plane plane) {
        pixels = plane.pixels;
        stride = plane.stride;
        tableBits = Math.clamp(PlaneCoder.bitLength(plane.width * plane.height), MIN_TABLE_BITS, MAX_TABLE_BITS);
        entries = new int[2 << tableBits];
        hits = new AdaptiveBits(coder, GUESSES << 10);
    }

    /** The pixel at this index if a guess was right, or else NONE. {@link #learn} must follow. */
    int guess(int at, boolean isNotW) {
        int up = at - stride;
        int w = pixels[at - 1];
        int n = pixels[up];
        int nw = pixels[up - 1];
        int ne = pixels[up + 1];
        nearHash = mix(mix(mix(mix(1, w), n), nw), ne);
        int hash = mix(mix(mix(mix(nearHash, pixels[at - 2]), pixels[at - 3]), pixels[up - 2]), pixels[up + 2]);
        up -= stride;
        wideHash = mix(mix(mix(mix(hash, pixels[up - 1]), pixels[up]), pixels[up + 1]), pixels[up - stride]);

        int wide = lookUp(0, wideHash);
        int near = lookUp(1, nearHash);
        guesses[0] = wide == 0 ? NONE : wide & PIXEL_MASK;
        guesses[1] = near == 0 ? NONE : near & PIXEL_MASK;
        guesses[2] = w;
        guesses[3] = n;
        int situation = (wide >> TRUST_SHIFT) << 8
                | (near >> TRUST_SHIFT) << 6
                | (guesses[0] == guesses[1] ? 32 : 0)
                | (w == nw ? 16 : 0)
                | (n == nw ? 8 : 0)
                | (n == ne ? 4 : 0);
        for (considered = 0; considered < GUESSES; considered++) {
            int guess = guesses[considered];
            unasked[considered] = NONE;
            if (guess == NONE || (isNotW && guess == w) || isRepeat(considered)) {
                continue;
            }
            int context = considered << 10 | situation | (guess == w ? 2 : 0) | (guess == n ? 1 : 0);
            if (hits.isRare(context)) {
                unasked[considered] = context;
            } else if (hits.code(context, pixels[at] == guess)) {
                return guess;
            }
        }
        return NONE;
    }

    private boolean isRepeat(int index) {
        for (int earlier = 0; earlier < index; earlier++) {
            if (guesses[earlier] == guesses[index]) {
                return true;
            }
        }
        return false;
    }

    void learn(int pixel) {
        for (int i = 0; i < considered; i++) {
            if (unasked[i] != NONE) {
                hits.learn(unasked[i], guesses[i] == pixel);
            }
        }
        remember(0, wideHash, pixel);
        remember(1, nearHash, pixel);
    }

    private static int mix(int hash, int pixel) {
        return (Integer.rotateLeft(hash, 13) + pixel) * MULTIPLIER;
    }

    private int slot(int table, int hash) {
        return table << tableBits | hash >>> Integer.SIZE - tableBits;
    }

    private static int check(int hash) {
        return hash >>> 8 << CHECK_SHIFT;
    }

    /** The trust and pixel stored for this hash, or 0. */
    private int lookUp(int table, int hash) {
        int entry = entries[slot(table, hash)] ^ check(hash);
        return entry >>> CHECK_SHIFT == 0 ? entry : 0;
    }

    private void remember(int table, int hash, int pixel) {
        int entry = lookUp(table, hash);
        int trust = entry >> TRUST_SHIFT;
        if ((entry & PIXEL_MASK) == pixel) {
            entry = Math.min(trust + 1, MAX_TRUST) << TRUST_SHIFT | pixel;
        } else {
            entry = trust > 1 ? entry - (1 << TRUST_SHIFT) : 1 << TRUST_SHIFT | pixel;
        }
        entries[slot(table, hash)] = check(hash) | entry;
    }
}
