package io.github.elic4j.cli;

import io.github.elic4j.Elic;
import io.github.elic4j.ElicCodec;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.ImageInfo;
import io.github.elic4j.files.Conversion;
import io.github.elic4j.files.ElicFiles;
import io.github.elic4j.files.Picture;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
        name = "encode",
        description = {
            "Compress a PNG, JPEG, TIFF, WebP, BMP or GIF picture to an .elic file.",
            "The picture is turned upright. Its profile, EXIF and XMP are kept, location included. 16-bit samples are"
                    + " rounded to 8 bits."
        })
final class EncodeCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Mixin
    private final ConversionArguments files = new ConversionArguments();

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

    @Option(names = "--network-only", order = 4, description = "No corrections and no exact coding; for research.")
    private boolean networkOnly;

    @Mixin
    private final CodecOptions codecOptions = new CodecOptions();

    private record Encoded(byte[] bytes, int sourceBits) {}

    @Override
    public Integer call() throws IOException {
        EncodeOptions options = options();
        ElicCodec codec = codecOptions.codec();
        if (FolderRun.wanted(files)) {
            return FolderRun.run(codec, Conversion.encoding(options), files);
        }
        files.checkOutputFile();
        Encoded encoded = Streams.read(files.input, in -> {
            Picture picture = Picture.read(in, codec.maxPixels());
            return new Encoded(
                    ElicFiles.encode(codec, files.strip ? picture.stripped() : picture, options), picture.sourceBits());
        });
        Streams.write(files.output, files.force, out -> out.write(encoded.bytes()));
        if (encoded.sourceBits() > 8) {
            Messages.note("the " + encoded.sourceBits() + "-bit samples were rounded to 8 bits");
        }
        // Standard output may be OUT itself, also under a device's name.
        if (!Streams.isStandard(files.output) && !files.output.startsWith("/dev")) {
            ImageInfo info = Elic.info(encoded.bytes());
            System.out.println(Messages.printable(files.output + ": " + InfoCommand.summary(info)));
        }
        return 0;
    }

    private EncodeOptions options() {
        if ((quality == null ? 0 : 1) + (targetBytes == null ? 0 : 1) + (targetPsnr == null ? 0 : 1) > 1) {
            throw new ParameterException(spec.commandLine(), "give only one of -q, --target-bytes and --target-psnr");
        }
        EncodeOptions options = EncodeOptions.defaults().withNetworkOnly(networkOnly);
        if (quality != null) {
            return options.withQuality(quality);
        } else if (targetBytes != null) {
            return options.withTargetBytes(targetBytes);
        }
        return targetPsnr == null ? options : options.withTargetPsnr(targetPsnr);
    }
}
