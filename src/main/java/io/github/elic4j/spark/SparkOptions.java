package io.github.elic4j.spark;

import io.github.elic4j.EncodeOptions;
import org.jspecify.annotations.Nullable;

/**
 * How a cluster encodes. Start from {@link #of} and change it with the {@code withX} methods.
 *
 * @param encoding the quality or target, and whether to use the network alone
 * @param model {@code perceptual}, {@code bundled}, or a file on any of Hadoop's file systems, which only the driver reads; null for the default
 * @param strip whether to leave out EXIF and XMP
 * @param overwrite whether to replace an output that was not made from the same source bytes
 */
public record SparkOptions(EncodeOptions encoding, @Nullable String model, boolean strip, boolean overwrite) {
    public static SparkOptions of(EncodeOptions encoding) {
        return new SparkOptions(encoding, null, false, false);
    }

    public SparkOptions withModel(String model) {
        return new SparkOptions(encoding, model, strip, overwrite);
    }

    public SparkOptions withStrip(boolean strip) {
        return new SparkOptions(encoding, model, strip, overwrite);
    }

    public SparkOptions withOverwrite(boolean overwrite) {
        return new SparkOptions(encoding, model, strip, overwrite);
    }
}
