package io.github.elic4j.cli;

import io.github.elic4j.EncodeOptions;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The arguments that become {@link EncodeOptions}, for {@code elic encode} and the Spark job alike. */
public final class EncodeArguments {
    @Spec(Spec.Target.MIXEE)
    private CommandSpec spec = CommandSpec.create();

    @Option(
            names = {"-q", "--quality"},
            paramLabel = "N",
            order = 1,
            converter = Numbers.Quality.class,
            description = "From 0 to 100. Default: 60.")
    private @Nullable Double quality;

    @Option(
            names = "--target-bytes",
            paramLabel = "N",
            order = 2,
            converter = Numbers.LargeCount.class,
            description = "The best quality whose whole file has at most N bytes.")
    private @Nullable Long targetBytes;

    @Option(
            names = "--target-psnr",
            paramLabel = "DB",
            order = 3,
            converter = Numbers.Positive.class,
            description = "The smallest file with at least this PSNR.")
    private @Nullable Double targetPsnr;

    @Option(
            names = "--target-ssimulacra2",
            paramLabel = "N",
            order = 4,
            converter = Numbers.Quality.class,
            description =
                    "The smallest file with at least this SSIMULACRA 2 score: 70 is high quality, and 90 visually lossless.")
    private @Nullable Double targetScore;

    @Mixin
    private final CodecOptions.QuantiserOption quantiser = new CodecOptions.QuantiserOption();

    @Option(names = "--network-only", order = 6, description = "No corrections and no exact coding; for research.")
    private boolean networkOnly;

    public EncodeOptions options() {
        if (Stream.of(quality, targetBytes, targetPsnr, targetScore)
                        .filter(Objects::nonNull)
                        .count()
                > 1) {
            throw new ParameterException(
                    spec.commandLine(), "give only one of -q, --target-bytes, --target-psnr and --target-ssimulacra2");
        }
        EncodeOptions options = quantiser.options().withNetworkOnly(networkOnly);
        if (quality != null) {
            return options.withQuality(quality);
        } else if (targetBytes != null) {
            return options.withTargetBytes(targetBytes);
        } else if (targetPsnr != null) {
            return options.withTargetPsnr(targetPsnr);
        }
        return targetScore == null ? options : options.withTargetSsimulacra2(targetScore);
    }
}
