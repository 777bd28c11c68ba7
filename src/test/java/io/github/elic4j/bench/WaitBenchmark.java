package io.github.elic4j.bench;

import io.github.elic4j.DecodeOptions;
import io.github.elic4j.ElicCodec;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.bench.Stopwatch.Work;
import io.github.elic4j.files.Conversion;
import io.github.elic4j.files.FolderConversion;
import io.github.elic4j.files.JpegOptions;
import io.github.elic4j.files.Picture;
import io.github.elic4j.files.PictureFormat;
import io.github.elic4j.rate.Metrics;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** Times what users wait for: whole commands, the slower jobs, and a large picture on more and more cores. */
public final class WaitBenchmark {
    private static final ElicCodec CODEC = ElicCodec.defaults();
    private static final Path WORK = Path.of("target/benchmark").toAbsolutePath();

    private static final int ROUNDS = 7;

    private WaitBenchmark() {}

    public static void main(String[] args) throws Exception {
        CODEC.warmUp();
        Files.createDirectories(WORK);
        switch (args[0]) {
            case "cores" -> cores();
            case "replay" -> replay();
            case "files" -> files();
            case "jobs" -> jobs();
            case "codecs" -> codecs();
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    private static void cores() throws Exception {
        BufferedImage photo = Subjects.large();
        byte[] file = CODEC.encode(photo);
        CODEC.decode(file);
        int cores = Runtime.getRuntime().availableProcessors();
        double[] one = null;
        for (int threads = 1; threads <= cores; threads = threads == cores ? cores + 1 : Math.min(cores, 2 * threads)) {
            ElicCodec codec = CODEC.toBuilder().threads(threads).build();
            double[] s = Stopwatch.best(5, () -> codec.encode(photo), () -> codec.decode(file));
            one = one == null ? s : one;
            System.out.printf(
                    "  %d threads: encode %.3f s = %.1fx, decode %.3f s = %.1fx%n",
                    threads, s[0], one[0] / s[0], s[1], one[1] / s[1]);
        }
        // Cores share caches, memory and power, and two may be halves of one. Calls that never wait for each other show
        // what that leaves.
        ElicCodec single = CODEC.toBuilder().threads(1).build();
        BufferedImage part = Subjects.photo(2048, 1024);
        ExecutorService pool = Executors.newFixedThreadPool(cores);
        double[] s = Stopwatch.best(5, () -> single.encode(part), () -> {
            for (Future<byte[]> result :
                    pool.invokeAll(Collections.<Callable<byte[]>>nCopies(cores, () -> single.encode(part)))) {
                result.get();
            }
        });
        pool.shutdown();
        System.out.printf("  %d separate calls of one thread: %.1fx%n", cores, cores * s[0] / s[1]);
    }

    private interface Call {
        void with(ElicCodec codec) throws IOException;
    }

    /** Records each call as it is cut up for so many threads, and replays it. Two real threads check the method. */
    private static void replay() throws Exception {
        BufferedImage photo = Subjects.large();
        byte[] file = CODEC.encode(photo);
        int[] workers = {2, 8, 16, 64};
        for (Call call : List.<Call>of(codec -> codec.encode(photo), codec -> codec.decode(file))) {
            double[] simulated = new double[workers.length];
            Arrays.fill(simulated, Double.MAX_VALUE);
            List<Work> works = new ArrayList<>();
            works.add(() -> call.with(CODEC.toBuilder().threads(1).build()));
            works.add(() -> call.with(CODEC.toBuilder().threads(2).build()));
            IntStream.range(0, workers.length)
                    .forEach(i -> works.add(() -> {
                        Trace trace = new Trace();
                        call.with(CODEC.toBuilder()
                                .threads(workers[i])
                                .executor(trace)
                                .build());
                        simulated[i] = Math.min(simulated[i], Replay.seconds(trace.finish(), workers[i]));
                    }));
            double[] real = Stopwatch.best(60, works.toArray(Work[]::new));
            System.out.printf(
                    "  one thread %.2f s; two %.2f s = %.2fx; simulated:", real[0], real[1], real[0] / real[1]);
            for (int i = 0; i < workers.length; i++) {
                System.out.printf(" %d workers %.3f s = %.2fx;", workers[i], simulated[i], real[0] / simulated[i]);
            }
            System.out.println();
        }
    }

    private static Work command(Object... words) {
        return () -> {
            ProcessBuilder builder = new ProcessBuilder(
                            Arrays.stream(words).map(String::valueOf).toList())
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.DISCARD);
            builder.environment()
                    .put(
                            "NODE_PATH",
                            Tools.WORK.resolve("node_modules").toAbsolutePath().toString());
            if (builder.start().waitFor() != 0) {
                throw new IOException(builder.command() + " failed");
            }
        };
    }

    private static Work elic(String verb, Path in, Path out) {
        return command("bin/elic", verb, "--force", in, out);
    }

    private static void files() throws Exception {
        BufferedImage photo = Picture.read(Subjects.LARGE, Long.MAX_VALUE).samples();
        byte[] bytes = CODEC.encode(photo);
        Path png = Files.write(WORK.resolve("large.png"), Tools.png(photo));
        Path jpeg = WORK.resolve("large.jpg");
        try (OutputStream out = Files.newOutputStream(jpeg)) {
            Picture.of(photo).writeJpeg(JpegOptions.defaults().withQuality(85), out);
        }
        Path elic = WORK.resolve("large.elic");
        elic("encode", Subjects.LARGE, elic).run();
        double[] reading = Stopwatch.best(
                10,
                () -> Picture.read(Subjects.LARGE, Long.MAX_VALUE),
                () -> Picture.read(jpeg, Long.MAX_VALUE),
                () -> Picture.read(png, Long.MAX_VALUE));
        System.out.printf(
                "  warm reading of the file %.2f s, of a baseline JPEG %.2f s, of a PNG %.2f s%n",
                reading[0], reading[1], reading[2]);
        Path coded = WORK.resolve("other.elic");
        Map<String, Work> encodes = new LinkedHashMap<>();
        encodes.put("encode of the file", elic("encode", Subjects.LARGE, coded));
        encodes.put("encode of a baseline JPEG", elic("encode", jpeg, coded));
        encodes.put("encode of a PNG", elic("encode", png, coded));
        againstGoal(() -> CODEC.encode(photo), encodes);
        Map<String, Work> decodes = new LinkedHashMap<>();
        for (PictureFormat format : PictureFormat.values()) {
            decodes.put("decode to " + format, elic("decode", elic, WORK.resolve("decoded." + format.extension())));
        }
        againstGoal(() -> CODEC.decode(bytes), decodes);
    }

    /**
     * A command is held against the warm calls just before and after it. Best times would come from different minutes, and a shared
     * machine's speed differs more between those than a command does from its goal.
     */
    private static void againstGoal(Work warm, Map<String, Work> commands) throws Exception {
        record Run(double seconds, double goal) {
            double over() {
                return seconds - goal;
            }
        }
        Map<String, List<Run>> runs = new LinkedHashMap<>();
        warm.run();
        double before = Stopwatch.once(warm);
        for (int round = 0; round < ROUNDS; round++) {
            for (var command : commands.entrySet()) {
                double seconds = Stopwatch.once(command.getValue());
                double after = Stopwatch.once(warm);
                runs.computeIfAbsent(command.getKey(), name -> new ArrayList<>())
                        .add(new Run(seconds, 1.15 * (before + after) / 2 + 1));
                before = after;
            }
        }
        runs.forEach((name, all) -> {
            all.sort(Comparator.comparingDouble(Run::over));
            Run middle = all.get(ROUNDS / 2);
            System.out.printf(
                    "  bin/elic %s: the median run takes %.2f s against a goal of %.2f; all lie %+.2f to %+.2f s from theirs, and %d of %d meet it%n",
                    name,
                    middle.seconds(),
                    middle.goal(),
                    all.getFirst().over(),
                    all.getLast().over(),
                    all.stream().filter(run -> run.over() <= 0).count(),
                    ROUNDS);
        });
    }

    private static void jobs() throws Exception {
        for (BufferedImage photo : List.of(Subjects.photo(768, 512), Subjects.photo(2048, 1536))) {
            byte[] bytes = CODEC.encode(photo);
            BufferedImage decoded = CODEC.decode(bytes);
            Map<String, Work> works = new LinkedHashMap<>();
            works.put("encode", () -> CODEC.encode(photo));
            works.put("a size target", () -> CODEC.encode(photo, EncodeOptions.targetBytes(bytes.length * 2L / 3)));
            works.put("a score target", () -> CODEC.encode(photo, EncodeOptions.targetSsimulacra2(72)));
            works.put("SSIMULACRA 2", () -> Metrics.ssimulacra2(photo, decoded));
            works.put(
                    "a thumbnail an eighth as wide",
                    () -> CODEC.decode(bytes, DecodeOptions.defaults().withFit(photo.getWidth() / 8, 9999)));
            double[] s = Stopwatch.best(10, works.values().toArray(Work[]::new));
            System.out.printf("  %dx%d", photo.getWidth(), photo.getHeight());
            int i = 0;
            for (String name : works.keySet()) {
                System.out.printf("; %s %.3f s = %.2f encodes", name, s[i], s[i++] / s[0]);
            }
            System.out.println();
        }
        thumbnails();
    }

    private static void thumbnails() throws Exception {
        Path folder = Files.createDirectories(WORK.resolve("thumbnails"));
        BufferedImage photo = Subjects.photo(2048, 1536);
        List<BufferedImage> pictures = new ArrayList<>();
        for (int i = 0; i < 256; i++) {
            pictures.add(photo.getSubimage(i % 16 * 120, i / 16 * 90, 160, 120));
            Files.write(folder.resolve(i + ".png"), Tools.png(pictures.get(i)));
        }
        FolderConversion conversion = FolderConversion.of(CODEC, Conversion.encoding(EncodeOptions.defaults()));
        double[] s =
                Stopwatch.best(10, () -> conversion.run(folder, Files.createTempDirectory(WORK, "archive")), () -> {
                    for (BufferedImage picture : pictures) {
                        CODEC.encode(picture);
                    }
                });
        System.out.printf(
                "  a folder of 256 PNG files of 160x120: %.0f a second; their rasters one by one: %.0f%n",
                256 / s[0], 256 / s[1]);
    }

    /** Whole commands from PNG and to PNG, at settings that score about the same. */
    private static void codecs() throws Exception {
        for (BufferedImage photo : List.of(Subjects.photo(768, 512), Subjects.large())) {
            Path png = Files.write(WORK.resolve("source.png"), Tools.png(photo));
            Path back = WORK.resolve("back.png");
            for (String format : List.of("elic", "avif", "jxl")) {
                Path file = WORK.resolve("coded." + format);
                String sharp = "require('sharp')(process.argv[1]).%s.toFile(process.argv[2])";
                double[] s = switch (format) {
                    case "elic" -> Stopwatch.best(10, elic("encode", png, file), elic("decode", file, back));
                    case "avif" ->
                        Stopwatch.best(
                                10,
                                command("node", "-e", sharp.formatted(AvifCoder.settings(62)), png, file),
                                command("node", "-e", sharp.formatted("png({compressionLevel: 4})"), file, back));
                    default -> Stopwatch.best(10, command("cjxl", "-d", "1.9", png, file), command("djxl", file, back));
                };
                System.out.printf(
                        "  %dx%d %s: encode %.2f s, decode %.2f s, %d bytes, score %.1f%n",
                        photo.getWidth(),
                        photo.getHeight(),
                        format,
                        s[0],
                        s[1],
                        Files.size(file),
                        Metrics.ssimulacra2(
                                photo, Picture.read(back, Long.MAX_VALUE).image()));
            }
        }
    }
}
