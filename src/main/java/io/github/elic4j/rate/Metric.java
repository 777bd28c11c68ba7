package io.github.elic4j.rate;

/** A measure of how close a picture is to its original, at which two codecs' sizes can be compared. See {@link Metrics}. */
public enum Metric {
    PSNR("PSNR"),
    MS_SSIM("MS-SSIM"),
    /** Sizes are compared only between the scores 50 and 85: from medium quality to nearly flawless, which is what people use. */
    SSIMULACRA2("SSIMULACRA 2");

    private final String title;

    Metric(String title) {
        this.title = title;
    }

    /** A point's value, on the scale that curves are drawn and interpolated on: MS-SSIM is in decibels. NaN if it is not known. */
    public double of(RateCurve.Point point) {
        return switch (this) {
            case PSNR -> point.psnr();
            case MS_SSIM -> -10 * Math.log10(Math.max(1 - point.msSsim(), 1e-9));
            case SSIMULACRA2 -> point.ssimulacra2();
        };
    }

    @Override
    public String toString() {
        return title;
    }
}
