package io.github.elic4j.internal.correction;

import static io.github.elic4j.internal.model.Architecture.LATENT_SIZE;

import io.github.elic4j.internal.container.Layout;
import io.github.elic4j.internal.entropy.RangeDecoder;
import io.github.elic4j.internal.entropy.RangeEncoder;
import io.github.elic4j.internal.lossless.BitCoder;
import io.github.elic4j.internal.lossless.Plane;
import io.github.elic4j.internal.lossless.PlaneCoder;
import io.github.elic4j.internal.lossless.PlaneCoder.Prediction;
import io.github.elic4j.internal.pixels.Rect;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * What is added to the network's output in one tile: for some 16x16 blocks a step, and a multiple of it for each
 * sample. The stream holds a plane of steps, then the corrected blocks stacked in one plane, 16 wide. Nothing in it
 * depends on g_s's output.
 */
public final class TileCorrections {
    /** A block's step is a multiple of this; the multiple 0 means no correction. */
    static final int STEP_UNIT = 4;

    private final Rect tile;
    private final int channels;
    private final Plane steps;
    private final Plane stack;
    /** Where each corrected block begins in the stack, indexed like {@link #steps}. */
    private final int[] stackRows;

    /** One block's multiples: signed bytes, packed as in a {@link Plane}, 16 to a row. */
    record Block(int stepUnits, int[] multiples) {}

    private TileCorrections(Rect tile, int channels, Plane steps) {
        this.tile = tile;
        this.channels = channels;
        this.steps = steps;
        stackRows = new int[steps.pixels.length];
        int rows = 0;
        for (int at = 0; at < stackRows.length; at++) {
            stackRows[at] = rows;
            rows += steps.pixels[at] == 0 ? 0 : LATENT_SIZE;
        }
        stack = new Plane(LATENT_SIZE, rows);
    }

    private static Plane stepsOf(Rect tile) {
        return new Plane(Layout.blocks(tile.width()), Layout.blocks(tile.height()));
    }

    /** @param blocks row by row, null where a block needs nothing; the stream is empty if all are */
    static byte[] encode(Rect tile, int channels, Block[] blocks) {
        Plane steps = stepsOf(tile);
        for (int i = 0; i < blocks.length; i++) {
            steps.pixels[steps.index(i % steps.width, i / steps.width)] = blocks[i] == null ? 0 : blocks[i].stepUnits();
        }
        Plane stack = new TileCorrections(tile, channels, steps).stack;
        int row = 0;
        for (Block block : blocks) {
            for (int y = 0; block != null && y < LATENT_SIZE; y++) {
                System.arraycopy(block.multiples(), y * LATENT_SIZE, stack.pixels, stack.index(0, row++), LATENT_SIZE);
            }
        }
        RangeEncoder out = new RangeEncoder();
        BitCoder coder = new BitCoder.Writing(out);
        codeSteps(coder, steps);
        codeStack(coder, stack, channels);
        return out.finish();
    }

    static TileCorrections decode(Rect tile, int channels, ByteBuffer stream) {
        BitCoder coder = new BitCoder.Reading(new RangeDecoder(stream));
        Plane steps = stepsOf(tile);
        codeSteps(coder, steps);
        TileCorrections corrections = new TileCorrections(tile, channels, steps);
        codeStack(coder, corrections.stack, channels);
        return corrections;
    }

    /** How many blocks a stream corrects, from its steps alone. */
    public static long count(Rect tile, ByteBuffer stream) {
        Plane steps = stepsOf(tile);
        codeSteps(new BitCoder.Reading(new RangeDecoder(stream)), steps);
        return Arrays.stream(steps.pixels).filter(step -> step != 0).count();
    }

    private static void codeSteps(BitCoder coder, Plane steps) {
        new PlaneCoder(coder, steps, 1, Prediction.MEDIAN, false).codeRows();
    }

    private static void codeStack(BitCoder coder, Plane stack, int channels) {
        new PlaneCoder(coder, stack, channels, Prediction.ZERO, true).codeRows();
    }

    /** Corrects pixels {@code [from, to)} of the picture's row y, where {@code rgb} begins at pixel {@code rgbX}. */
    void apply(int from, int to, int y, byte[] rgb, int rgbX) {
        int row = y - tile.y();
        int channelShift = channels == 1 ? 0 : 8;
        for (int x = from; x < to; ) {
            int block = steps.index((x - tile.x()) / LATENT_SIZE, row / LATENT_SIZE);
            int end = Math.min(to, (x / LATENT_SIZE + 1) * LATENT_SIZE);
            int step = STEP_UNIT * steps.pixels[block];
            for (; step != 0 && x < end; x++) {
                int multiples = stack.pixels[stack.index(x % LATENT_SIZE, stackRows[block] + row % LATENT_SIZE)];
                for (int i = 3 * (x - rgbX), last = i + 2; i <= last; i++, multiples >>= channelShift) {
                    rgb[i] = (byte) corrected(rgb[i] & 0xff, step, (byte) multiples);
                }
            }
            x = end;
        }
    }

    static int corrected(int sample, int step, int multiple) {
        return Math.clamp(sample + step * multiple, 0, 255);
    }
}
