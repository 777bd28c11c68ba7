package io.github.elic4j;

import java.awt.Dimension;
import java.awt.Rectangle;
import java.io.Serializable;
import java.util.Objects;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/** How to decode. Immutable. A serialised copy has no progress listener. */
public final class DecodeOptions implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final DecodeOptions DEFAULTS = new DecodeOptions(null, 1, 1, null, false, null);

    private final @Nullable Rectangle region;
    private final int subsamplingX;
    private final int subsamplingY;
    private final @Nullable Dimension fit;
    private final boolean storedProfile;
    private final transient @Nullable DoubleConsumer progress;

    private DecodeOptions(
            @Nullable Rectangle region,
            int subsamplingX,
            int subsamplingY,
            @Nullable Dimension fit,
            boolean storedProfile,
            @Nullable DoubleConsumer progress) {
        this.region = region;
        this.subsamplingX = subsamplingX;
        this.subsamplingY = subsamplingY;
        this.fit = fit;
        this.storedProfile = storedProfile;
        this.progress = progress;
    }

    /** The whole picture, in sRGB. */
    public static DecodeOptions defaults() {
        return DEFAULTS;
    }

    /** Decodes only this part, which must lie inside the picture. Its pixels equal those of a full decode. */
    public DecodeOptions withRegion(int x, int y, int width, int height) {
        if (x < 0 || y < 0 || width <= 0 || height <= 0) {
            throw new IllegalArgumentException("a region needs a positive size and a corner that is not negative, not "
                    + width + "x" + height + " at " + x + "," + y);
        }
        return new DecodeOptions(
                new Rectangle(x, y, width, height), subsamplingX, subsamplingY, fit, storedProfile, progress);
    }

    /** Keeps every nth pixel of every nth row, starting at the region's corner. Nothing is averaged. It replaces a fit. */
    public DecodeOptions withSubsampling(int n) {
        return withSubsampling(n, n);
    }

    /** Like {@link #withSubsampling(int)}, with a period for each axis. */
    public DecodeOptions withSubsampling(int x, int y) {
        if (x < 1 || y < 1) {
            throw new IllegalArgumentException("subsampling must be at least 1, not " + Math.min(x, y));
        }
        return new DecodeOptions(region, x, y, x == 1 && y == 1 ? fit : null, storedProfile, progress);
    }

    /**
     * Averages the picture, or its region, down to the largest size of its shape that fits this box. It is never enlarged. A result
     * of an eighth of the size or less usually comes from the first groups of latents, about ten times as fast. It replaces subsampling.
     */
    public DecodeOptions withFit(int width, int height) {
        if (width < 1 || height < 1) {
            throw new IllegalArgumentException("a box needs a positive size, not " + width + "x" + height);
        }
        return new DecodeOptions(region, 1, 1, new Dimension(width, height), storedProfile, progress);
    }

    /** Returns the samples unconverted, with the file's ICC profile as the image's colour space. */
    public DecodeOptions withStoredProfile(boolean storedProfile) {
        return new DecodeOptions(region, subsamplingX, subsamplingY, fit, storedProfile, progress);
    }

    /** Hears fractions rising to 1, on the calling thread. What it throws ends the call, and comes out unchanged. */
    public DecodeOptions withProgress(DoubleConsumer listener) {
        return new DecodeOptions(
                region, subsamplingX, subsamplingY, fit, storedProfile, Objects.requireNonNull(listener));
    }

    public Optional<Rectangle> region() {
        return region == null ? Optional.empty() : Optional.of(new Rectangle(region));
    }

    public Optional<Dimension> fit() {
        return fit == null ? Optional.empty() : Optional.of(new Dimension(fit));
    }

    public int subsamplingX() {
        return subsamplingX;
    }

    public int subsamplingY() {
        return subsamplingY;
    }

    public boolean storedProfile() {
        return storedProfile;
    }

    @Nullable
    DoubleConsumer progress() {
        return progress;
    }

    @Override
    public String toString() {
        String part = region == null ? "all" : region.width + "x" + region.height + "+" + region.x + "+" + region.y;
        return "DecodeOptions[region=" + part + ", subsampling=" + subsamplingX + "x" + subsamplingY
                + (fit == null ? "" : ", fit=" + fit.width + "x" + fit.height) + ", storedProfile=" + storedProfile
                + "]";
    }
}
