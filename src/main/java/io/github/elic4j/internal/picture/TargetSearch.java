package io.github.elic4j.internal.picture;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.internal.model.Quality;
import io.github.elic4j.internal.runtime.ProgressMeter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/**
 * Finds the quality that meets a size, a PSNR or a score. Each is put on a scale on which it is nearly straight in the quality, so
 * secants get there in a few trials. Every trial is a real file, and only one that meets the target is returned.
 */
public final class TargetSearch {
    /** Encodes at a quality, and measures the file. */
    interface Attempt {
        Trial at(Quality quality, ProgressMeter progress) throws IOException;
    }

    /** @param measure on the scale of the search, where it rises with quality */
    record Trial(Quality quality, byte[] file, double measure) {
        int hundredths() {
            return quality.hundredths();
        }
    }

    /**
     * @param tolerance how far past the limit, on its good side, is near enough; negative for a size
     * @param atZero the measure of a typical photograph at quality 0, and {@code slope} its rise per unit of quality
     */
    private record Target(double limit, double tolerance, double atZero, double slope) {
        boolean isMetBy(Trial trial) {
            return tolerance < 0 ? trial.measure() <= limit : trial.measure() >= limit;
        }

        boolean isNear(Trial trial) {
            return isMetBy(trial) && Math.abs(trial.measure() - limit) <= Math.abs(tolerance);
        }

        /** The end of the range that meets the target if any quality does. */
        int safestHundredths() {
            return tolerance < 0 ? 0 : Quality.MAX_HUNDREDTHS;
        }
    }

    private static final double SIZE_TOLERANCE = -0.025;
    private static final double PSNR_TOLERANCE = 0.09;
    private static final double SCORE_TOLERANCE = 0.5;
    /** After this many trials the curve is not straight, and halving is surer. */
    private static final int SECANT_TRIALS = 6;

    private static final int MAX_TRIALS = 12;
    /** A size met from here up might also be met by quality 100. */
    private static final int NEARLY_BEST = 9500;

    private static final Comparator<Trial> SMALLEST_FIRST = Comparator.comparingInt(trial -> trial.file().length);

    private final Target target;
    private final List<Trial> trials = new ArrayList<>();

    private TargetSearch(Target target) {
        this.target = target;
    }

    /** The best file of at most this many bytes. */
    public static byte[] forBytes(PictureEncoder encoder, long bytes, boolean hasQualitySetting, ProgressMeter progress)
            throws IOException {
        long pixels = (long) encoder.layout().width() * encoder.layout().height();
        return forBytes(bytes, pixels, hasQualitySetting, progress, (quality, part) -> {
            byte[] file = encoder.encode(quality, null, part);
            return new Trial(quality, file, StrictMath.log(file.length));
        });
    }

    static byte[] forBytes(long bytes, long pixels, boolean hasQualitySetting, ProgressMeter progress, Attempt attempt)
            throws IOException {
        Target target =
                new Target(StrictMath.log((double) bytes), SIZE_TOLERANCE, StrictMath.log(0.012 * pixels), 0.03);
        TargetSearch search = new TargetSearch(target);
        Trial best =
                search.run(attempt, hasQualitySetting, progress, Comparator.comparingInt(trial -> -trial.hundredths()));
        if (!target.isMetBy(best)) {
            throw unreachable(bytes + " bytes", best.file().length + " bytes", best);
        }
        return best.file();
    }

    /** The smallest file of at least this PSNR. */
    public static byte[] forPsnr(
            PictureEncoder encoder, double decibels, boolean hasQualitySetting, ProgressMeter progress)
            throws IOException {
        Attempt attempt = (quality, part) -> {
            byte[] file = encoder.encode(quality, null, part.part(0, 0.5));
            return new Trial(quality, file, encoder.psnr(file, part.part(0.5, 1)));
        };
        Target target = new Target(decibels, PSNR_TOLERANCE, 28.9, 0.13);
        Trial best = new TargetSearch(target).run(attempt, hasQualitySetting, progress, SMALLEST_FIRST);
        if (!target.isMetBy(best)) {
            throw unreachable(decibels + " dB", roundedDown(best.measure()) + " dB", best);
        }
        return best.file();
    }

