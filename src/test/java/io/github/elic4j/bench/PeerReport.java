package io.github.elic4j.bench;

import static io.github.elic4j.bench.SpeedReport.JDKS;
import static io.github.elic4j.bench.SpeedReport.LARGE;
import static io.github.elic4j.bench.SpeedReport.SMALL;
import static io.github.elic4j.bench.SpeedReport.VECTORS;
import static io.github.elic4j.bench.SpeedReport.WORK;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.github.elic4j.testing.Fixtures;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Our speed over the faster peer's. They take turns for several rounds, since a shared machine's speed can halve from one minute to the next. */
final class PeerReport {
    private static final int ROUNDS = 3;

    private PeerReport() {}

    static void print() throws Exception {
        for (String picture : List.of(SMALL, LARGE.toString())) {
            compare(
                    "models/compact.safetensors",
                    picture,
                    List.of(VECTORS, VECTORS + " -XX:UseAVX=2", ""),
                    List.of("encode q25", "decode q25", "encode q75", "decode q75"),
                    "photo",
                    picture);
        }
        Path official = WORK.resolve("official.safetensors");
        try (OutputStream out = Files.newOutputStream(official)) {
            Fixtures.official().toSafetensors().write(out);
        }
        compare(
                official.toString(),
                SMALL,
                List.of(VECTORS),
                List.of("decode"),
                "official",
                official.toString(),
                SMALL);
    }

    /** @param jobs what {@link Measurements} times with these arguments; the first word of each is the peers' name for it */
    private static void compare(
            String model, String picture, List<String> flagSets, List<String> jobs, String... arguments)
            throws Exception {
        Map<String, List<double[]>> ours = new LinkedHashMap<>();
        List<double[]> theirs = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            theirs.add(fasterPeer(model, picture, jobs));
            for (String flags : flagSets) {
                for (String jdk : JDKS) {
                    String seconds = SpeedReport.java(jdk, flags, Measurements.class, arguments);
                    ours.computeIfAbsent(
                                    Path.of(jdk).getFileName() + " " + (flags.isEmpty() ? "with no flag" : flags),
                                    first -> new ArrayList<>())
                            .add(new Gson().fromJson(seconds, double[].class));
                }
            }
        }
        ours.forEach((name, rounds) -> {
            System.out.println(name);
            for (int job = 0; job < jobs.size(); job++) {
                double best = best(rounds, job);
                System.out.printf("  %s %.3f s = %.2fx; round by round", jobs.get(job), best, best(theirs, job) / best);
                for (int round = 0; round < ROUNDS; round++) {
                    System.out.printf(" %.2f", theirs.get(round)[job] / rounds.get(round)[job]);
                }
                System.out.println();
            }
        });
    }

    private static double best(List<double[]> rounds, int job) {
        return rounds.stream().mapToDouble(seconds -> seconds[job]).min().orElseThrow();
    }

    private static double[] fasterPeer(String model, String picture, List<String> jobs) throws Exception {
        String program =
                Objects.requireNonNull(System.getenv("PEERS"), "PEERS must name the program that times the peers");
        String threads = String.valueOf(Runtime.getRuntime().availableProcessors());
        String json = SpeedReport.run(List.of(program, model, picture, threads), null);
        System.out.println(model + ", " + picture + ": " + json);
        JsonObject peers = JsonParser.parseString(json).getAsJsonObject();
        return jobs.stream()
                .mapToDouble(job -> peers.asMap().values().stream()
                        .mapToDouble(times ->
                                times.getAsJsonObject().get(job.split(" ")[0]).getAsDouble())
                        .min()
                        .orElseThrow())
                .toArray();
    }
}
