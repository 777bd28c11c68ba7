package io.github.elic4j.internal.runtime;

import java.util.function.IntToLongFunction;

/**
 * How {@link Errands} are spread over a call's threads. Running several at once takes memory beyond the call's {@link Need}. That is borrowed
 * from the budget until this is closed, and only if it is free and no call waits for it. So it can neither refuse nor hold up a call that waits.
 *
 * @param atOnce how many run at a time; with 0 they run one after another on the caller's own workers
 * @param threads of each
 */
public record Spread(int atOnce, int threads, long borrowedBytes) implements AutoCloseable {
    public static Spread inTurn(int threads) {
        return new Spread(0, threads, 0);
    }

    /**
     * The widest that there is memory for, in batches of {@code count}.
     *
     * @param fixedBytes what any spread takes
     * @param bytesOfOne what an errand on so many threads takes
     */
    public static Spread borrow(int count, int threads, long fixedBytes, IntToLongFunction bytesOfOne) {
        // Among many errands the wait for the last counts for little, and steps are cheapest whole.
        boolean many = count >= 4 * threads;
        int most = threads == 1 || MemoryBudget.TIGHT ? 0 : many ? threads : Math.min(count, Math.max(2, threads / 2));
        for (int atOnce = most; atOnce > 0; atOnce--) {
            // Twice as many tasks as threads keep them all busy.
            int each = many && atOnce == threads ? 1 : Math.min(threads, 2 * threads / atOnce);
            long bytes = fixedBytes + atOnce * bytesOfOne.applyAsLong(each);
            if (MemoryBudget.QUEUE.lend(bytes)) {
                return new Spread(atOnce, each, bytes);
            }
        }
        return inTurn(threads);
    }

    @Override
    public void close() {
        if (borrowedBytes > 0) {
            MemoryBudget.QUEUE.takeBack(borrowedBytes);
        }
    }
}
