package io.github.elic4j.cli;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.files.Picture;
import io.github.elic4j.files.PictureFormat;
import io.github.elic4j.internal.evaluation.HeatMap;
import io.github.elic4j.rate.RateEstimate;
import io.github.elic4j.rate.RateEstimator;
import io.github.elic4j.train.Loop;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "estimate",
        description = {
            "Show a model's rate estimates for a picture beside what the coder really writes, for the network alone.",
            "proxyBits is what training sees; parallelBits is the same pass with bits at round(y - mean); serialBits is"
                    + " the real loop's information content."
        })
final class EstimateCommand implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "IMAGE", description = "The picture, or - for standard input.")
    private Path input = Path.of("");

    @Option(
            names = {"-q", "--quality"},
            paramLabel = "N",
            order = 1,
            converter = Numbers.Quality.class,
            description = "From 0 to 100. Default: 60.")
    private @Nullable Double quality;

    @Option(names = "--map", paramLabel = "OUT.png", order = 2, description = "Draw where the bits go.")
    private @Nullable Path map;

    @Option(
            names = "--latents",
            paramLabel = "OUT.safetensors",
            order = 2,
            description = "Write y, z, their predictions, symbols and bits.")
    private @Nullable Path latents;

    @Option(
            names = "--loop",
            paramLabel = "open|closed",
            order = 2,
            description = "Whose latents. Default: closed, the coder's.")
    private Loop loop = Loop.CLOSED;

    @Option(names = "--json", order = 3, description = "Print JSON.")
    private boolean json;

    @Option(
            names = {"-f", "--force"},
            order = 4,
            description = "Overwrite the map and the latents.")
    private boolean force;

    @Mixin
    private final CodecOptions.QuantiserOption quantiser = new CodecOptions.QuantiserOption();

    @Mixin
    private final CodecOptions codecOptions = new CodecOptions();

    @Override
    public Integer call() throws IOException {
        ElicCodec codec = codecOptions.codec();
        if (map != null) {
            PictureFormat.of(map);
            Streams.checkOutput(input, map, force);
        }
        if (latents != null) {
            Streams.checkOutput(input, latents, force);
        }
        BufferedImage picture =
                Streams.read(input, in -> Picture.read(in, codec.maxPixels()).samples());
        EncodeOptions options =
                quality == null ? quantiser.options() : quantiser.options().withQuality(quality);
        RateEstimate estimate = RateEstimator.of(codec).estimate(picture, options);
        if (map != null) {
            PictureFormat format = PictureFormat.of(map);
            Picture drawn = Picture.of(HeatMap.draw(picture, estimate.map()));
            Streams.write(map, force, out -> drawn.write(format, out));
        }
        if (latents != null) {
            Streams.write(latents, force, RateEstimator.of(codec).latents(picture, options, loop)::writeSafetensors);
        }
        (latents != null && Streams.isStandard(latents) ? System.err : System.out)
                .println(json ? estimate.toJson() : estimate.toString());
        return 0;
    }
}
