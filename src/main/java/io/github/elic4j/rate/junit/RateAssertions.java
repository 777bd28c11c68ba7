package io.github.elic4j.rate.junit;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.internal.evaluation.Evaluation;
import io.github.elic4j.internal.evaluation.Series;
import io.github.elic4j.rate.Coder;
import io.github.elic4j.rate.Metric;
import io.github.elic4j.rate.Metrics;
import io.github.elic4j.rate.NamedPicture;
import io.github.elic4j.rate.RateCurve;
import io.github.elic4j.rate.RateEstimate;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Assertions;

/** Assertions on real files. A failure prints the estimate's table of groups and passes, where the coder has one. */
public final class RateAssertions {
    private RateAssertions() {}

    /** The range coder wrote no more than {@link Tolerance#DEFAULT} above {@link RateEstimate#serialBits()}. */
    public static void assertPayloadMatchesEstimate(Coder coder, BufferedImage picture) throws IOException {
        RateEstimate estimate = coder.estimate(picture)
                .orElseThrow(() -> new IllegalArgumentException("the coder at " + coder.name() + " makes no estimate"));
        assertPayloadMatchesEstimate(estimate, RateEstimate::serialBits, Tolerance.DEFAULT);
    }

    /**
     * What the range coder wrote is close to one of the estimates.
     *
     * @param bits such as {@code RateEstimate::proxyBits}
     */
    public static void assertPayloadMatchesEstimate(
            RateEstimate estimate, ToDoubleFunction<RateEstimate> bits, Tolerance tolerance) {
        double bytes = bits.applyAsDouble(estimate) / 8;
        long payload = estimate.payloadBytes();
        if (!tolerance.allows(bytes, payload)) {
            fail(
                    "the payload is %d bytes, %+.2f%% from the estimate of %.0f; allowed is %s%n%s",
                    payload, 100 * (payload / bytes - 1), bytes, tolerance, estimate);
        }
    }

    /** The whole file fits a budget. */
    public static void assertBytesAtMost(long budget, Coder coder, BufferedImage picture) throws IOException {
        int bytes = coder.encode(picture).length;
        if (bytes > budget) {
            fail(
                    "%s: the file is %d bytes, over the budget of %d%s",
                    coder.name(), bytes, budget, table(coder, picture));
        }
    }

    /** The whole file fits a budget that grows with the picture. */
    public static void assertBitsPerPixelAtMost(double budget, Coder coder, BufferedImage picture) throws IOException {
        double rate = 8.0 * coder.encode(picture).length / picture.getWidth() / picture.getHeight();
        if (!(rate <= budget)) {
            fail(
                    "%s: the file has %.4f bits per pixel, over the budget of %s%s",
                    coder.name(), rate, budget, table(coder, picture));
        }
    }

    /** The decoded file has at least this PSNR, in decibels. */
    public static void assertPsnrAtLeast(double floor, Coder coder, BufferedImage picture) throws IOException {
        double psnr = Metrics.psnr(picture, coder.decode(coder.encode(picture)));
        if (!(psnr >= floor)) {
            fail("%s: PSNR is %.3f dB, under the floor of %s%s", coder.name(), psnr, floor, table(coder, picture));
        }
    }

    /** The decoded file has at least this SSIMULACRA 2 score: 70 is high quality, and 90 visually lossless. */
    public static void assertSsimulacra2AtLeast(double floor, Coder coder, BufferedImage picture) throws IOException {
        double score = Metrics.ssimulacra2(picture, coder.decode(coder.encode(picture)));
        if (!(score >= floor)) {
            fail(
                    "%s: SSIMULACRA 2 is %.2f, under the floor of %s%s",
                    coder.name(), score, floor, table(coder, picture));
        }
    }

    /** Each coder's file is larger than the one before. That holds for photos, not for tiny or flat pictures. */
    public static void assertRateRisesWithQuality(List<Coder> coders, BufferedImage picture) throws IOException {
        if (coders.size() < 2) {
            throw new IllegalArgumentException("a rising rate needs at least two coders");
        }
        int before = coders.get(0).encode(picture).length;
        for (int i = 1; i < coders.size(); i++) {
            int bytes = coders.get(i).encode(picture).length;
            if (bytes <= before) {
                Coder lower = coders.get(i - 1);
                Coder higher = coders.get(i);
                fail(
                        "the rate does not rise: %d bytes at %s, then %d at %s%s%s",
                        before, lower.name(), bytes, higher.name(), table(lower, picture), table(higher, picture));
            }
            before = bytes;
        }
    }

    /**
     * At equal PSNR, the coders' files are at most {@code percent} larger than a stored curve's, on average. A negative
     * limit demands a gain. A failure prints the measured curve as JSON, ready to be stored.
     */
    public static void assertBdRateAtMost(
            double percent, RateCurve stored, List<Coder> coders, List<NamedPicture> pictures) throws IOException {
        assertBdRateAtMost(percent, Metric.PSNR, stored, coders, pictures);
    }

    /** The same at an equal value of any metric. */
    public static void assertBdRateAtMost(
            double percent, Metric metric, RateCurve stored, List<Coder> coders, List<NamedPicture> pictures)
            throws IOException {
        RateCurve measured = measureCurve(coders, pictures);
        OptionalDouble bdRate = measured.bdRate(stored, metric);
        if (bdRate.isEmpty()) {
            fail("the measured curve shares no range of %s with %s%n%s", metric, stored.name(), measured.toJson());
        } else if (!(bdRate.getAsDouble() <= percent)) {
            NamedPicture first = pictures.get(0);
            fail(
                    "BD-rate against %s is %+.2f%%, over the limit of %s%%%n%s%nFor %s:%s",
                    stored.name(),
                    bdRate.getAsDouble(),
                    percent,
                    measured.toJson(),
                    first.name(),
                    table(coders.get(coders.size() / 2), first.image()));
        }
    }

    /** The curve that {@link #assertBdRateAtMost} compares. It fails if a picture cannot be part of the means. */
    public static RateCurve measureCurve(List<Coder> coders, List<NamedPicture> pictures) throws IOException {
        Evaluation evaluation =
                Evaluation.run(List.of(new Series("measured", coders)), pictures, ElicCodec.defaults(), done -> {});
        if (!evaluation.failures().isEmpty()) {
            fail("cannot measure %s", String.join("; ", evaluation.failures()));
        }
        for (Evaluation.Result result : evaluation.results()) {
            if (result.isExact()) {
                fail(
                        "%s came back exactly and has no PSNR; leave it out, or use EncodeOptions.withNetworkOnly(true)",
                        result.picture().name());
            }
        }
        return evaluation.curves().get(0);
    }

    private static String table(Coder coder, BufferedImage picture) throws IOException {
        return coder.estimate(picture)
                .map(estimate -> String.format("%nThe network alone at %s:%n%s", coder.name(), estimate))
                .orElse("");
    }

    private static void fail(String format, Object... values) {
        Assertions.fail(String.format(Locale.ROOT, format, values));
    }
}
