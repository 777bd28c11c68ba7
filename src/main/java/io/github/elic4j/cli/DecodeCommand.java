package io.github.elic4j.cli;

import io.github.elic4j.DecodeOptions;
import io.github.elic4j.ElicCodec;
import io.github.elic4j.ElicException;
import io.github.elic4j.files.Conversion;
import io.github.elic4j.files.ElicFiles;
import io.github.elic4j.files.Picture;
import io.github.elic4j.files.PictureFormat;
import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(name = "decode", description = "Decompress an .elic file to PNG or JPEG, with its profile, EXIF and XMP.")
final class DecodeCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Mixin
    private final ConversionArguments files = new ConversionArguments();

    @Option(
            names = "--format",
            paramLabel = "png|jpeg",
            order = 1,
            description = "Default: what the name of OUT asks for; png for a folder or standard output.")
    private @Nullable String format;

    @Option(names = "--region", paramLabel = "X,Y,W,H", order = 2, description = "Decode only this part.")
    private @Nullable String region;

    @Option(
            names = "--subsample",
            paramLabel = "N",
            order = 3,
            converter = Numbers.Count.class,
            description = "Keep every Nth pixel of every Nth row.")
    private int subsampling = 1;

    @Option(names = "--srgb", order = 4, description = "Convert to sRGB, and write no profile.")
    private boolean srgb;

    @Mixin
    private final CodecOptions codecOptions = new CodecOptions();

    @Override
    public Integer call() throws IOException {
        DecodeOptions options = options();
        ElicCodec codec = codecOptions.codec();
        if (FolderRun.wanted(files)) {
            PictureFormat each = format == null ? PictureFormat.PNG : format();
            return FolderRun.run(codec, Conversion.decoding(each, options).withSrgb(srgb), files);
        }
        files.checkOutputFile();
        PictureFormat chosen = format();
        Picture picture = Streams.read(files.input, in -> {
            Picture decoded = ElicFiles.decode(codec, in, options);
            decoded = files.strip ? decoded.stripped() : decoded;
            return srgb ? decoded.inSrgb() : decoded;
        });
        Streams.write(files.output, files.force, out -> picture.write(chosen, out));
        return 0;
    }

    private PictureFormat format() throws ElicException {
        if (format == null) {
            return Streams.isStandard(files.output) ? PictureFormat.PNG : PictureFormat.of(files.output);
        }
        return PictureFormat.named(format)
                .orElseThrow(() -> new ParameterException(spec.commandLine(), "--format is png or jpeg"));
    }

    private DecodeOptions options() {
        DecodeOptions options = DecodeOptions.defaults().withSubsampling(subsampling);
        if (region == null) {
            return options;
        }
        if (!region.matches("[0-9]{1,9},[0-9]{1,9}(,[1-9][0-9]{0,8}){2}")) {
            throw new ParameterException(spec.commandLine(), "--region is X,Y,W,H in pixels, such as 0,0,256,256");
        }
        int[] numbers =
                Arrays.stream(region.split(",")).mapToInt(Integer::parseInt).toArray();
        return options.withRegion(numbers[0], numbers[1], numbers[2], numbers[3]);
    }
}
