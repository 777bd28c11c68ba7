package io.github.elic4j.rate;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.ElicModel;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.internal.evaluation.ElicCoder;
import io.github.elic4j.internal.evaluation.JpegCoder;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * A codec at one setting, and so one point of a curve. Implement it to measure a codec of your own. An evaluation calls
 * it from several threads.
 */
public interface Coder {
    /** The setting, for tables and messages. */
    String name();

    /** The whole file. */
    byte[] encode(BufferedImage picture) throws IOException;

    BufferedImage decode(byte[] file) throws IOException;

    /** What the model expects the picture to cost beside what was written, if this coder has a model. */
    default Optional<RateEstimate> estimate(BufferedImage picture) throws IOException {
        return Optional.empty();
    }

    /** The same coder on at most this many threads. */
    default Coder withThreads(int threads) {
        return this;
    }

    /** The bundled model at a quality from 0 to 100. */
    static Coder atQuality(double quality) {
        return qualities(ElicModel.bundled(), quality).get(0);
    }

    static Coder of(ElicCodec codec, EncodeOptions options) {
        return new ElicCoder(codec, options);
    }

    /** The JDK's JPEG with its defaults (4:2:0, standard tables), at a quality from 0 to 100. */
    static Coder jpeg(double quality) {
        return new JpegCoder(quality);
    }

    /** One model at several qualities. */
    static List<Coder> qualities(ElicModel model, double... qualities) {
        ElicCodec codec = ElicCodec.builder().model(model).build();
        return Arrays.stream(qualities)
                .mapToObj(quality -> of(codec, EncodeOptions.quality(quality)))
                .toList();
    }

    /** Single-rate models as one curve; give them from the smallest rate to the largest. */
    static List<Coder> checkpoints(ElicModel... models) {
        List<Coder> coders = new ArrayList<>();
        for (ElicModel model : models) {
            coders.add(of(ElicCodec.builder().model(model).build(), EncodeOptions.defaults()));
        }
        return List.copyOf(coders);
    }
}
