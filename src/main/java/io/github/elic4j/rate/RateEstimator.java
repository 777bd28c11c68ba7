package io.github.elic4j.rate;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.ElicModel;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.internal.evaluation.Tally;
import io.github.elic4j.internal.picture.CodingModel;
import io.github.elic4j.internal.picture.ImageEncoder;
import io.github.elic4j.internal.runtime.Workers;
import java.awt.image.BufferedImage;
import java.io.IOException;

/**
 * Runs a model's parallel and serial loops on a picture, and the real range coder with them. Immutable and thread-safe.
 *
 * <pre>{@code
 * RateEstimate estimate = RateEstimator.of(ElicModel.bundled()).estimate(image, 50);
 * double surprise = 8 * estimate.payloadBytes() / estimate.proxyBits();
 * }</pre>
 */
public final class RateEstimator {
    private final ElicCodec codec;

    private RateEstimator(ElicCodec codec) {
        this.codec = codec;
    }

    public static RateEstimator of(ElicModel model) {
        return of(ElicCodec.builder().model(model).build());
    }

    /** With this codec's model, threads and limits. */
    public static RateEstimator of(ElicCodec codec) {
        return new RateEstimator(codec);
    }

    /** At the default quality, or at a single-rate model's only one. */
    public RateEstimate estimate(BufferedImage picture) throws IOException {
        return estimate(picture, EncodeOptions.defaults());
    }

    /** At a quality from 0 to 100. */
    public RateEstimate estimate(BufferedImage picture, double quality) throws IOException {
        return estimate(picture, EncodeOptions.quality(quality));
    }

    /** Only the options' quality and quantiser count. */
    public RateEstimate estimate(BufferedImage picture, EncodeOptions options) throws IOException {
        codec.checkSize(picture.getWidth(), picture.getHeight());
        CodingModel model = CodingModel.of(codec.modelFor(options));
        Tally tally =
                new Tally(model.network().architecture().groups().size(), picture.getWidth(), picture.getHeight());
        byte[] file = Workers.call(
                codec.executor(),
                codec.threads(),
                workers -> ImageEncoder.observe(picture, options, model, workers, tally));
        return new RateEstimate(picture.getWidth(), picture.getHeight(), tally.parts(), file.length, tally.map());
    }
}
