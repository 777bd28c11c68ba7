package io.github.elic4j.bench;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.bench.Stopwatch.Work;
import io.github.elic4j.files.Conversion;
import io.github.elic4j.files.ElicFiles;
import io.github.elic4j.files.FolderConversion;
import io.github.elic4j.files.FolderSummary;
import io.github.elic4j.files.Manifest;
import io.github.elic4j.files.Picture;
import io.github.elic4j.internal.evaluation.Evaluation;
import io.github.elic4j.internal.evaluation.Series;
import io.github.elic4j.rate.Coder;
import io.github.elic4j.rate.NamedPicture;
import io.github.elic4j.rate.RateEstimator;
import io.github.elic4j.testing.DeafObserver;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * Times what estimates, evaluations and folders add to the codec's own work, side by side in one JVM.
 *
 * <p>Arguments: {@code estimate PICTURE ROUNDS}, {@code eval PICTURE ROUNDS}, or {@code folder IN_DIR EMPTY_DIR}.
 */
public final class BatchBenchmark {
    private static final ElicCodec CODEC = ElicCodec.defaults();

    private BatchBenchmark() {}

    public static void main(String[] args) throws Exception {
        Path path = Path.of(args[1]);
        switch (args[0]) {
            case "estimate" -> estimate(NamedPicture.of(path).image(), Integer.parseInt(args[2]));
            case "eval" -> eval(path, Integer.parseInt(args[2]));
            case "folder" -> folder(path, Path.of(args[2]));
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    private static void estimate(BufferedImage picture, int rounds) throws Exception {
        compare(
                rounds,
                List.of("g_a and both loops", "estimate", "encode"),
                () -> new DeafObserver().watch(picture, CODEC, EncodeOptions.defaults()),
                () -> RateEstimator.of(CODEC).estimate(picture),
                () -> CODEC.encode(picture));
    }

    private static void eval(Path file, int rounds) throws Exception {
        BufferedImage picture = NamedPicture.of(file).image();
        Series ours = new Series("elic4j", Coder.qualities(CODEC.model(), 0, 20, 40, 60, 80, 100));
        compare(
                rounds,
                List.of("six encodes and decodes", "evaluation, with reading and JPEG"),
                () -> {
                    for (Coder coder : ours.coders()) {
                        coder.decode(coder.encode(picture));
                    }
                },
                () -> Evaluation.run(List.of(ours, Series.jpeg()), List.of(NamedPicture.of(file)), CODEC, done -> {}));
    }

    /** The folder runs first, in a cold JVM, and the single pictures after it, warm. */
    private static void folder(Path sources, Path outputs) throws IOException {
        long start = System.nanoTime();
        FolderSummary summary = FolderConversion.of(CODEC, Conversion.encoding(EncodeOptions.defaults()))
                .withAlwaysConvert(true)
                .run(sources, outputs);
        double folder = (System.nanoTime() - start) / 1e9;
        double files = 0;
        double rasters = 0;
        for (Manifest.Entry entry : summary.entries()) {
            if (entry.error() == null && !entry.kept()) {
                long before = System.nanoTime();
                Picture picture = Picture.read(sources.resolve(entry.source()), CODEC.maxPixels());
                long read = System.nanoTime();
                ElicFiles.encode(CODEC, picture, EncodeOptions.defaults());
                files += (System.nanoTime() - before) / 1e9;
                rasters += (System.nanoTime() - read) / 1e9;
            }
        }
        System.out.printf(
                Locale.ROOT,
                "folder, cold %.1f s; one at a time, warm %.1f s, or %.1f s without reading; rate %.0f%% and %.0f%%%n",
                folder,
                files,
                rasters,
                100 * files / folder,
                100 * rasters / folder);
    }

    /** Prints the median of the later half of the rounds. */
    private static void compare(int rounds, List<String> names, Work... works) throws Exception {
        double[][] millis = new double[works.length][rounds];
        for (int round = 0; round < rounds; round++) {
            for (int i = 0; i < works.length; i++) {
                millis[i][round] = 1000 * Stopwatch.once(works[i]);
            }
        }
        double first = 0;
        for (int i = 0; i < works.length; i++) {
            double[] warm =
                    Arrays.stream(millis[i], rounds / 2, rounds).sorted().toArray();
            double median = warm[warm.length / 2];
            first = i == 0 ? median : first;
            System.out.printf(
                    Locale.ROOT, "%-36s %9.1f ms %+6.1f%%%n", names.get(i), median, 100 * (median / first - 1));
        }
    }
}
