package io.github.elic4j;

import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.codec.NetworkCoder;
import io.github.elic4j.codec.Quality;
import io.github.elic4j.engine.Engine;
import io.github.elic4j.model.Network;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A trained network. Thread-safe. It holds the packed weights, so load it once and share it between codecs. */
public final class ElicModel {
    private static final ElicModel BUNDLED = new ElicModel(null);

    /** Null for the bundled model, which is read only when a picture needs it. */
    private final @Nullable Network network;

    private @Nullable NetworkCoder coder;

    private ElicModel(@Nullable Network network) {
        this.network = network;
    }

    /** The compact model in the jar. */
    public static ElicModel bundled() {
        return BUNDLED;
    }

    /** From a safetensors file: one that elic4j trained, or a CompressAI {@code Elic2022Official} checkpoint. */
    public static ElicModel load(Path path) throws IOException {
        try {
            return of(Network.load(path));
        } catch (ElicException e) {
            throw new ElicException(e.reason(), path + ": " + e.getMessage(), e);
        }
    }

    public static ElicModel of(Network network) {
        return new ElicModel(network);
    }

    /** The layers and weights, for the rate estimator and the trainer. */
    public Network network() {
        return network == null ? Network.bundled() : network;
    }

    /** The network's one coder, for the rate estimator. */
    public synchronized NetworkCoder coder() {
        if (coder == null) {
            Engine.prime();
            coder = new NetworkCoder(network());
        }
        return coder;
    }

    /** Eight hex digits that identify the decoder. A file opens with any model that has its hash. */
    public String hash() {
        return Headers.hex(hashBits());
    }

    int hashBits() {
        return network == null ? Network.BUNDLED_HASH : network.hash();
    }

    /** Whether the model has a quality setting. A single-rate model has none. */
    public boolean isRated() {
        return network == null || network.isRated();
    }

    /** The network's rate t, from 0 to 1, for the quality that the options name or the default. */
    public double rate(EncodeOptions options) throws ElicException {
        return quality(options).rate();
    }

    Quality quality(EncodeOptions options) throws ElicException {
        if (isRated()) {
            return Quality.of(options.quality().orElse(EncodeOptions.DEFAULT_QUALITY));
        }
        if (options.quality().isPresent()) {
            throw new ElicException(
                    Reason.UNSUPPORTED, "model " + hash() + " has a single rate and no quality setting");
        }
        return Quality.SINGLE_RATE;
    }

    @Override
    public String toString() {
        return "ElicModel[" + hash() + "]";
    }
}
