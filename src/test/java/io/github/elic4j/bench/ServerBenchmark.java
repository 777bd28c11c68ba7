package io.github.elic4j.bench;

import io.github.elic4j.DecodeOptions;
import io.github.elic4j.Elic;
import io.github.elic4j.ElicCodec;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.bench.Stopwatch.Work;
import io.github.elic4j.files.ElicFiles;
import io.github.elic4j.files.JpegOptions;
import io.github.elic4j.files.Picture;
import io.github.elic4j.rate.Metrics;
import io.github.elic4j.testing.Samples;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;

/** The figures of docs/performance.md for a server. {@link SpeedReport} starts each part in a JVM with the heap in question. */
public final class ServerBenchmark {
    private static final ElicCodec CODEC = ElicCodec.defaults();
    private static final Path STORED = Path.of("target/benchmark/12mp.elic");
    private static final DecodeOptions THUMBNAIL = DecodeOptions.defaults().withFit(300, 300);

    /** Width, height, and how many of the 64 requests have that size. */
    private static final int[][] REQUESTS = {{100, 70, 24}, {320, 240, 24}, {768, 512, 12}, {1632, 1224, 4}};

    private ServerBenchmark() {}

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "load" -> load();
            case "thumbnail" -> thumbnail();
            case "small-heap" ->
                System.out.println(
                        "  a thumbnail of " + CODEC.decode(STORED, THUMBNAIL).getWidth() + " pixels");
            case "eight" -> {
                List<Callable<Object>> decodes = Collections.nCopies(8, () -> CODEC.decode(STORED));
                report("eight 12-megapixel decodes", () -> runAll(Executors.newCachedThreadPool(), decodes));
            }
            case "wide" -> wide();
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    private static void report(String name, Work work) throws Exception {
        System.out.printf("  %s: %.1f s%n", name, Stopwatch.once(work));
    }

    private static void runAll(ExecutorService threads, List<Callable<Object>> calls) throws Exception {
        List<Future<Object>> answers = threads.invokeAll(calls);
        threads.shutdown();
        for (Future<Object> answer : answers) {
            answer.get();
        }
    }

    private static void load() throws Exception {
        Map<String, Work> ways = new LinkedHashMap<>();
        List<Callable<Object>> onAllCores = requests(CODEC);
        List<Callable<Object>> onOneCore = requests(CODEC.toBuilder().threads(1).build());
        int cores = CODEC.threads();
        ways.put("64 platform threads", () -> runAll(Executors.newCachedThreadPool(), onAllCores));
        ways.put("64 virtual threads", () -> runAll(Executors.newVirtualThreadPerTaskExecutor(), onAllCores));
        ways.put("one call at a time", () -> runAll(Executors.newFixedThreadPool(1), onAllCores));
        ways.put("one call for each core", () -> runAll(Executors.newFixedThreadPool(cores), onOneCore));
        Thread neighbour = new Thread(ServerBenchmark::allocateFreely);
        neighbour.setDaemon(true);
        neighbour.start();
        double[] seconds = Stopwatch.best(0, ways.values().toArray(Work[]::new));
        int i = 0;
        for (String name : ways.keySet()) {
            System.out.printf("  %s: %.2f s%n", name, seconds[i++]);
        }
    }

    /** Half encode and half decode. */
    private static List<Callable<Object>> requests(ElicCodec codec) throws IOException {
        List<Callable<Object>> requests = new ArrayList<>();
        for (int[] kind : REQUESTS) {
            BufferedImage photo = Samples.photo(kind[0], kind[1]);
            byte[] file = CODEC.encode(photo);
            requests.addAll(Collections.nCopies(kind[2] / 2, () -> codec.encode(photo)));
            requests.addAll(Collections.nCopies(kind[2] / 2, () -> codec.decode(file)));
        }
        Collections.shuffle(requests, new Random(1));
        return requests;
    }

    /** Makes 200 MB a second, and keeps the last 80. */
    private static void allocateFreely() {
        byte[][] kept = new byte[400][];
        for (int i = 0; ; i = (i + 1) % kept.length) {
            kept[i] = new byte[200_000];
            LockSupport.parkNanos(1_000_000);
        }
    }

    private static void thumbnail() throws Exception {
        Path upload = Subjects.LARGE;
        ElicFiles.encode(CODEC, upload, STORED, EncodeOptions.defaults());
        byte[] file = Files.readAllBytes(STORED);
        Work small = () -> CODEC.decode(file, THUMBNAIL);
        double[] s = Stopwatch.best(0, () -> CODEC.decode(file), small, small, small, small);
        double thumbnail = Arrays.stream(s).min().orElseThrow();
        System.out.printf("  decode %.2f s, thumbnail %.3f s = %.1f%%%n", s[0], thumbnail, 100 * thumbnail / s[0]);
        Picture picture = ElicFiles.decode(CODEC, new ByteArrayInputStream(file), DecodeOptions.defaults());
        System.out.printf("  uploaded %d bytes, stored %d", Files.size(upload), file.length);
        for (int quality : new int[] {JpegOptions.DEFAULT_QUALITY, 95}) {
            ByteArrayOutputStream jpeg = new ByteArrayOutputStream();
            picture.writeJpeg(JpegOptions.defaults().withQuality(quality), jpeg);
            System.out.printf(", served at JPEG quality %d %d", quality, jpeg.size());
        }
        System.out.println();
    }

    private static void wide() throws Exception {
        for (int[] size : new int[][] {{30_000, 500}, {249_984, 16}, {1_000_000, 1}, {1, 1_000_000}}) {
            BufferedImage photo = Samples.photo(size[0], size[1]);
            report(size[0] + "x" + size[1], () -> roundTrip(photo));
        }
    }

    private static void roundTrip(BufferedImage image) throws IOException {
        byte[] file = CODEC.encode(image);
        System.out.printf("  %s, %.1f dB;", Elic.info(file).coding(), Metrics.psnr(image, CODEC.decode(file)));
    }
}
