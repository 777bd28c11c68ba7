package io.github.elic4j.internal.correction;

import static io.github.elic4j.internal.correction.TileCorrections.STEP_UNIT;
import static io.github.elic4j.internal.model.Architecture.LATENT_SIZE;

import io.github.elic4j.internal.correction.TileCorrections.Block;
import io.github.elic4j.internal.model.Quality;
import org.jspecify.annotations.Nullable;

/** Holds one block at a time to the floor of 17 + 0.13 x quality dB, with the coarsest correction that does. */
public final class BlockFloor {
    private static final int PIXELS = LATENT_SIZE * LATENT_SIZE;
    /** In levels of RMS error: a few of the decoder's samples may differ by 1 from those seen here. */
    private static final double SLACK = 0.25;
    /** A step of 12 leaves no error above 6, which meets the floor of quality 100. */
    private static final int SAFE_STEP_UNITS = 3;

    private static final int MAX_STEP_UNITS = 63;

    private final int channels;
    private final double allowedMeanSquare;
    private final int[] wanted = new int[3 * PIXELS];
    private final int[] got = new int[3 * PIXELS];
    private final int[] places = new int[PIXELS];
    private int samples;
    private int squaredError;

    BlockFloor(Quality quality, int channels) {
        this.channels = channels;
        double allowed = rmsError(quality) - SLACK;
        allowedMeanSquare = allowed * allowed;
    }

    /** The floor at a quality from 0 to 100. */
    public static double decibels(double quality) {
        return 17 + 0.13 * quality;
    }

    /** The floor, in levels. */
    static double rmsError(Quality quality) {
        return 255 * StrictMath.pow(10, -decibels(quality.value()) / 20);
    }

    /** Adds a visible pixel of the block, whose samples start at {@code at} in both rows. */
    void add(int x, int y, byte[] original, byte[] decoded, int at) {
        places[samples / channels] = y * LATENT_SIZE + x;
        for (int channel = 0; channel < channels; channel++, samples++) {
            wanted[samples] = original[at + channel] & 0xff;
            got[samples] = decoded[at + channel] & 0xff;
            squaredError += (wanted[samples] - got[samples]) * (wanted[samples] - got[samples]);
        }
    }

    /** Ends the block, and returns its correction if it needs one. */
    @Nullable
    Block finish() {
        double allowed = allowedMeanSquare * samples;
        Block block = squaredError <= allowed ? null : correction(coarsestStepUnits(allowed));
        samples = 0;
        squaredError = 0;
        return block;
    }

    private int coarsestStepUnits(double allowed) {
        int passes = SAFE_STEP_UNITS;
        for (int fails = MAX_STEP_UNITS + 1; fails - passes > 1; ) {
            int units = (passes + fails) / 2;
            if (errorLeft(STEP_UNIT * units) <= allowed) {
                passes = units;
            } else {
                fails = units;
            }
        }
        return passes;
    }

    private int errorLeft(int step) {
        int sum = 0;
        for (int i = 0; i < samples; i++) {
            int error = wanted[i] - TileCorrections.corrected(got[i], step, multiple(i, step));
            sum += error * error;
        }
        return sum;
    }

    /** The nearest, with ties towards 0. */
    private int multiple(int sample, int step) {
        int error = wanted[sample] - got[sample];
        return Integer.signum(error) * ((Math.abs(error) + step / 2 - 1) / step);
    }

    private Block correction(int stepUnits) {
        int[] multiples = new int[PIXELS];
        for (int i = 0; i < samples; i++) {
            multiples[places[i / channels]] |= (multiple(i, STEP_UNIT * stepUnits) & 0xff) << 8 * (i % channels);
        }
        return new Block(stepUnits, multiples);
    }
}
