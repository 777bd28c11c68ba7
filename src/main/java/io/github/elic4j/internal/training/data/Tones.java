package io.github.elic4j.internal.training.data;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Makes some crops dark, faint, harsh or grey. Photographs have few such, and a model that never sees them erases shadows and pencil. */
final class Tones {
    private static final double DARK = 0.08;
    private static final double FAINT = 0.08;
    private static final double HARSH = 0.03;
    private static final double GREY = 0.05;

    private Tones() {}

    static void vary(byte[] rgb, SplittableRandom random) {
        double kind = random.nextDouble();
        double mean =
                IntStream.range(0, rgb.length).map(i -> rgb[i] & 255).average().orElseThrow();
        if (kind < DARK) {
            stretch(rgb, 0, random.nextDouble(0.1, 0.6), 0);
        } else if (kind < DARK + FAINT) {
            stretch(rgb, mean, random.nextDouble(0.08, 0.5), random.nextDouble(75, 235));
        } else if (kind < DARK + FAINT + HARSH) {
            // With whole areas clipped to pure black and white.
            stretch(rgb, mean, random.nextDouble(1.3, 2.5), random.nextDouble(60, 200));
        }
        if (random.nextDouble() < GREY) {
            for (int i = 0; i < rgb.length; i += 3) {
                Arrays.fill(rgb, i, i + 3, (byte) (((rgb[i] & 255) + (rgb[i + 1] & 255) + (rgb[i + 2] & 255) + 1) / 3));
            }
        }
    }

    private static void stretch(byte[] rgb, double from, double contrast, double to) {
        for (int i = 0; i < rgb.length; i++) {
            rgb[i] = (byte) Math.clamp(Math.round(((rgb[i] & 255) - from) * contrast + to), 0, 255);
        }
    }
}
