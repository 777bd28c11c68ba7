package io.github.elic4j.internal.latent;

import io.github.elic4j.internal.engine.kernel.Butterflies;
import io.github.elic4j.internal.entropy.Gaussian;
import io.github.elic4j.internal.entropy.GaussianTail;
import io.github.elic4j.internal.entropy.RangeDecoder;
import io.github.elic4j.internal.entropy.RangeEncoder;
import io.github.elic4j.internal.entropy.SymbolTable;
import io.github.elic4j.internal.entropy.TrellisTable;

/**
 * Trellis-coded quantisation. There are two quantisers, each coarser than plain rounding but with levels that interleave. A state
 * machine says which of them a latent gets, and the parity of each index drives it on. The encoder, which sees a whole run, picks the
 * path that costs least in error and bits together. That gets nearly the error of the fine grid of both quantisers for the bits of one.
 *
 * <p>Latents of very small σ are rounded, and leave the state alone. The state starts anew in each run, so that threads can search
 * several runs at once.
 */
public enum Trellis implements RunQuantiser {
    INSTANCE;

    static final int STATES = Butterflies.PATHS;

    /** Ungerboeck's parity-check polynomials for this many states. */
    private static final int FEEDBACK = 0235;

    private static final int INPUT = 0126;

    /** A rounded latent's level lies this much beyond its whole number, for the same reason as in {@link TrellisTable}. */
    private static final float ROUNDED_SHIFT = 0.2f;

    /** A rounded latent is nearly always 0, so anything else is dear and must be worth it. */
    private static final float ROUNDS_UP_FROM = 0.67f;

    /** The lowest bit of a state says whether its quantiser is the odd one. */
    static int next(int state, int parity) {
        return state >> 1 ^ -(state & 1) & FEEDBACK >> 1 ^ -parity & INPUT >> 1;
    }

    @Override
    public void quantise(LatentRun run) {
        // Which latents the trellis takes cannot be foreseen, so this loop has no branch: it rounds them all, and lists
        // those.
        TrellisSearch search = run.search();
        int[] searched = search.latents(run.length());
        int count = 0;
        for (int i = 0, length = run.length(); i < length; i++) {
            int size = Math.min((int) (Math.abs(run.residuals[i]) + (1 - ROUNDS_UP_FROM)), SymbolTable.MAX_SYMBOL);
            run.symbols[i] = signed(size, run.residuals[i]);
            run.levels[i] = roundedLevel(run.symbols[i]);
            searched[count] = i;
            count += TrellisTable.FIRST_SCALE - 1 - run.tables[i] >>> 31;
        }
        search.search(run, count);
        for (int n = 0, state = 0; n < count; n++) {
            int i = searched[n];
            state = follow(run, i, state, signed(run.symbols[i], run.residuals[i]));
        }
    }

    private static int signed(int size, float residual) {
        return size * (Float.floatToRawIntBits(residual) >> 31 | 1);
    }

    private static float roundedLevel(int symbol) {
        return symbol + ROUNDED_SHIFT * Integer.signum(symbol);
    }

    @Override
    public void write(LatentRun run, RangeEncoder out) {
        for (int i = 0, length = run.length(); i < length; i++) {
            table(run.tables[i], run.odd[i]).encode(out, run.symbols[i]);
        }
    }

    @Override
    public void read(LatentRun run, RangeDecoder in) {
        for (int i = 0, state = 0, length = run.length(); i < length; i++) {
            state = follow(run, i, state, table(run.tables[i], state & 1).decode(in));
        }
    }

    private static SymbolTable table(int scale, int odd) {
        return scale < TrellisTable.FIRST_SCALE
                ? Gaussian.table(scale)
                : TrellisTable.of(2 * scale + odd).symbols();
    }

    /** Gives one latent its symbol and what that stands for, and returns the state after it. */
    private static int follow(LatentRun run, int i, int state, int symbol) {
        run.symbols[i] = symbol;
        if (run.tables[i] < TrellisTable.FIRST_SCALE) {
            run.levels[i] = roundedLevel(symbol);
            return state;
        }
        run.odd[i] = (byte) (state & 1);
        run.levels[i] = Integer.signum(symbol)
                * TrellisTable.of(2 * run.tables[i] + (state & 1)).level(Math.abs(symbol));
        return next(state, symbol & 1);
    }

    @Override
    public double probability(LatentRun run, int i) {
        return run.tables[i] < TrellisTable.FIRST_SCALE
                ? GaussianTail.probability(run.symbols[i], run.scales[i])
                : TrellisTable.of(2 * run.tables[i] + run.odd[i]).probability(Math.abs(run.symbols[i]));
    }
}
