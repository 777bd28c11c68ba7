package io.github.elic4j.internal.picture;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.ElicModel;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.internal.engine.Engine;
import io.github.elic4j.internal.latent.NetworkCoder;
import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.model.Quality;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What is behind an {@link ElicModel}: a network with its one coder. A built-in one is read only when a picture needs it. */
public final class CodingModel {
    /** How the other packages get in and out of an {@link ElicModel}, whose public methods may not name this class. */
    public interface Access {
        CodingModel inside(ElicModel model);

        ElicModel around(CodingModel model);
    }

    public static final CodingModel COMPACT = new CodingModel(null);

    private static volatile @Nullable Access access;

    /** Null for the built-in model. */
    private final @Nullable Network network;

    private @Nullable NetworkCoder coder;

    private CodingModel(@Nullable Network network) {
        this.network = network;
    }

    /** {@link ElicModel} calls this as it is initialised. */
    public static void setAccess(Access given) {
        access = given;
    }

    public static CodingModel of(ElicModel model) {
        return Objects.requireNonNull(access).inside(model);
    }

    public static CodingModel of(Network network) {
        return new CodingModel(network);
    }

    public ElicModel toPublic() {
        // Asking for any model initialises the class.
        ElicModel.bundled();
        return Objects.requireNonNull(access).around(this);
    }

    public Network network() {
        return network == null ? Network.bundled() : network;
    }

    public synchronized NetworkCoder coder() {
        if (coder == null) {
            Engine.prime();
            coder = new NetworkCoder(network());
        }
        return coder;
    }

    public boolean isBuiltIn() {
        return network == null;
    }

    /** What a file names its model by. */
    public int hash() {
        return network == null ? Network.BUNDLED_HASH : network.hash();
    }

    public String hexHash() {
        return Headers.hex(hash());
    }

    public boolean hasQualitySetting() {
        return network == null || network.hasQualitySetting();
    }

    /** The quality that the options name, or the default. It fails if they name one for a single-rate model. */
    public Quality quality(EncodeOptions options) throws ElicException {
        if (hasQualitySetting()) {
            return Quality.of(options.quality().orElse(EncodeOptions.DEFAULT_QUALITY));
        }
        if (options.quality().isPresent()) {
            throw new ElicException(
                    Reason.UNSUPPORTED, "model " + hexHash() + " has a single rate and no quality setting");
        }
        return Quality.SINGLE_RATE;
    }
}
