package io.github.elic4j.internal.latent;

import io.github.elic4j.internal.entropy.Gaussian;
import io.github.elic4j.internal.entropy.GaussianTail;
import io.github.elic4j.internal.entropy.RangeDecoder;
import io.github.elic4j.internal.entropy.RangeEncoder;
import io.github.elic4j.internal.entropy.SymbolTable;

/** The plain quantiser, as in CompressAI: each symbol is round((y - μ) / Δ), under a normal distribution of scale σ / Δ. */
public enum Rounding implements RunQuantiser {
    INSTANCE;

    /** Floats near this one are whole numbers, so adding it rounds. That is several times quicker than rint and a cast. */
    private static final float ROUNDER = 3 << 22;

    private static final int ROUNDER_BITS = Float.floatToRawIntBits(ROUNDER);
    private static final float ROUNDER_REACH = 1 << 22;

    /** The nearest symbol that can be coded, ties to even. */
    static int nearest(float steps) {
        if (Math.abs(steps) < ROUNDER_REACH) {
            return Float.floatToRawIntBits(steps + ROUNDER) - ROUNDER_BITS;
        }
        return Math.clamp((int) Math.rint(steps), -SymbolTable.MAX_SYMBOL, SymbolTable.MAX_SYMBOL);
    }

    @Override
    public void quantise(LatentRun run) {
        for (int i = 0, length = run.length(); i < length; i++) {
            run.symbols[i] = nearest(run.residuals[i]);
            run.levels[i] = run.symbols[i];
        }
    }

    @Override
    public void write(LatentRun run, RangeEncoder out) {
        for (int i = 0, length = run.length(); i < length; i++) {
            Gaussian.table(run.tables[i]).encode(out, run.symbols[i]);
        }
    }

    @Override
    public void read(LatentRun run, RangeDecoder in) {
        for (int i = 0, length = run.length(); i < length; i++) {
            run.symbols[i] = Gaussian.table(run.tables[i]).decode(in);
            run.levels[i] = run.symbols[i];
        }
    }

    /** The level need not be a whole number, and in the open loop it is not. */
    @Override
    public double probability(LatentRun run, int index) {
        return GaussianTail.probability(run.levels[index], run.scales[index]);
    }
}
