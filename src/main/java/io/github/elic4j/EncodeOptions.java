package io.github.elic4j;

import java.io.Serializable;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/** How to encode. Immutable. A quality and each kind of target replace one another. A serialised copy has no progress listener. */
public final class EncodeOptions implements Serializable {
    private static final long serialVersionUID = 1L;

    /** What a model with a quality setting uses when none is named. */
    public static final double DEFAULT_QUALITY = 60;

    private enum Aim {
        DEFAULT,
        QUALITY,
        BYTES,
        PSNR,
        SSIMULACRA2
    }

    private static final EncodeOptions DEFAULTS =
            new EncodeOptions(Aim.DEFAULT, 0, Quantiser.TRELLIS, false, Metadata.none(), null);

    private final Aim aim;
    private final double value;
    private final Quantiser quantiser;
    private final boolean networkOnly;
    private final Metadata metadata;
    private final transient @Nullable DoubleConsumer progress;

    private EncodeOptions(
            Aim aim,
            double value,
            Quantiser quantiser,
            boolean networkOnly,
            Metadata metadata,
            @Nullable DoubleConsumer progress) {
        this.aim = aim;
        this.value = value;
        this.quantiser = quantiser;
        this.networkOnly = networkOnly;
        this.metadata = metadata;
        this.progress = progress;
    }

    /** Names no quality, and so suits any model. */
    public static EncodeOptions defaults() {
        return DEFAULTS;
    }

    /** Short for {@code defaults().withQuality(quality)}. */
    public static EncodeOptions quality(double quality) {
        return DEFAULTS.withQuality(quality);
    }

    /** Short for {@code defaults().withTargetBytes(bytes)}. */
    public static EncodeOptions targetBytes(long bytes) {
        return DEFAULTS.withTargetBytes(bytes);
    }

    /** Short for {@code defaults().withTargetPsnr(decibels)}. */
    public static EncodeOptions targetPsnr(double decibels) {
        return DEFAULTS.withTargetPsnr(decibels);
    }

    /** Short for {@code defaults().withTargetSsimulacra2(score)}. */
    public static EncodeOptions targetSsimulacra2(double score) {
        return DEFAULTS.withTargetSsimulacra2(score);
    }

    /** From 0 (smallest file) to 100 (best picture), rounded to hundredths. */
    public EncodeOptions withQuality(double quality) {
        if (!(quality >= 0 && quality <= 100)) {
            throw new IllegalArgumentException("quality must be from 0 to 100, not " + quality);
        }
        return new EncodeOptions(Aim.QUALITY, quality, quantiser, networkOnly, metadata, progress);
    }

    /** The best quality whose whole file has at most this many bytes. */
    public EncodeOptions withTargetBytes(long bytes) {
        if (bytes <= 0) {
            throw new IllegalArgumentException("a size target must be positive, not " + bytes);
        }
        return new EncodeOptions(Aim.BYTES, (double) bytes, quantiser, networkOnly, metadata, progress);
    }

    /** The smallest file with at least this PSNR, over the RGB samples of visible pixels. */
    public EncodeOptions withTargetPsnr(double decibels) {
        if (!(decibels > 0 && Double.isFinite(decibels))) {
            throw new IllegalArgumentException("a PSNR target must be positive and finite, not " + decibels);
        }
        return new EncodeOptions(Aim.PSNR, decibels, quantiser, networkOnly, metadata, progress);
    }

    /** The smallest file with at least this SSIMULACRA 2 score, from 0 to 100: 70 is high quality, and 90 visually lossless. */
    public EncodeOptions withTargetSsimulacra2(double score) {
        if (!(score >= 0 && score <= 100)) {
            throw new IllegalArgumentException("a SSIMULACRA 2 target must be from 0 to 100, not " + score);
        }
        return new EncodeOptions(Aim.SSIMULACRA2, score, quantiser, networkOnly, metadata, progress);
    }

    /** The default is {@link Quantiser#TRELLIS}. */
    public EncodeOptions withQuantiser(Quantiser quantiser) {
        return new EncodeOptions(aim, value, Objects.requireNonNull(quantiser), networkOnly, metadata, progress);
    }

    /** Turns off corrections and exact storage, to measure the network. Some pictures are then ruined. */
    public EncodeOptions withNetworkOnly(boolean networkOnly) {
        return new EncodeOptions(aim, value, quantiser, networkOnly, metadata, progress);
    }

    public EncodeOptions withMetadata(Metadata metadata) {
        return new EncodeOptions(aim, value, quantiser, networkOnly, Objects.requireNonNull(metadata), progress);
    }

    /** Hears fractions rising to 1, on the calling thread. What it throws ends the call, and comes out unchanged. */
    public EncodeOptions withProgress(DoubleConsumer listener) {
        return new EncodeOptions(aim, value, quantiser, networkOnly, metadata, Objects.requireNonNull(listener));
    }

    public OptionalDouble quality() {
        return aim == Aim.QUALITY ? OptionalDouble.of(value) : OptionalDouble.empty();
    }

    public OptionalLong targetBytes() {
        return aim == Aim.BYTES ? OptionalLong.of((long) value) : OptionalLong.empty();
    }

    public OptionalDouble targetPsnr() {
        return aim == Aim.PSNR ? OptionalDouble.of(value) : OptionalDouble.empty();
    }

    public OptionalDouble targetSsimulacra2() {
        return aim == Aim.SSIMULACRA2 ? OptionalDouble.of(value) : OptionalDouble.empty();
    }

    public Quantiser quantiser() {
        return quantiser;
    }

    public boolean networkOnly() {
        return networkOnly;
    }

    public Metadata metadata() {
        return metadata;
    }

    @Nullable
    DoubleConsumer progress() {
        return progress;
    }

    @Override
    public String toString() {
        String setting = switch (aim) {
            case DEFAULT -> "quality=default";
            case QUALITY -> "quality=" + value;
            case BYTES -> "targetBytes=" + (long) value;
            case PSNR -> "targetPsnr=" + value;
            case SSIMULACRA2 -> "targetSsimulacra2=" + value;
        };
        return "EncodeOptions[" + setting + ", quantiser=" + quantiser + ", networkOnly=" + networkOnly + ", "
                + metadata + "]";
    }
}
