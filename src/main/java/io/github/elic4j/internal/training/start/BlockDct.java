package io.github.elic4j.internal.training.start;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * The strongest coefficients of an orthonormal DCT over square blocks and the three colours. Four stride-2
 * convolutions can lead from pixels through blocks of 2, 4 and 8 to blocks of 16, so a new network can start as a
 * working transform coder.
 */
final class BlockDct {
    static final BlockDct PIXELS = new BlockDct(1, 3);

    /** A coefficient; colour 0 is luma. */
    private record Wave(int colour, int down, int across) {}

    private final int size;
    private final List<Wave> waves = new ArrayList<>();

    private BlockDct(int size, int limit) {
        this.size = size;
        for (int i = 0; i < 3 * size * size; i++) {
            waves.add(new Wave(i % 3, i / 3 / size, i / 3 % size));
        }
        waves.sort(Comparator.comparingDouble(wave -> -deviation(wave)));
        waves.subList(Math.min(limit, waves.size()), waves.size()).clear();
    }

    /** Blocks of twice the side, with at most this many coefficients. */
    BlockDct doubled(int channels) {
        return new BlockDct(2 * size, channels);
    }

    int count() {
        return waves.size();
    }

    /** Roughly how much a coefficient varies over photographs in [0, 1]. */
    double deviation(int channel) {
        return deviation(waves.get(channel));
    }

    /** Amplitude falls as 1 / frequency, and colour is weaker than luma. */
    private double deviation(Wave wave) {
        double frequency = Math.max(Math.hypot(wave.down(), wave.across()), 0.2) / size;
        return (wave.colour() == 0 ? 0.05 : 0.0125) / frequency;
    }

    /** The share in one of our coefficients of a coefficient of the half-size block at (row, column), each 0 or 1. */
    double weight(int channel, BlockDct half, int halfChannel, int row, int column) {
        Wave wave = waves.get(channel);
        Wave part = half.waves.get(halfChannel);
        double colour = half == PIXELS ? cosine(wave.colour(), halfChannel, 3) : wave.colour() == part.colour() ? 1 : 0;
        return colour == 0
                ? 0
                : colour * overlap(wave.down(), part.down(), row) * overlap(wave.across(), part.across(), column);
    }

    private double overlap(int frequency, int halfFrequency, int whichHalf) {
        int half = size / 2;
        double sum = 0;
        for (int i = 0; i < half; i++) {
            sum += cosine(frequency, whichHalf * half + i, size) * cosine(halfFrequency, i, half);
        }
        return sum;
    }

    private static double cosine(int frequency, int at, int length) {
        return Math.sqrt((frequency == 0 ? 1.0 : 2.0) / length)
                * StrictMath.cos(Math.PI * frequency * (at + 0.5) / length);
    }
}
