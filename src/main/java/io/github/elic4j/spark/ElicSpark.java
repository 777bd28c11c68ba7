package io.github.elic4j.spark;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.ElicException;
import io.github.elic4j.files.FolderSummary;
import io.github.elic4j.files.Manifest;
import io.github.elic4j.internal.batch.FileTask;
import io.github.elic4j.internal.batch.Storage;
import io.github.elic4j.internal.runtime.Stamp;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.UUID;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.expressions.UserDefinedFunction;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Encodes pictures on a cluster, to the same bytes as the command line. Each executor loads the model once, and each
 * task uses {@code spark.task.cpus} threads. A bad picture is reported and does not fail its task.
 */
public final class ElicSpark {
    private ElicSpark() {}

    /** Encodes or keeps every file in and below a folder, and writes a manifest. A second run skips what is finished. */
    public static FolderSummary encodeFolder(SparkSession spark, String sources, String outputs, SparkOptions options)
            throws IOException {
        return new FolderJob(new ShippedEncoder(spark, options), sources, outputs)
                .run(JavaSparkContext.fromSparkContext(spark.sparkContext()));
    }

    /**
     * Encodes the file that each row's {@code source} names to its {@code output}, which must end in .elic. The work is
     * done when an action runs on the result, and may safely be done twice.
     *
     * @return the manifest, with the columns {@code source}, {@code output}, {@code sourceBytes}, {@code outputBytes}
     *     and {@code error}; either the sizes or the error are null
     */
    public static Dataset<Row> encodeFiles(Dataset<?> files, SparkOptions options) throws IOException {
        ShippedEncoder encoder = new ShippedEncoder(files.sparkSession(), options);
        StructType manifest = StructType.fromDDL(
                "source STRING, output STRING, sourceBytes BIGINT, outputBytes BIGINT, error STRING");
        MapFunction<Row, Row> encode = row -> encodeFile(encoder, row.getString(0), row.getString(1));
        return files.select("source", "output").map(encode, Encoders.row(manifest));
    }

    private static Row encodeFile(ShippedEncoder encoder, @Nullable String source, @Nullable String output)
            throws IOException {
        // With this rule, no mistake in a query can overwrite an original.
        if (source == null || output == null || !output.endsWith(".elic") || output.equals(source)) {
            return RowFactory.create(
                    source, output, null, null, "a row needs a source, and an output that ends in .elic");
        }
        Manifest.Entry entry = convert(encoder, source, output).entry();
        return entry.error() == null
                ? RowFactory.create(source, output, entry.sourceBytes(), entry.outputBytes(), null)
                : RowFactory.create(source, output, null, null, entry.error());
    }

    private static FileTask.Outcome convert(ShippedEncoder encoder, String source, String output) throws IOException {
        ElicCodec codec = encoder.codec();
        try {
            Path from = new Path(source);
            Path to = new Path(output);
            Storage outputs = folderOf(to, encoder);
            FileTask.Run run = encoder.run(folderOf(from, encoder), outputs, null);
            if (outputs.status("") == null) {
                outputs.makeFolder("", Stamp.NONE);
            }
            return new FileTask(from.getName(), to.getName(), null, null).run(run, codec);
        } catch (InterruptedIOException e) {
            throw e;
        } catch (IOException | IllegalArgumentException e) {
            return FileTask.Outcome.failed(source, output, e);
        }
    }

    private static Storage folderOf(Path file, ShippedEncoder encoder) throws IOException {
        Path qualified = file.getFileSystem(encoder.hadoop()).makeQualified(file);
        if (qualified.isRoot()) {
            throw new IOException(file + " is a folder");
        }
        return HadoopStorage.of(qualified.getParent(), null, UUID.randomUUID().toString(), encoder.hadoop());
    }

    /**
     * A function from a column of picture files' bytes to a struct of {@code elic} and {@code error}, one of them null.
     * Null gives null.
     */
    public static UserDefinedFunction encodeFunction(SparkSession spark, SparkOptions options) throws IOException {
        ShippedEncoder encoder = new ShippedEncoder(spark, options);
        UDF1<byte @Nullable [], @Nullable Row> encode = picture -> encodeBytes(encoder, picture);
        return functions.udf(encode, StructType.fromDDL("elic BINARY, error STRING"));
    }

    private static @Nullable Row encodeBytes(ShippedEncoder encoder, byte @Nullable [] picture) throws IOException {
        if (picture == null) {
            return null;
        }
        ElicCodec codec = encoder.codec();
        try {
            return RowFactory.create(encoder.conversion().apply(codec, picture), null);
        } catch (ElicException e) {
            return RowFactory.create(null, e.getMessage());
        }
    }
}
