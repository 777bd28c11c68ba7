package io.github.elic4j.internal.evaluation;

import io.github.elic4j.DecodeOptions;
import io.github.elic4j.Elic;
import io.github.elic4j.ElicCodec;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.rate.Coder;
import io.github.elic4j.rate.RateEstimate;
import io.github.elic4j.rate.RateEstimator;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.OptionalDouble;

/** Real .elic files. */
public record ElicCoder(ElicCodec codec, EncodeOptions options) implements Coder {
    @Override
    public String name() {
        if (options.targetBytes().isPresent()) {
            return "target " + options.targetBytes().getAsLong() + " bytes";
        }
        if (options.targetPsnr().isPresent()) {
            return "target " + options.targetPsnr().getAsDouble() + " dB";
        }
        if (options.targetSsimulacra2().isPresent()) {
            return "target score " + options.targetSsimulacra2().getAsDouble();
        }
        return codec.model().hasQualitySetting()
                ? qualityName(options.quality().orElse(EncodeOptions.DEFAULT_QUALITY))
                : "model " + codec.model().hash();
    }

    static String qualityName(double quality) {
        return "quality "
                + BigDecimal.valueOf(Math.round(100 * quality), 2)
                        .stripTrailingZeros()
                        .toPlainString();
    }

    @Override
    public byte[] encode(BufferedImage picture) throws IOException {
        return codec.encode(picture, options);
    }

    @Override
    public BufferedImage decode(byte[] file) throws IOException {
        return codec.decode(file, DecodeOptions.defaults().withStoredProfile(true));
    }

    @Override
    public Optional<RateEstimate> estimate(BufferedImage picture) throws IOException {
        EncodeOptions settled = options;
        if (options.targetBytes().isPresent()
                || options.targetPsnr().isPresent()
                || options.targetSsimulacra2().isPresent()) {
            // Only the file knows which quality the search found.
            OptionalDouble quality = Elic.info(encode(picture)).quality();
            settled = (quality.isPresent() ? EncodeOptions.quality(quality.getAsDouble()) : EncodeOptions.defaults())
                    .withQuantiser(options.quantiser());
        }
        return Optional.of(RateEstimator.of(
                        codec.toBuilder().model(codec.modelFor(options)).build())
                .estimate(picture, settled));
    }

    @Override
    public Coder withThreads(int threads) {
        return new ElicCoder(codec.toBuilder().threads(threads).build(), options);
    }
}
