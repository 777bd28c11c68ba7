package io.github.elic4j.internal.evaluation;

import static io.github.elic4j.internal.model.Architecture.HYPER_SIZE;
import static io.github.elic4j.internal.model.Architecture.LATENT_SIZE;

import io.github.elic4j.internal.engine.FeatureMap;
import io.github.elic4j.internal.latent.LatentObserver;
import io.github.elic4j.internal.latent.LatentRun;
import io.github.elic4j.internal.latent.RunQuantiser;
import io.github.elic4j.internal.pixels.Rect;
import io.github.elic4j.rate.BitMap;
import io.github.elic4j.rate.RateEstimate.Part;
import java.util.ArrayList;
import java.util.List;

/** Adds up what the loops spend, by part and by place. Part 0 is z; each group's two passes follow. */
public final class Tally implements LatentObserver {
    /** An estimate charges no symbol more than this allows, as in training. */
    private static final double MIN_PROBABILITY = 1e-9;

    /** This many floored probabilities multiply without underflow, and then share one logarithm. */
    private static final int FACTORS_PER_LOG = 32;

    private final Rect blocks;
    private final double[] blockBits;
    private final double[] proxyBits;
    private final double[] parallelBits;
    private final double[] serialBits;
    private final long[] bytes;

    /** The length of the current tile's stream when each part ended. */
    private final int[] ends;

    private Rect tile;

    public Tally(int groups, int width, int height) {
        blocks = Rect.ofSize(width, height).cells(LATENT_SIZE);
        tile = blocks;
        blockBits = new double[blocks.width() * blocks.height()];
        bytes = new long[1 + 2 * groups];
        proxyBits = new double[bytes.length];
        parallelBits = new double[bytes.length];
        serialBits = new double[bytes.length];
        ends = new int[bytes.length];
    }

    @Override
    public void beginTile(Rect latents, FeatureMap y) {
        tile = latents;
    }

    @Override
    public void hyperLatent(HyperLatent latent, int streamBytes) {
        double cost = flooredBits(latent.probability());
        proxyBits[0] += cost;
        parallelBits[0] += cost;
        serialBits[0] += cost;
        ends[0] = streamBytes;
        Rect covered = new Rect(
                        tile.x() + HYPER_SIZE * latent.x(), tile.y() + HYPER_SIZE * latent.y(), HYPER_SIZE, HYPER_SIZE)
                .intersect(blocks);
        double share = cost / (covered.width() * covered.height());
        for (int row = covered.y(); row < covered.bottom(); row++) {
            for (int column = covered.x(); column < covered.right(); column++) {
                blockBits[row * blocks.width() + column] += share;
            }
        }
    }

    @Override
    public void serialRun(LatentRun run, RunQuantiser quantiser, int streamBytes) {
        for (int position = 0; position < run.positions; position++) {
            double cost = bits(run, quantiser, position * run.channels, (position + 1) * run.channels);
            serialBits[part(run)] += cost;
            blockBits[(tile.y() + run.y(position)) * blocks.width() + tile.x() + run.x(position)] += cost;
        }
        ends[part(run)] = streamBytes;
    }

    @Override
    public void openRun(LatentRun run, RunQuantiser quantiser) {
        proxyBits[part(run)] += bits(run, quantiser, 0, run.length());
    }

    @Override
    public void openRunWithCodersSymbols(LatentRun run, RunQuantiser quantiser) {
        parallelBits[part(run)] += bits(run, quantiser, 0, run.length());
    }

    /** Finishing a stream adds a byte or drops trailing zeros, which goes to the account of its last parts. */
    @Override
    public void endTile(int streamBytes) {
        ends[ends.length - 1] = streamBytes;
        for (int i = 0, start = 0; i < ends.length; i++) {
            int end = Math.max(start, Math.min(ends[i], streamBytes));
            bytes[i] += end - start;
            start = end;
            ends[i] = 0;
        }
    }

    private static int part(LatentRun run) {
        return 1 + 2 * run.group + run.pass;
    }

    private static double bits(LatentRun run, RunQuantiser quantiser, int from, int to) {
        double bits = 0;
        for (int start = from; start < to; start += FACTORS_PER_LOG) {
            double product = 1;
            for (int i = start; i < Math.min(start + FACTORS_PER_LOG, to); i++) {
                double probability = quantiser.probability(run, i);
                product *= probability > MIN_PROBABILITY ? probability : MIN_PROBABILITY;
            }
            bits += bits(product);
        }
        return bits;
    }

    static double flooredBits(double probability) {
        return bits(probability > MIN_PROBABILITY ? probability : MIN_PROBABILITY);
    }

    private static double bits(double probability) {
        return -Math.log(probability) / Math.log(2);
    }

    public List<Part> parts() {
        List<Part> parts = new ArrayList<>();
        for (int i = 0; i < bytes.length; i++) {
            String name = i == 0 ? "z" : "group " + (i - 1) / 2 + (i % 2 == 1 ? " anchors" : " others");
            parts.add(new Part(name, proxyBits[i], parallelBits[i], serialBits[i], bytes[i]));
        }
        return parts;
    }

    public BitMap map() {
        return new BitMap(blocks.width(), blocks.height(), blockBits);
    }
}
