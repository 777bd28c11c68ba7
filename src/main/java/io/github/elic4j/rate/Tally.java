package io.github.elic4j.rate;

import static io.github.elic4j.model.Architecture.HYPER_SIZE;

import io.github.elic4j.codec.RateObserver;
import io.github.elic4j.rate.RateEstimate.Part;
import java.util.ArrayList;
import java.util.List;

/** Adds up what the loops spend, by part and by place. Part 0 is z; each group's two passes follow. */
final class Tally implements RateObserver {
    private final BitMap map;
    private final double[][] bits;
    private final long[] bytes;

    /** The length of the current tile's stream when each part ended. */
    private final int[] ends;

    private int part;

    Tally(int groups, BitMap map) {
        this.map = map;
        bits = new double[1 + 2 * groups][Loop.values().length];
        bytes = new long[bits.length];
        ends = new int[bits.length];
    }

    @Override
    public void hyper(int x, int y, double probability) {
        double cost = GaussianBits.bits(probability);
        part = 0;
        for (int loop = 0; loop < bits[0].length; loop++) {
            bits[0][loop] += cost;
        }
        int right = Math.min(x + HYPER_SIZE, map.columns());
        int bottom = Math.min(y + HYPER_SIZE, map.rows());
        double share = cost / ((right - x) * (bottom - y));
        for (int row = y; row < bottom; row++) {
            for (int column = x; column < right; column++) {
                map.add(column, row, share);
            }
        }
    }

    @Override
    public void latents(Loop loop, int group, int pass, int x, int y, float[] values, float[] scales) {
        double cost = GaussianBits.bits(values, scales);
        part = 1 + 2 * group + pass;
        bits[part][loop.ordinal()] += cost;
        if (loop == Loop.SERIAL) {
            map.add(x, y, cost);
        }
    }

    @Override
    public void written(int length) {
        ends[part] = length;
    }

    /** Finishing a stream adds a byte or drops trailing zeros, which goes to the account of its last parts. */
    void endTile(int length) {
        ends[ends.length - 1] = length;
        for (int i = 0, start = 0; i < ends.length; i++) {
            int end = Math.max(start, Math.min(ends[i], length));
            bytes[i] += end - start;
            start = end;
            ends[i] = 0;
        }
    }

    List<Part> parts() {
        List<Part> parts = new ArrayList<>();
        for (int i = 0; i < bits.length; i++) {
            parts.add(new Part(
                    i == 0 ? "z" : "group " + (i - 1) / 2 + (i % 2 == 1 ? " anchors" : " others"),
                    bits[i][Loop.PROXY.ordinal()],
                    bits[i][Loop.PARALLEL.ordinal()],
                    bits[i][Loop.SERIAL.ordinal()],
                    bytes[i]));
        }
        return parts;
    }
}
