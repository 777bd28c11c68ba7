package io.github.elic4j.internal.latent;

import io.github.elic4j.internal.entropy.RangeDecoder;
import io.github.elic4j.internal.entropy.RangeEncoder;

/** A way from residuals to symbols, and through the range coder. It sees a whole run, so it may choose its symbols together. */
public interface RunQuantiser {
    /** Sets the symbols and levels from the residuals. Runs do not depend on each other, so threads may do several at once. */
    void quantise(LatentRun run);

    void write(LatentRun run, RangeEncoder out);

    /** Sets the symbols and levels from the stream. */
    void read(LatentRun run, RangeDecoder in);

    /** How likely the model thinks one latent's symbol, before any rounding to a table. */
    double probability(LatentRun run, int index);
}
