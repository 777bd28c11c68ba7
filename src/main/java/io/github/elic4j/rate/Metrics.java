package io.github.elic4j.rate;

import io.github.elic4j.internal.metrics.Psnr;
import io.github.elic4j.internal.metrics.SsimPyramid;
import io.github.elic4j.internal.metrics.Ssimulacra2;
import io.github.elic4j.internal.pixels.PixelReader;
import io.github.elic4j.internal.runtime.Workers;
import java.awt.image.BufferedImage;
import java.util.Arrays;

/**
 * How close a decoded picture is to its original, over 8-bit R, G and B. Pixels that are fully transparent in the
 * original do not count.
 *
 * <p>Both pictures must have one size and one colour space, or the methods throw {@code IllegalArgumentException}.
 */
public final class Metrics {
    /** MS-SSIM needs this many pixels along each side. */
    public static final int MS_SSIM_MIN_SIDE = SsimPyramid.MIN_SIDE;

    private Metrics() {}

    /** Peak signal-to-noise ratio in decibels; infinite for equal pictures. */
    public static double psnr(BufferedImage original, BufferedImage decoded) {
        Rows rows = new Rows(original, decoded);
        Psnr psnr = new Psnr(rows.original, rows.original.hasAlpha());
        for (int y = 0; y < original.getHeight(); y++) {
            rows.decoded.readRgb(0, y, original.getWidth(), rows.second);
            psnr.write(0, y, original.getWidth(), rows.second);
        }
        return psnr.decibels();
    }

    /**
     * Multi-scale structural similarity, from 0 to 1, averaged over the channels as CompressAI reports it.
     *
     * @return NaN if a side is shorter than {@link #MS_SSIM_MIN_SIDE}
     */
    public static double msSsim(BufferedImage original, BufferedImage decoded) {
        Rows rows = new Rows(original, decoded);
        if (Math.min(original.getWidth(), original.getHeight()) < MS_SSIM_MIN_SIDE) {
            return Double.NaN;
        }
        SsimPyramid[] channels = new SsimPyramid[rows.original.isGrey() && rows.decoded.isGrey() ? 1 : 3];
        Arrays.setAll(channels, channel -> new SsimPyramid(original.getWidth(), original.getHeight()));
        for (int y = 0; y < original.getHeight(); y++) {
            rows.read(y);
            for (int channel = 0; channel < channels.length; channel++) {
                channels[channel].add(rows.first, rows.second, channel);
            }
        }
        return Arrays.stream(channels).mapToDouble(SsimPyramid::value).sum() / channels.length;
    }

    /**
     * SSIMULACRA 2, a measure of perceived quality: 100 for equal pictures, 90 for visually lossless, 70 for high quality, and below 0 for
     * ruined ones. The samples are taken as sRGB. A picture with transparency is laid over a dark and a light grey, and scores the worse of
     * the two. It runs on all cores.
     */
    public static double ssimulacra2(BufferedImage original, BufferedImage decoded) {
        Rows rows = new Rows(original, decoded);
        try (Workers workers =
                new Workers(Workers.daemonExecutor(), Runtime.getRuntime().availableProcessors())) {
            return Ssimulacra2.score(
                    rows.original,
                    rows.decoded,
                    original.getWidth(),
                    original.getHeight(),
                    rows.original.hasAlpha(),
                    workers);
        }
    }

    /** The same row of both pictures, as interleaved RGB. */
    private static final class Rows {
        final PixelReader original;
        final PixelReader decoded;
        final byte[] first;
        final byte[] second;
        private final byte[] alpha;

        Rows(BufferedImage originalImage, BufferedImage decodedImage) {
            original = PixelReader.of(originalImage);
            decoded = PixelReader.of(decodedImage);
            if (original.width() != decoded.width() || original.height() != decoded.height()) {
                throw new IllegalArgumentException("cannot compare a picture of " + original.width() + "x"
                        + original.height() + " with one of " + decoded.width() + "x" + decoded.height());
            }
            if ((original.profile() == null) != (decoded.profile() == null)) {
                throw new IllegalArgumentException("one picture is sRGB and the other has its own colour profile;"
                        + " decode with DecodeOptions.withStoredProfile(true)");
            }
            first = new byte[3 * original.width()];
            second = new byte[first.length];
            alpha = new byte[original.width()];
        }

        /** Transparent pixels are black in both rows. */
        void read(int y) {
            original.readRgb(0, y, alpha.length, first);
            decoded.readRgb(0, y, alpha.length, second);

            if (original.hasAlpha()) {
                original.readAlpha(0, y, alpha.length, alpha);
                for (int x = 0; x < alpha.length; x++) {
                    if (alpha[x] == 0) {
                        Arrays.fill(first, 3 * x, 3 * x + 3, (byte) 0);
                        Arrays.fill(second, 3 * x, 3 * x + 3, (byte) 0);
                    }
                }
            }
        }
    }
}
