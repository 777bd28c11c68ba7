package io.github.elic4j.internal.training.data;

import java.util.SplittableRandom;

/** The kinds of random choice. Each choice has a generator of its own, so a resumed run makes the same ones. */
enum Seeds {
    ORDER,
    VISIT,
    STEP;

    SplittableRandom random(long seed, long index) {
        long ofKind = new SplittableRandom(seed).nextLong() + ordinal();
        return new SplittableRandom(new SplittableRandom(ofKind).nextLong() + index);
    }
}