    /** The smallest file of at least this SSIMULACRA 2 score. */
    public static byte[] forSsimulacra2(
            PictureEncoder encoder, double score, boolean hasQualitySetting, ProgressMeter progress)
            throws IOException {
        Attempt attempt = (quality, part) -> {
            byte[] file = encoder.encode(quality, null, part.part(0, 0.5));
            return new Trial(quality, file, straightened(encoder.ssimulacra2(file, part.part(0.5, 1))));
        };
        Target target = new Target(
                straightened(score),
                straightened(score + SCORE_TOLERANCE) - straightened(score),
                straightened(8),
                0.0228);
        Trial best = new TargetSearch(target).run(attempt, hasQualitySetting, progress, SMALLEST_FIRST);
        if (!target.isMetBy(best)) {
            throw unreachable("a score of " + score, roundedDown(101 - StrictMath.exp(-best.measure())), best);
        }
        return best.file();
    }

    /** Each step of quality closes about the same share of a score's distance from the top. */
    private static double straightened(double score) {
        return -StrictMath.log(101 - score);
    }

    /** So that asking for the figure in a message succeeds. */
    private static String roundedDown(double value) {
        return String.format(Locale.ROOT, "%.2f", Math.floor(100 * value) / 100);
    }

    private static ElicException unreachable(String wanted, String nearest, Trial trial) {
        String where =
                !trial.quality().isSingleRate() ? "quality " + trial.quality().value() : "the model's single rate";
        return new ElicException(
                Reason.TARGET_UNREACHABLE,
                "cannot reach " + wanted + ": the nearest result is " + nearest + ", at " + where);
    }

    /** The first by {@code preference} of the trials that meet the target, or else the nearest. */
    private Trial run(Attempt attempt, boolean hasQualitySetting, ProgressMeter progress, Comparator<Trial> preference)
            throws IOException {
        if (!hasQualitySetting) {
            return attempt.at(Quality.SINGLE_RATE, progress);
        }
        int next = clamp((target.limit() - target.atZero()) / target.slope() * 100, 0, Quality.MAX_HUNDREDTHS);
        for (double left = 1; next >= 0; next = nextHundredths(), left *= 0.6) {
            trials.add(attempt.at(new Quality(next), progress.part(1 - left, 1 - 0.6 * left)));
        }
        return trials.stream()
                .filter(target::isMetBy)
                .min(preference)
                .or(() -> trials.stream().min(Comparator.comparingDouble(t -> Math.abs(t.measure() - target.limit()))))
                .orElseThrow();
    }

    /** Negative when the search is over. */
    private int nextHundredths() {
        double aim = target.limit() + target.tolerance() / 3;
        int low = 0;
        int high = Quality.MAX_HUNDREDTHS;
        for (Trial trial : trials) {
            if (trial.measure() < aim) {
                low = Math.max(low, trial.hundredths() + 1);
            } else {
                high = Math.min(high, trial.hundredths() - 1);
            }
        }
        if (trials.stream().anyMatch(target::isNear)) {
            boolean bestMayFit = target.tolerance() < 0
                    && trials.stream().allMatch(trial -> target.isMetBy(trial) || trial.hundredths() < NEARLY_BEST)
                    && trials.stream().anyMatch(trial -> trial.hundredths() >= NEARLY_BEST);
            return bestMayFit ? untried(Quality.MAX_HUNDREDTHS) : -1;
        }
        if (low > high || trials.size() >= MAX_TRIALS) {
            return trials.stream().anyMatch(target::isMetBy) ? -1 : untried(target.safestHundredths());
        }
        double secant = secant(aim);
        boolean bracketed = low > 0 && high < Quality.MAX_HUNDREDTHS;
        if (!bracketed && (trials.size() >= SECANT_TRIALS || !Double.isFinite(secant))) {
            return low == 0 ? 0 : Quality.MAX_HUNDREDTHS;
        }
        boolean trusted = trials.size() < SECANT_TRIALS && secant >= low && secant <= high;
        return bracketed && !trusted ? (low + high) / 2 : clamp(secant, low, high);
    }

    /** Through the last two trials. An exact file has an infinite PSNR, and then so has the result. */
    private double secant(double aim) {
        Trial last = trials.getLast();
        double slope = target.slope() / 100;
        if (trials.size() > 1) {
            Trial before = trials.get(trials.size() - 2);
            double measured = (last.measure() - before.measure()) / (last.hundredths() - before.hundredths());
            slope = Double.isFinite(measured) ? Math.max(measured, slope / 100) : slope;
        }
        return last.hundredths() + (aim - last.measure()) / slope;
    }

    private int untried(int hundredths) {
        return trials.stream().anyMatch(trial -> trial.hundredths() == hundredths) ? -1 : hundredths;
    }

    private static int clamp(double value, int min, int max) {
        return (int) Math.round(Math.max(min, Math.min(max, value)));
    }
}
