package io.github.elic4j.internal.evaluation;

import io.github.elic4j.internal.metrics.Ssimulacra2;
import io.github.elic4j.internal.pixels.PixelReader;
import io.github.elic4j.internal.runtime.Workers;
import io.github.elic4j.rate.Coder;
import io.github.elic4j.rate.Metrics;
import io.github.elic4j.rate.RateCurve;
import java.awt.image.BufferedImage;
import java.io.IOException;

/**
 * One picture through one coder and back, as a real file.
 *
 * @param psnr infinite if the picture came back exactly
 * @param msSsim NaN if the picture is too small for it
 */
public record Measurement(
        long bytes,
        double bitsPerPixel,
        double psnr,
        double msSsim,
        double ssimulacra2,
        double encodeSeconds,
        double decodeSeconds) {

    public static Measurement of(Coder coder, BufferedImage picture) throws IOException {
        long start = System.nanoTime();
        byte[] file = coder.encode(picture);
        long encoded = System.nanoTime();
        BufferedImage back = coder.decode(file);
        long decoded = System.nanoTime();
        return new Measurement(
                file.length,
                8.0 * file.length / picture.getWidth() / picture.getHeight(),
                Metrics.psnr(picture, back),
                Metrics.msSsim(picture, back),
                ssimulacra2(picture, back),
                (encoded - start) / 1e9,
                (decoded - encoded) / 1e9);
    }

    /** On this thread alone, since an evaluation keeps the others busy. */
    static double ssimulacra2(BufferedImage picture, BufferedImage back) {
        PixelReader original = PixelReader.of(picture);
        try (Workers alone = new Workers(Runnable::run, 1)) {
            return Ssimulacra2.score(
                    original, PixelReader.of(back), original.width(), original.height(), original.hasAlpha(), alone);
        }
    }

    RateCurve.Point toPoint() {
        return new RateCurve.Point(bitsPerPixel, psnr, msSsim, ssimulacra2);
    }
}
