package io.github.elic4j.engine;

import org.jspecify.annotations.Nullable;

/** What a kernel applies to each output channel besides the sum: a bias, then a gain, then a ReLU. */
record Finish(float @Nullable [] bias, float @Nullable [] gain, boolean relu) {
    static final Finish NONE = new Finish(null, null, false);

    /** The share of the first product, or the last, or both, when one sum is spread over several products. */
    Finish part(boolean first, boolean last) {
        return new Finish(first ? bias : null, last ? gain : null, last && relu);
    }
}
