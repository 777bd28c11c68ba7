package io.github.elic4j.cli;

import io.github.elic4j.DecodeOptions;
import io.github.elic4j.ElicCodec;
import io.github.elic4j.ElicException;
import io.github.elic4j.files.Conversion;
import io.github.elic4j.files.JpegOptions;
import io.github.elic4j.files.Picture;
import io.github.elic4j.files.PictureFormat;
import io.github.elic4j.internal.batch.FileConversion;
import io.github.elic4j.internal.runtime.Stamp;
import java.awt.Color;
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

@Command(
        name = "decode",
        description = "Decompress an .elic file to PNG, JPEG or TIFF, with all the metadata that the format can hold.")
final class DecodeCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Mixin
    private final ConversionArguments files = new ConversionArguments();

    @Option(
            names = "--format",
            paramLabel = "png|jpeg|tiff",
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

    @Option(
            names = "--fit",
            paramLabel = "WxH",
            order = 4,
            description = "Average the picture down to fit this box. It is never enlarged.")
    private @Nullable String fit;

    @Option(
            names = "--jpeg-quality",
            paramLabel = "N",
            order = 5,
            description = "From 1 to 100. Default: " + JpegOptions.DEFAULT_QUALITY + ".")
    private @Nullable Integer jpegQuality;

    @Option(
            names = "--background",
            paramLabel = "RRGGBB",
            order = 6,
            description = "What shows through transparency in a JPEG.")
    private @Nullable String background;

    @Option(names = "--srgb", order = 7, description = "Convert to sRGB, and write no profile.")
    private boolean srgb;

    @Mixin
    private final CodecOptions codecOptions = new CodecOptions();

    @Override
    public Integer call() throws IOException {
        DecodeOptions options = options();
        ElicCodec codec = codecOptions.codec();
        if (FolderRun.wanted(files)) {
            PictureFormat each = format == null ? PictureFormat.PNG : format();
            JpegOptions jpeg = jpeg(each);
            Conversion conversion = each == PictureFormat.JPEG
                    ? Conversion.decoding(jpeg, options)
                    : Conversion.decoding(each, options);
            return FolderRun.run(codec, conversion.withSrgb(srgb), false, files);
        }
        files.checkOutputFile();
        Stamp stamp = Streams.stamp(files.input);
        FileConversion conversion = FileConversion.decoding(format(), options)
                .withJpeg(jpeg(format()))
                .withStrip(files.stripping())
                .withSrgb(srgb);
        Picture picture = Streams.read(files.input, in -> conversion.decode(codec, in));
        Streams.write(files.output, files.force, stamp, out -> {
            String note = conversion.write(picture, out);
            if (note != null) {
                Messages.note(note + ", and 'elic extract' gets it out");
            }
        });
        return 0;
    }

    private void require(boolean sound, String usage) {
        if (!sound) {
            throw new ParameterException(spec.commandLine(), usage);
        }
    }

    private JpegOptions jpeg(PictureFormat chosen) {
        require(
                chosen == PictureFormat.JPEG || (jpegQuality == null && background == null),
                "--jpeg-quality and --background are for JPEG output");
        JpegOptions jpeg = JpegOptions.defaults();
        if (jpegQuality != null) {
            require(jpegQuality >= 1 && jpegQuality <= 100, "--jpeg-quality is from 1 to 100");
            jpeg = jpeg.withQuality(jpegQuality);
        }
        if (background != null) {
            require(background.matches("#?\\p{XDigit}{6}"), "--background is RRGGBB in hex, such as ffffff");
            jpeg = jpeg.withBackground(Color.decode("#" + background.replace("#", "")));
        }
        return jpeg;
    }

    private PictureFormat format() throws ElicException {
        if (format == null) {
            return Streams.isStandard(files.output) ? PictureFormat.PNG : PictureFormat.of(files.output);
        }
        return PictureFormat.named(format)
                .orElseThrow(() -> new ParameterException(spec.commandLine(), "--format is png, jpeg or tiff"));
    }

    private DecodeOptions options() {
        DecodeOptions options = DecodeOptions.defaults().withSubsampling(subsampling);
        if (fit != null) {
            require(fit.matches("[1-9][0-9]{0,8}[xX][1-9][0-9]{0,8}"), "--fit is WxH in pixels, such as 300x300");
            require(subsampling == 1, "--fit and --subsample exclude each other");
            int[] box = numbers(fit);
            options = options.withFit(box[0], box[1]);
        }
        if (region != null) {
            require(
                    region.matches("[0-9]{1,9},[0-9]{1,9}(,[1-9][0-9]{0,8}){2}"),
                    "--region is X,Y,W,H in pixels, such as 0,0,256,256");
            int[] part = numbers(region);
            options = options.withRegion(part[0], part[1], part[2], part[3]);
        }
        return options;
    }

    private static int[] numbers(String text) {
        return Arrays.stream(text.split("\\D")).mapToInt(Integer::parseInt).toArray();
    }
}
