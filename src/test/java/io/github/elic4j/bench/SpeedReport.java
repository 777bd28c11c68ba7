package io.github.elic4j.bench;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import javax.imageio.ImageIO;

/** Prints the figures of docs/performance.md. Arguments choose sections; bin/benchmark starts it. */
public final class SpeedReport {
    static final String VECTORS = "--add-modules=jdk.incubator.vector";
    static final Path WORK = Path.of("target/benchmark");
    static final String SMALL = WORK.resolve("small.png").toString();
    static final Path LARGE = WORK.resolve("3mp.png");
    static final List<String> JDKS = new ArrayList<>(List.of(System.getProperty("java.home")));

    private SpeedReport() {}

    public static void main(String[] args) throws Exception {
        if (System.getenv("OTHER_JAVA_HOME") != null) {
            JDKS.add(System.getenv("OTHER_JAVA_HOME"));
        }
        Files.createDirectories(WORK);
        ImageIO.write(Subjects.photo(2048, 1536), "png", LARGE.toFile());
        ImageIO.write(Subjects.photo(768, 512), "png", new File(SMALL));
        for (String section : args.length > 0
                ? List.of(args)
                : List.of(
                        "defaults",
                        "sizes",
                        "cores",
                        "replay",
                        "cold",
                        "files",
                        "jobs",
                        "wrappers",
                        "heap",
                        "server")) {
            System.out.println("== " + section);
            switch (section) {
                case "peers" -> PeerReport.print();
                case "defaults", "sizes" -> onEachJdk(VECTORS, section);
                case "cores", "files", "jobs", "codecs" ->
                    System.out.println(java(JDKS.get(0), VECTORS, WaitBenchmark.class, section));
                // A call takes at most one thread for each 128 MB of heap.
                case "replay" ->
                    System.out.println(java(JDKS.get(0), VECTORS + " -Xmx10g", WaitBenchmark.class, section));
                case "server" -> server();
                case "cold" -> cold();
                case "wrappers" -> wrappers();
                case "heap" -> {
                    System.out.println(
                            java(JDKS.get(0), VECTORS + " -Xmx320m", Measurements.class, "heap", "4000", "3000"));
                    System.out.println(
                            java(JDKS.get(0), VECTORS + " -Xmx768m", Measurements.class, "heap", "8000", "6000"));
                }
                default -> throw new IllegalArgumentException("no section is called " + section);
            }
        }
    }

    private static void server() throws Exception {
        String flags = VECTORS + " -XX:+ExitOnOutOfMemoryError -Xmx";
        for (String jdk : JDKS) {
            System.out.println(Path.of(jdk).getFileName());
            System.out.println(java(jdk, flags + "512m", ServerBenchmark.class, "load"));
        }
        for (String[] part :
                new String[][] {{"thumbnail", "1g"}, {"small-heap", "128m"}, {"eight", "1g"}, {"wide", "320m"}}) {
            System.out.println(
                    "-Xmx" + part[1] + "\n" + java(JDKS.get(0), flags + part[1], ServerBenchmark.class, part[0]));
        }
    }

    private static void cold() throws Exception {
        String file = WORK.resolve("small-back.elic").toString();
        String png = WORK.resolve("small-back.png").toString();
        for (String jdk : JDKS) {
            double[] s = Stopwatch.best(
                    15,
                    () -> run(List.of("bin/elic", "encode", "--force", SMALL, file), jdk),
                    () -> run(List.of("bin/elic", "decode", "--force", file, png), jdk),
                    () -> run(List.of("bin/elic", "info", file), jdk));
            System.out.printf(
                    "%s: encode %.2f s, decode %.2f s, info %.2f s%n",
                    Path.of(jdk).getFileName(), s[0], s[1], s[2]);
        }
    }

    private static void wrappers() throws Exception {
        onEachJdk(VECTORS, "wrappers");
        for (String jdk : JDKS) {
            System.out.println(Path.of(jdk).getFileName());
            System.out.println(java(jdk, VECTORS, BatchBenchmark.class, "estimate", SMALL, "20"));
            System.out.println(java(jdk, VECTORS, BatchBenchmark.class, "estimate", LARGE.toString(), "4"));
            System.out.println(java(jdk, VECTORS, BatchBenchmark.class, "eval", SMALL, "6"));
            System.out.println(java(jdk, VECTORS, BatchBenchmark.class, "eval", LARGE.toString(), "2"));
        }
    }

    private static void onEachJdk(String flags, String... arguments) throws Exception {
        for (String jdk : JDKS) {
            System.out.println(Path.of(jdk).getFileName() + " " + (flags.isEmpty() ? "with no flag" : flags));
            System.out.println(java(jdk, flags, Measurements.class, arguments));
        }
    }

    static String java(String jdk, String flags, Class<?> main, String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of((flags + " -cp").trim().split(" ")));
        command.addAll(
                0, List.of(jdk + "/bin/java", "-Delic4j.small=" + Subjects.SMALL, "-Delic4j.large=" + Subjects.LARGE));
        command.addAll(List.of(System.getProperty("java.class.path"), main.getName()));
        command.addAll(List.of(arguments));
        return run(command, jdk);
    }

    static String run(List<String> command, String jdk) throws Exception {
        Path errors = WORK.resolve("errors.txt");
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(errors.toFile());
        if (jdk != null) {
            builder.environment().put("JAVA_HOME", jdk);
        }
        Process process = builder.start();
        String output = process.inputReader().lines().collect(Collectors.joining("\n"));
        if (process.waitFor() != 0) {
            throw new IllegalStateException(command + " failed: " + Files.readString(errors));
        }
        return output;
    }
}
