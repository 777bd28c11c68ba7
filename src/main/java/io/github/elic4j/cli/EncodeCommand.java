package io.github.elic4j.cli;

import io.github.elic4j.internal.runtime.Stamp;

import io.github.elic4j.Elic;
import io.github.elic4j.ElicCodec;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.ImageInfo;
import io.github.elic4j.files.Conversion;
import io.github.elic4j.files.ElicFiles;
import io.github.elic4j.files.Picture;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "encode",
        description = {
            "Compress a PNG, JPEG, TIFF, WebP, BMP or GIF picture to an .elic file.",
            "The picture is turned upright. Its profile, EXIF and XMP are kept, location included. 16-bit samples are"
                    + " rounded to 8 bits."
        })
final class EncodeCommand implements Callable<Integer> {

    @Mixin
    private final ConversionArguments files = new ConversionArguments();

    @Mixin
    private final EncodeArguments encoding = new EncodeArguments();

    @Mixin
    private final CodecOptions codecOptions = new CodecOptions();

    private record Encoded(byte[] bytes, int sourceBits) {}

    @Override
    public Integer call() throws IOException {
        EncodeOptions options = encoding.options();
        ElicCodec codec = codecOptions.codec();
        if (FolderRun.wanted(files)) {
            return FolderRun.run(codec, Conversion.encoding(options), files);
        }
        files.checkOutputFile();
        Stamp stamp = Streams.stamp(files.input);
        Encoded encoded = Streams.read(files.input, in -> {
            Picture picture = Picture.read(in, codec.maxPixels());
            return new Encoded(
                    ElicFiles.encode(codec, files.strip ? picture.stripped() : picture, options), picture.sourceBits());
        });
        Streams.write(files.output, files.force, stamp, out -> out.write(encoded.bytes()));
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
}
