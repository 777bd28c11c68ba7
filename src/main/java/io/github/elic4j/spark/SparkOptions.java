package io.github.elic4j.spark;

import io.github.elic4j.EncodeOptions;
import org.jspecify.annotations.Nullable;

/**
 * How a cluster encodes. Start from {@link #of} and change it with the {@code withX} methods.
 *
 * @param encoding the quality or target, and whether to use the network alone
 * @param model {@code perceptual}, {@code bundled}, or a file on any of Hadoop's file systems, which only the driver reads; null for the default
 * @param strip whether to leave out all metadata but the profile
 * @param overwrite whether to replace an output that was made from other bytes or with other settings
 * @param stripLocation whether to leave out where each picture was taken
 * @param alwaysConvert whether a folder's picture is encoded even if that saves little or nothing
 */
public record SparkOptions(
        EncodeOptions encoding,
        @Nullable String model,
        boolean strip,
        boolean overwrite,
        boolean stripLocation,
        boolean alwaysConvert) {
    public static SparkOptions of(EncodeOptions encoding) {
        return new SparkOptions(encoding, null, false, false, false, false);
    }

    public SparkOptions withModel(String model) {
        return new SparkOptions(encoding, model, strip, overwrite, stripLocation, alwaysConvert);
    }

    public SparkOptions withStrip(boolean strip) {
        return new SparkOptions(encoding, model, strip, overwrite, stripLocation, alwaysConvert);
    }

    public SparkOptions withStripLocation(boolean stripLocation) {
        return new SparkOptions(encoding, model, strip, overwrite, stripLocation, alwaysConvert);
    }

    public SparkOptions withOverwrite(boolean overwrite) {
        return new SparkOptions(encoding, model, strip, overwrite, stripLocation, alwaysConvert);
    }

    public SparkOptions withAlwaysConvert(boolean alwaysConvert) {
        return new SparkOptions(encoding, model, strip, overwrite, stripLocation, alwaysConvert);
    }
}
