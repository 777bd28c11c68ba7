package io.github.elic4j.spark;

import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.ElicModel;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.Quantiser;
import io.github.elic4j.files.Conversion;
import io.github.elic4j.files.ElicFiles;
import io.github.elic4j.files.FolderConversion;
import io.github.elic4j.files.FolderSummary;
import io.github.elic4j.files.Manifest;
import io.github.elic4j.testing.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ElicSparkTest {
    private static final EncodeOptions QUALITY = EncodeOptions.quality(35);
    private static final SparkOptions OPTIONS = SparkOptions.of(QUALITY);
    private static final String MODEL = "models/compact.safetensors";
    private static SparkSession spark;

    @TempDir
    Path root;

    private Path in;
    private Path out;

    @BeforeAll
    static void start(@TempDir Path warehouse) {
        System.setProperty("org.slf4j.simpleLogger.log.org.apache", "error");
        spark = SparkSession.builder()
                .master("local[4]")
                .config("spark.task.cpus", 2)
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.hadoop.fs.strict.impl", StrictFileSystem.class.getName())
                .config("spark.ui.enabled", false)
                .config("spark.sql.warehouse.dir", warehouse.toString())
                .getOrCreate();
    }

    @AfterAll
    static void stop() {
        spark.stop();
    }

    @BeforeEach
    void fillSources() throws IOException {
        in = Folders.mixed(root.resolve("in"));
        out = root.resolve("out");
    }

    @Test
    void aFolderEqualsTheCommandLinesManifestIncluded() throws IOException {
        Path local = root.resolve("local");
        FolderSummary expected = FolderConversion.of(ElicCodec.defaults(), Conversion.encoding(QUALITY))
                .run(in, local);
        assertThat(ElicSpark.encodeFolder(spark, in.toString(), out.toString(), OPTIONS))
                .isEqualTo(expected);
        assertThat(Folders.contents(out)).isEqualTo(Folders.contents(local));

        // A job that died leaves parts of a manifest, and perhaps half a file.
        Path work = Files.createDirectory(out.resolve("_elic-work"));
        Files.move(out.resolve(Manifest.FILE_NAME), work.resolve("part.jsonl"));
        Files.move(out.resolve("a.png.elic"), work.resolve(".elic4j-1.tmp"));
        assertThat(ElicSpark.encodeFolder(spark, in.toString(), out.toString(), OPTIONS)
                        .skipped())
                .isEqualTo(4);
        assertThat(Folders.contents(out)).isEqualTo(Folders.contents(local));
    }

    @Test
    void hadoopsFileSystemsGetCopiesDatesAndPermissionsAndKeepThemFromOtherSettings() throws IOException {
        Path few = root.resolve("few");
        Files.createDirectories(few.resolve("empty"));
        Folders.stamp(Files.copy(in.resolve("a.png"), few.resolve("a.png")), "rw-------", 1_000_000_000);
        Folders.stamp(Files.writeString(few.resolve("a.xmp"), "Oslo"), "r--r-----", 1_100_000_000);
        Folders.stamp(few.resolve("empty"), "r-x------", 1_200_000_000);
        Folders.stamp(few, "rwxr-x---", 1_300_000_000);
        String from = "strict://" + few;
        String to = "strict://" + out;

        assertThat(ElicSpark.encodeFolder(spark, from, to, OPTIONS).kept())
                .extracting(Manifest.Entry::output)
                .containsExactly("a.xmp");
        assertThat(Folders.stamps(out)).isEqualTo(Folders.stamps(few));
        assertThat(Folders.mode(out.resolve(Manifest.FILE_NAME))).isEqualTo("rw-------");

        Map<String, String> finished = Folders.contents(out);
        SparkOptions other = SparkOptions.of(EncodeOptions.quality(5)).withStripLocation(true);
        assertThatIOException()
                .isThrownBy(() -> ElicSpark.encodeFolder(spark, from, to, other))
                .withMessageContaining("quality=5 strip-location");
        assertThat(Folders.contents(out)).isEqualTo(finished);

        assertThat(ElicSpark.encodeFolder(spark, from, to, other.withOverwrite(true))
                        .failed())
                .extracting(Manifest.Entry::source)
                .containsExactly("a.xmp");
        assertThat(Files.size(out.resolve("a.png.elic")))
                .isLessThan(finished.get("a.png.elic").length());
        assertThat(Folders.stamps(out)).isEqualTo(Folders.stamps(few));
    }

    @Test
    void aModelFileAndATargetReachTheExecutors() throws IOException {
        EncodeOptions target = EncodeOptions.targetBytes(400).withNetworkOnly(true);
        ElicSpark.encodeFolder(
                spark, in.toString(), out.toString(), SparkOptions.of(target).withModel(MODEL));
        ElicCodec codec =
                ElicCodec.builder().model(ElicModel.load(Path.of(MODEL))).build();
        FolderSummary again =
                FolderConversion.of(codec, Conversion.encoding(target)).run(in, out);
        assertThat(again.skipped()).isEqualTo(5);
        assertThat(out.resolve("a.png.elic"))
                .hasBinaryContent(ElicFiles.encode(codec, Files.readAllBytes(in.resolve("a.png")), target));
    }

    @Test
    void aBuiltInModelsNameAndTheQuantiserReachTheExecutors() throws IOException {
        EncodeOptions rounding = QUALITY.withQuantiser(Quantiser.ROUNDING);
        ElicSpark.encodeFolder(
                spark, in.toString(), out.toString(), SparkOptions.of(rounding).withModel("bundled"));
        Path local = root.resolve("local");
        FolderConversion.of(ElicCodec.builder().model(ElicModel.bundled()).build(), Conversion.encoding(rounding))
                .run(in, local);
        assertThat(Folders.contents(out)).isEqualTo(Folders.contents(local));
    }

    @Test
    void tasksShareOneModelAndUseTheirCpus() throws IOException {
        ShippedEncoder encoder = new ShippedEncoder(spark, OPTIONS.withModel(MODEL));
        List<String> seen = JavaSparkContext.fromSparkContext(spark.sparkContext())
                .parallelize(List.of(1, 2, 3), 3)
                .map(task -> encoder.codec().threads() + " "
                        + System.identityHashCode(encoder.codec().model()))
                .collect();
        assertThat(seen)
                .containsOnly("2 " + System.identityHashCode(encoder.codec().model()));
        assertThat(encoder.codec().model()).isNotSameAs(ElicModel.bundled());
    }

    @Test
    void theOutputFolderMayNotBeTheInput() {
        assertThatIOException().isThrownBy(() -> ElicSpark.encodeFolder(spark, in.toString(), in + "/", OPTIONS));
    }

    @Test
    void aDatasetOfPathsGivesFilesAndAManifestEachTimeItIsRun() throws IOException {
        Dataset<Row> files = rows(
                "source STRING, output STRING",
                RowFactory.create(in + "/a.png", out + "/x/1.elic"),
                RowFactory.create(in + "/empty.png", out + "/2.elic"),
                RowFactory.create(in + "/a.png", in + "/a.jpg"));
        Dataset<Row> manifest = ElicSpark.encodeFiles(files, OPTIONS);
        List<Row> first = manifest.collectAsList();

        byte[] expected = encoded("a.png");
        assertThat(Folders.contents(out)).containsOnlyKeys("x/1.elic");
        assertThat(out.resolve("x/1.elic")).hasBinaryContent(expected);
        assertThat(first.get(0).<Long>getAs("outputBytes")).isEqualTo(expected.length);
        assertThat(first.get(1).<String>getAs("error")).isEqualTo("the file is empty");
        assertThat(first.get(2).<String>getAs("error")).contains(".elic");
        assertThat(manifest.collectAsList()).isEqualTo(first);
    }

    @Test
    void aColumnOfBytesGivesBytesOrAnError() throws IOException {
        Dataset<Row> pictures = rows(
                "content BINARY",
                RowFactory.create((Object) Files.readAllBytes(in.resolve("a.jpg"))),
                RowFactory.create((Object) Files.readAllBytes(in.resolve("cut.jpg"))),
                RowFactory.create((Object) null));
        List<Row> results = pictures.select(
                        ElicSpark.encodeFunction(spark, OPTIONS).apply(col("content")))
                .collectAsList();
        assertThat(results.get(0).getStruct(0).<byte[]>getAs("elic")).isEqualTo(encoded("a.jpg"));
        assertThat(results.get(1).getStruct(0).<String>getAs("error")).contains("truncated");
        assertThat(results.get(2).isNullAt(0)).isTrue();
    }

    private byte[] encoded(String name) throws IOException {
        return ElicFiles.encode(ElicCodec.defaults(), Files.readAllBytes(in.resolve(name)), QUALITY);
    }

    private static Dataset<Row> rows(String schema, Row... rows) {
        return spark.createDataFrame(Arrays.asList(rows), StructType.fromDDL(schema));
    }
}
