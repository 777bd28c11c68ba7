package io.github.elic4j.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.ElicException;
import io.github.elic4j.ElicModel;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.internal.evaluation.Evaluation;
import io.github.elic4j.internal.evaluation.HtmlReport;
import io.github.elic4j.internal.evaluation.Series;
import io.github.elic4j.internal.evaluation.Summary;
import io.github.elic4j.internal.picture.CodingModel;
import io.github.elic4j.internal.runtime.OptionalDependency;
import io.github.elic4j.rate.Coder;
import io.github.elic4j.rate.NamedPicture;
import io.github.elic4j.rate.RateCurve;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "eval", description = "Measure real files of a folder's pictures at several qualities, beside JPEG.")
final class EvalCommand implements Callable<Integer> {
    private static final List<Double> DEFAULT_QUALITIES = List.of(0.0, 20.0, 40.0, 60.0, 80.0, 100.0);

    @Parameters(index = "0", paramLabel = "FOLDER", description = "The pictures, in it and below it; or one picture.")
    private Path folder = Path.of("");

    @Option(
            names = {"-q", "--quality"},
            paramLabel = "N",
            split = ",",
            order = 1,
            converter = Numbers.Quality.class,
            description = "The qualities. Default: 0,20,40,60,80,100.")
    private List<Double> qualities = new ArrayList<>();

    @Option(
            names = "--model",
            paramLabel = "NAME|FILE",
            order = 2,
            description =
                    "perceptual (the default), bundled, or a file; repeat it for more. Single-rate ones make one curve.")
    private List<Path> models = new ArrayList<>();

    @Option(names = "--network-only", order = 3, description = "No corrections and no exact coding.")
    private boolean networkOnly;

    @Option(
            names = "--against",
            paramLabel = "FILE.json",
            order = 4,
            description = "Other codecs' curves on the same pictures; repeat it for more.")
    private List<Path> against = new ArrayList<>();

    @Option(names = "--json", order = 5, description = "Print JSON in the layout of CompressAI's results files.")
    private boolean json;

    @Option(names = "--report", paramLabel = "OUT.html", order = 6, description = "Write a page of charts and crops.")
    private @Nullable Path report;

    @Option(
            names = {"-f", "--force"},
            order = 7,
            description = "Overwrite the report.")
    private boolean force;

    @Mixin
    private final CodecOptions.QuantiserOption quantiser = new CodecOptions.QuantiserOption();

    @Mixin
    private final CodecOptions.Threads threads = new CodecOptions.Threads();

    @Override
    public Integer call() throws IOException {
        if (report != null) {
            OptionalDependency.require("org.knowm.xchart.XYChart", "a report", "org.knowm.xchart:xchart");
            OptionalDependency.require(
                    "org.apache.commons.text.WordUtils", "a report", "org.apache.commons:commons-text");
            Streams.checkOutput(folder, report, force);
        }
        List<RateCurve> published = new ArrayList<>();
        for (Path file : against) {
            published.addAll(RateCurve.readAll(file));
        }
        List<NamedPicture> pictures = NamedPicture.in(folder);
        List<ElicModel> loaded = new ArrayList<>();
        for (Path file : models) {
            loaded.add(CodingModel.named(file.toString()));
        }
        if (loaded.isEmpty()) {
            loaded.add(ElicCodec.defaults().model());
        }
        ElicCodec codec = ElicCodec.builder()
                .model(loaded.get(0))
                .threads(threads.count())
                .build();

        Evaluation evaluation;
        try (FractionBar bar = new FractionBar("measuring")) {
            evaluation = Evaluation.run(series(codec, loaded), pictures, codec, bar::set);
        }
        evaluation.failures().forEach(Messages::note);
        if (evaluation.results().isEmpty()) {
            return 1;
        }
        Summary summary = new Summary(evaluation, published);
        summary.notes().forEach(Messages::note);
        if (report == null || !Streams.isStandard(report)) {
            String text = json ? evaluation.toJson(published) : summary.text();
            text.lines().forEach(line -> System.out.println(Messages.printable(line)));
        }
        if (report != null) {
            String title = "elic4j on " + folder.toAbsolutePath().normalize().getFileName();
            byte[] page = HtmlReport.render(title, evaluation, published, codec).getBytes(UTF_8);
            Streams.write(report, force, out -> out.write(page));
        }
        return evaluation.failures().isEmpty() ? 0 : 1;
    }

    /** A curve for each model with a quality setting, one for all single-rate models together, and JPEG's. */
    private List<Series> series(ElicCodec base, List<ElicModel> loaded) throws ElicException {
        EncodeOptions options = quantiser.options().withNetworkOnly(networkOnly);
        List<Series> series = new ArrayList<>();
        List<Coder> checkpoints = new ArrayList<>();
        int firstCheckpoint = 0;
        for (int i = 0; i < loaded.size(); i++) {
            ElicCodec codec = base.toBuilder().model(loaded.get(i)).build();
            if (codec.model().hasQualitySetting()) {
                List<Coder> coders = (qualities.isEmpty() ? DEFAULT_QUALITIES : qualities)
                        .stream()
                                .sorted()
                                .distinct()
                                .map(quality -> Coder.of(codec, options.withQuality(quality)))
                                .toList();
                series.add(new Series(models.isEmpty() ? "elic4j" : name(models.get(i)), coders));
            } else {
                firstCheckpoint = checkpoints.isEmpty() ? series.size() : firstCheckpoint;
                checkpoints.add(Coder.of(codec, options));
            }
        }
        if (series.isEmpty() && !qualities.isEmpty()) {
            CodingModel.of(base.model()).quality(options.withQuality(qualities.get(0)));
        }
        if (!checkpoints.isEmpty()) {
            series.add(firstCheckpoint, new Series("checkpoints", checkpoints));
        }
        series.add(Series.jpeg());
        return series;
    }

    private static String name(Path model) {
        return String.valueOf(model.getFileName()).replaceFirst("(?i)\\.safetensors$", "");
    }
}
