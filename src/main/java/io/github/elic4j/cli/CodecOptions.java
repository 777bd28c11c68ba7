package io.github.elic4j.cli;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.Quantiser;
import io.github.elic4j.internal.picture.CodingModel;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that set up a codec. */
final class CodecOptions {
    @Option(
            names = "--model",
            paramLabel = "NAME|FILE",
            order = 80,
            description = "perceptual (the default), bundled (the default for a PSNR target), or a .safetensors file.")
    private @Nullable Path model;

    @Option(
            names = "--max-pixels",
            paramLabel = "N",
            order = 81,
            converter = Numbers.LargeCount.class,
            description = "Refuse larger pictures. Default: 256 megapixels.")
    private @Nullable Long maxPixels;

    @Mixin
    private final Threads threads = new Threads();

    /** The one that every command takes. */
    static final class Threads {
        @Option(
                names = "--threads",
                paramLabel = "N",
                order = 90,
                converter = Numbers.Count.class,
                description = "Threads to use. Default: one for each core.")
        private int count = Runtime.getRuntime().availableProcessors();

        int count() {
            return count;
        }
    }

    /** The option of every command that encodes. */
    static final class QuantiserOption {
        @Option(
                names = "--quantiser",
                paramLabel = "trellis|rounding",
                order = 5,
                description = "Default: trellis. Plain rounding is for parity with CompressAI.")
        private Quantiser quantiser = EncodeOptions.defaults().quantiser();

        /** The defaults, with this quantiser. */
        EncodeOptions options() {
            return EncodeOptions.defaults().withQuantiser(quantiser);
        }
    }

    ElicCodec codec() throws IOException {
        ElicCodec.Builder builder = ElicCodec.builder().threads(threads.count());
        if (model != null) {
            builder.model(CodingModel.named(model.toString()));
        }
        if (maxPixels != null) {
            builder.maxPixels(maxPixels);
        }
        return builder.build();
    }
}
