package io.github.elic4j.bench;

import java.util.Arrays;

/** Times pieces of work in turn, so that a machine's moods fall on all alike. */
public final class Stopwatch {
    public interface Work {
        void run() throws Exception;
    }

    private Stopwatch() {}

    static double once(Work work) throws Exception {
        long start = System.nanoTime();
        work.run();
        return (System.nanoTime() - start) / 1e9;
    }

    /** The best seconds of each over at least two rounds, as the peers are timed, after about this long in all. */
    public static double[] best(double seconds, Work... works) throws Exception {
        double[] best = new double[works.length];
        Arrays.fill(best, Double.MAX_VALUE);
        long end = System.nanoTime() + (long) (seconds * 1e9);
        for (int round = 0; round < 2 || System.nanoTime() < end; round++) {
            for (int i = 0; i < works.length; i++) {
                best[i] = Math.min(best[i], once(works[i]));
            }
        }
        return best;
    }
}
