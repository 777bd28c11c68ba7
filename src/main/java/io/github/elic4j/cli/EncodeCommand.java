package io.github.elic4j.cli;

import io.github.elic4j.Elic;
import io.github.elic4j.ElicCodec;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.ImageInfo;
import io.github.elic4j.files.Conversion;
import io.github.elic4j.files.Picture;
import io.github.elic4j.internal.batch.FileConversion;
import io.github.elic4j.internal.picture.CodingModel;
import io.github.elic4j.internal.runtime.Stamp;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "encode",
        description = {
            "Compress a PNG, JPEG, TIFF, WebP, BMP or GIF picture to an .elic file.",
            "The picture is turned upright. All its metadata is kept, location included. 16-bit samples are"
                    + " rounded to 8 bits."
        })
final class EncodeCommand implements Callable<Integer> {

    @Mixin
    private final ConversionArguments files = new ConversionArguments();

    @Mixin
    private final EncodeArguments encoding = new EncodeArguments();

    @Option(
            names = "--always-convert",
            order = 52,
            description =
                    "In a folder, also encode the pictures that would shrink by under a tenth. Default: copy them.")
    private boolean alwaysConvert;

    @Mixin
    private final CodecOptions codecOptions = new CodecOptions();

    @Override
    public Integer call() throws IOException {
        EncodeOptions options = encoding.options();
        ElicCodec codec = codecOptions.codec();
        if (FolderRun.wanted(files)) {
            return FolderRun.run(codec, Conversion.encoding(options), alwaysConvert, files);
        }
        files.checkOutputFile();
        CodingModel.of(codec.modelFor(options)).loadInBackground();
        Stamp stamp = Streams.stamp(files.input);
        FileConversion conversion = FileConversion.encoding(options).withStrip(files.stripping());
        FileConversion.Result encoded =
                Streams.read(files.input, in -> conversion.encode(codec, Picture.read(in, codec.maxPixels())));
        Streams.write(files.output, files.force, stamp, out -> out.write(encoded.bytes()));
        if (encoded.note() != null) {
            Messages.note(encoded.note());
        }
        // Standard output may be OUT itself, also under a device's name.
        if (!Streams.isStandard(files.output) && !files.output.startsWith("/dev")) {
            ImageInfo info = Elic.info(encoded.bytes());
            System.out.println(Messages.printable(files.output + ": " + InfoCommand.summary(info)));
        }
        return 0;
    }
}
