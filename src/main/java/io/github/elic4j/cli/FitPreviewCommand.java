package io.github.elic4j.cli;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.ElicException;
import io.github.elic4j.internal.model.BuiltIn;
import io.github.elic4j.internal.model.PreviewHead;
import io.github.elic4j.internal.model.Safetensors;
import io.github.elic4j.internal.picture.CodingModel;
import io.github.elic4j.internal.pixels.PixelReader;
import io.github.elic4j.internal.preview.PreviewFit;
import io.github.elic4j.internal.runtime.Workers;
import io.github.elic4j.rate.NamedPicture;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "fit-preview",
        description = "Give a model a preview head, for fast thumbnails. Its hash and its files stay the same.")
final class FitPreviewCommand implements Callable<Integer> {
    /** More would take longer and change little. */
    private static final int MOST_PICTURES = 100;

    @Parameters(
            index = "0",
            paramLabel = "PICTURES",
            description = "A folder of pictures like those that the model will code.")
    private Path folder = Path.of("");

    @Parameters(
            index = "1",
            paramLabel = "OUT",
            description = "The .safetensors file to write: the model with its head.")
    private Path output = Path.of("");

    @Option(
            names = {"-f", "--force"},
            order = 51,
            description = "Overwrite OUT.")
    private boolean force;

    @Mixin
    private final CodecOptions codecOptions = new CodecOptions();

    @Override
    public Integer call() throws IOException {
        Streams.checkOutput(folder, output, force);
        ElicCodec codec = codecOptions.codec();
        CodingModel model = CodingModel.of(codec.model());
        List<NamedPicture> pictures = NamedPicture.in(folder);
        PreviewHead head = Workers.call(codec.executor(), codec.threads(), workers -> fit(model, pictures, workers));
        BuiltIn builtIn = model.builtIn();
        Safetensors file = builtIn == null ? head.addedTo(model.network()) : head.addedTo(builtIn);
        Streams.write(output, force, file::write);
        return 0;
    }

    private static PreviewHead fit(CodingModel model, List<NamedPicture> pictures, Workers workers) throws IOException {
        PreviewFit fit = new PreviewFit(model.coder());
        int count = Math.min(MOST_PICTURES, pictures.size());
        for (int i = 0; i < count; i++) {
            NamedPicture picture = pictures.get((int) ((long) i * pictures.size() / count));
            BufferedImage image;
            try {
                image = picture.image();
            } catch (ElicException e) {
                Messages.note("skipped " + picture.name() + ": " + e.getMessage());
                continue;
            }
            fit.add(PixelReader.of(image), workers);
        }
        return fit.head(workers);
    }
}
