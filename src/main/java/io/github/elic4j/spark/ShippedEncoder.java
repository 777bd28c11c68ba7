package io.github.elic4j.spark;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.ElicException;
import io.github.elic4j.ElicModel;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.Metadata;
import io.github.elic4j.files.Conversion;
import io.github.elic4j.files.FileTask;
import io.github.elic4j.model.Network;
import io.github.elic4j.model.Safetensors;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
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

    /** This executor's models, by a digest of all their weights. */
    private static final Map<String, ElicModel> MODELS = new HashMap<>();

    private final Broadcast<SerializableConfiguration> hadoop;
    private final @Nullable Broadcast<byte[]> modelFile;
    private final String modelKey;
    private final String settings;

    /** Negative where the options do not name it, like the two targets. */
    private final double quality;

    private final long targetBytes;
    private final double targetPsnr;
    private final boolean networkOnly;
    private final byte @Nullable [] profile;
    private final byte @Nullable [] exif;
    private final byte @Nullable [] xmp;
    private final boolean strip;
    private final boolean overwrite;

    /** Runs on the driver, and fails there if the model is bad or cannot take the options. */
    ShippedEncoder(SparkSession spark, SparkOptions options) throws IOException {
        EncodeOptions encoding = options.encoding();
        quality = encoding.quality().orElse(-1);
        targetBytes = encoding.targetBytes().orElse(-1);
        targetPsnr = encoding.targetPsnr().orElse(-1);
        networkOnly = encoding.networkOnly();
        profile = encoding.metadata().iccProfile().orElse(null);
        exif = encoding.metadata().exif().orElse(null);
        xmp = encoding.metadata().xmp().orElse(null);
        strip = options.strip();
        overwrite = options.overwrite();

        JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
        Configuration configuration = spark.sessionState().newHadoopConf();
        hadoop = context.broadcast(new SerializableConfiguration(configuration));
        ElicModel model = ElicModel.bundled();
        if (options.model() == null) {
            modelFile = null;
        } else {
            Path path = new Path(options.model());
            try (InputStream in = path.getFileSystem(configuration).open(path)) {
                byte[] bytes = in.readAllBytes();
                model = parse(bytes);
                modelFile = context.broadcast(bytes);
            }
        }
        settings = Conversion.encoding(encoding).withStrip(strip).settings(model);
        modelKey = Conversion.encoding(EncodeOptions.defaults()).settings(model);
    }

    private static ElicModel parse(byte[] file) throws ElicException {
        return ElicModel.of(Network.of(Safetensors.parse(ByteBuffer.wrap(file))));
    }

    Configuration hadoop() {
        return hadoop.value().value();
    }

    Conversion conversion() {
        EncodeOptions options = EncodeOptions.defaults()
                .withNetworkOnly(networkOnly)
                .withMetadata(
                        Metadata.none().withIccProfile(profile).withExif(exif).withXmp(xmp));
        if (quality >= 0) {
            options = options.withQuality(quality);
        } else if (targetBytes > 0) {
            options = options.withTargetBytes(targetBytes);
        } else if (targetPsnr > 0) {
            options = options.withTargetPsnr(targetPsnr);
        }
        return Conversion.encoding(options).withStrip(strip);
    }

    FileTask.Run run(FileTask.Storage storage) {
        return new FileTask.Run(storage, conversion(), settings, overwrite);
    }

    /** For the running task: the executor's one copy of the model, on {@code spark.task.cpus} threads. */
    ElicCodec codec() throws ElicException {
        TaskContext task = TaskContext.get();
        // The optimiser evaluates a function of constants on the driver, outside any task.
        return ElicCodec.builder()
                .model(model())
                .threads(task == null ? 1 : task.cpus())
                .build();
    }

    private ElicModel model() throws ElicException {
        if (modelFile == null) {
            return ElicModel.bundled();
        }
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
