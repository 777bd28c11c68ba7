package io.github.elic4j.internal.metrics;

import io.github.elic4j.internal.pixels.PixelSource;
import io.github.elic4j.internal.pixels.RgbSink;
import java.util.concurrent.atomic.LongAdder;

/** Peak signal-to-noise ratio over the R, G and B of visible pixels. It takes the decoded rows in any order, from any thread. */
public final class Psnr implements RgbSink {
    private static final double PEAK = 255;

    private final PixelSource original;
    private final boolean alpha;
    private final LongAdder squaredError = new LongAdder();
    private final LongAdder samples = new LongAdder();

    /** @param alpha whether the original has any; its fully transparent pixels then do not count */
    public Psnr(PixelSource original, boolean alpha) {
        this.original = original;
        this.alpha = alpha;
    }

    /** From the mean squared error of samples that run from 0 to 1. */
    public static double decibels(double meanSquare) {
        return -10 * StrictMath.log10(meanSquare);
    }

    public static double meanSquare(double decibels) {
        return StrictMath.pow(10, -decibels / 10);
    }

    @Override
    public void write(int x, int y, int count, byte[] decoded) {
        byte[] wanted = new byte[3 * count];
        original.readRgb(x, y, count, wanted);
        int visible = count;
        if (alpha) {
            byte[] opacity = new byte[count];
            original.readAlpha(x, y, count, opacity);
            for (int i = 0; i < count; i++) {
                if (opacity[i] == 0) {
                    System.arraycopy(decoded, 3 * i, wanted, 3 * i, 3);
                    visible--;
                }
            }
        }
        long sum = 0;
        for (int i = 0; i < wanted.length; i++) {
            int error = (wanted[i] & 0xff) - (decoded[i] & 0xff);
            sum += (long) error * error;
        }
        squaredError.add(sum);
        samples.add(3L * visible);
    }

    /** Of the rows so far; infinite if they are equal. */
    public double decibels() {
        return decibels(squaredError.sum() / (PEAK * PEAK * Math.max(1, samples.sum())));
    }
}
