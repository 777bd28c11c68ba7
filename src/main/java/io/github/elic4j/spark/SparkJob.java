package io.github.elic4j.spark;

import io.github.elic4j.EncodeOptions;
import io.github.elic4j.files.Failures;
import io.github.elic4j.files.FolderSummary;
import java.io.IOException;
import java.io.PrintStream;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The main class for {@code spark-submit} on the runnable jar. Its exit status is that of {@code elic encode}. */
@Command(name = "SparkJob", sortOptions = false, description = "Encode a folder of pictures on a Spark cluster.")
public final class SparkJob implements Callable<Integer> {
    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Parameters(index = "0", paramLabel = "IN_DIR", description = "On any of Hadoop's file systems.")
    private String sources = "";

    @Parameters(index = "1", paramLabel = "OUT_DIR", description = "Gets the .elic files and the manifest.")
    private String outputs = "";

    @Option(
            names = {"-q", "--quality"},
            paramLabel = "N",
            description = "From 0 to 100. Default: 60.")
    private @Nullable Double quality;

    @Option(names = "--target-bytes", paramLabel = "N", description = "The most bytes for each file.")
    private @Nullable Long targetBytes;

    @Option(names = "--target-psnr", paramLabel = "DB", description = "The least PSNR for each file.")
    private @Nullable Double targetPsnr;

    @Option(names = "--network-only", description = "No corrections and no exact coding; for research.")
    private boolean networkOnly;

    @Option(names = "--model", paramLabel = "FILE", description = "A .safetensors model. Default: the bundled one.")
    private @Nullable String model;

    @Option(names = "--strip", description = "Leave out EXIF and XMP, and with them the location.")
    private boolean strip;

    @Option(
            names = {"-f", "--force"},
            description = "Overwrite outputs that were made from something else.")
    private boolean force;

    private SparkJob() {}

    public static void main(String[] args) {
        int status = new CommandLine(new SparkJob()).setExpandAtFiles(false).execute(args);
        // YARN takes even System.exit(0) for a failure.
        if (status != 0) {
            System.exit(status);
        }
    }

    @Override
    public Integer call() {
        SparkOptions options = new SparkOptions(encodeOptions(), model, strip, force);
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

    private EncodeOptions encodeOptions() {
        if (Stream.of(quality, targetBytes, targetPsnr)
                        .filter(aim -> aim != null)
                        .count()
                > 1) {
            throw new ParameterException(spec.commandLine(), "give only one of -q, --target-bytes and --target-psnr");
        }
        try {
            EncodeOptions options = EncodeOptions.defaults().withNetworkOnly(networkOnly);
            options = quality == null ? options : options.withQuality(quality);
            options = targetBytes == null ? options : options.withTargetBytes(targetBytes);
            return targetPsnr == null ? options : options.withTargetPsnr(targetPsnr);
        } catch (IllegalArgumentException e) {
            throw new ParameterException(spec.commandLine(), e.getMessage());
        }
    }
}
