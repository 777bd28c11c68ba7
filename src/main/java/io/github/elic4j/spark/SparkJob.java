package io.github.elic4j.spark;

import io.github.elic4j.cli.EncodeArguments;
import io.github.elic4j.files.FolderSummary;
import io.github.elic4j.internal.runtime.Failures;
import java.io.IOException;
import java.io.PrintStream;
import java.util.concurrent.Callable;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The main class for {@code spark-submit} on the runnable jar. Its exit status is that of {@code elic encode}. */
@Command(name = "SparkJob", sortOptions = false, description = "Encode a folder of pictures on a Spark cluster.")
public final class SparkJob implements Callable<Integer> {

    @Parameters(index = "0", paramLabel = "IN_DIR", description = "On any of Hadoop's file systems.")
    private String sources = "";

    @Parameters(index = "1", paramLabel = "OUT_DIR", description = "Gets the .elic files and the manifest.")
    private String outputs = "";

    @Mixin
    private final EncodeArguments encoding = new EncodeArguments();

    @Option(
            names = "--model",
            paramLabel = "NAME|FILE",
            order = 80,
            description = "perceptual (the default), bundled, or a .safetensors file.")
    private @Nullable String model;

    @Option(names = "--strip", order = 50, description = "Leave out all metadata but the colour profile.")
    private boolean strip;

    @Option(names = "--strip-location", order = 51, description = "Leave out where each picture was taken.")
    private boolean stripLocation;

    @Option(
            names = "--always-convert",
            order = 52,
            description = "Also encode the pictures that would shrink by under a tenth. Default: copy them.")
    private boolean alwaysConvert;

    @Option(
            names = {"-f", "--force"},
            order = 53,
            description = "Overwrite outputs that were made from other bytes or with other settings.")
    private boolean force;

    private SparkJob() {}

    public static void main(String[] args) {
        int status = new CommandLine(new SparkJob())
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(args);
        // YARN takes even System.exit(0) for a failure.
        if (status != 0) {
            System.exit(status);
        }
    }

    @Override
    public Integer call() {
        SparkOptions options = new SparkOptions(encoding.options(), model, strip, force, stripLocation, alwaysConvert);
        SparkSession spark = SparkSession.builder().appName("elic4j").getOrCreate();
        try {
            FolderSummary summary = ElicSpark.encodeFolder(spark, sources, outputs, options);
            summary.failed().forEach(entry -> print(System.err, "elic: " + entry.source() + ": " + entry.error()));
            summary.lines(true).forEach(line -> print(System.out, line));
            return summary.failed().isEmpty() ? 0 : 1;
        } catch (IOException e) {
            print(System.err, "elic: " + Failures.describe(e));
            return 1;
        } finally {
            spark.stop();
        }
    }

    /** Keeps a file's name from breaking the line or steering the terminal. */
    private static void print(PrintStream out, String line) {
        out.println(line.replaceAll("\\p{Cc}", "?"));
    }
}
