package io.github.elic4j.spark;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.ElicModel;
import io.github.elic4j.internal.batch.FileConversion;
import io.github.elic4j.internal.batch.FileTask;
import io.github.elic4j.internal.batch.ManifestSettings;
import io.github.elic4j.internal.batch.Storage;
import io.github.elic4j.internal.batch.Strip;
import io.github.elic4j.internal.model.BuiltIn;
import io.github.elic4j.internal.picture.CodingModel;
import io.github.elic4j.internal.runtime.Access;
import io.github.elic4j.internal.runtime.Sha256;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/** {@link SparkOptions} in a form that travels to the executors, where it gives each task its codec. */
final class ShippedEncoder implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final int KEPT_MODELS = 4;

    /** This executor's models, by a digest of their files. */
    private static final Map<String, ElicModel> MODELS = new HashMap<>();

    private final Broadcast<SerializableConfiguration> hadoop;
    private final @Nullable Broadcast<byte[]> modelFile;
    private final @Nullable BuiltIn builtIn;
    private final String modelKey;
    private final ManifestSettings.Wanted settings;

    private final FileConversion conversion;
    private final boolean overwrite;

    /** Runs on the driver, and fails there if the model is bad or cannot take the options. */
    ShippedEncoder(SparkSession spark, SparkOptions options) throws IOException {
        conversion = FileConversion.encoding(options.encoding())
                .withStrip(Strip.of(options.strip(), options.stripLocation()))
                .withAlwaysConvert(options.alwaysConvert());
        overwrite = options.overwrite();

        JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
        Configuration configuration = spark.sessionState().newHadoopConf();
        hadoop = context.broadcast(new SerializableConfiguration(configuration));
        ElicCodec.Builder codec = ElicCodec.builder();
        builtIn = options.model() == null ? null : BuiltIn.named(options.model());
        if (options.model() == null || builtIn != null) {
            modelFile = null;
            modelKey = "";
            if (builtIn != null) {
                codec.model(CodingModel.of(builtIn).toPublic());
            }
        } else {
            Path path = new Path(options.model());
            try (InputStream in = path.getFileSystem(configuration).open(path)) {
                byte[] bytes = in.readAllBytes();
                codec.model(parse(bytes));
                modelFile = context.broadcast(bytes);
                modelKey = Sha256.shortHex(bytes);
            }
        }
        settings = ManifestSettings.of(conversion, codec.build());
    }

    private static ElicModel parse(byte[] file) throws IOException {
        return ElicModel.load(new ByteArrayInputStream(file));
    }

    Configuration hadoop() {
        return hadoop.value().value();
    }

    FileConversion conversion() {
        return conversion;
    }

    FileTask.Run run(Storage sources, Storage outputs, @Nullable Access topLimit) {
        return new FileTask.Run(sources, outputs, conversion, settings, overwrite, topLimit);
    }

    /** For the running task: the executor's one copy of the model, on {@code spark.task.cpus} threads. */
    ElicCodec codec() throws IOException {
        TaskContext task = TaskContext.get();
        // The optimiser evaluates a function of constants on the driver, outside any task.
        ElicCodec.Builder codec = ElicCodec.builder().threads(task == null ? 1 : task.cpus());
        if (builtIn != null) {
            codec.model(CodingModel.of(builtIn).toPublic());
        } else if (modelFile != null) {
            codec.model(loaded(modelFile));
        }
        return codec.build();
    }

    private ElicModel loaded(Broadcast<byte[]> modelFile) throws IOException {
        synchronized (MODELS) {
            ElicModel model = MODELS.get(modelKey);
            if (model == null) {
                if (MODELS.size() >= KEPT_MODELS) {
                    MODELS.clear();
                }
                model = parse(modelFile.value());
                MODELS.put(modelKey, model);
            }
            return model;
        }
    }
}
