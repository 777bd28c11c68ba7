package io.github.elic4j.internal.picture;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.ElicModel;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.internal.engine.Engine;
import io.github.elic4j.internal.latent.NetworkCoder;
import io.github.elic4j.internal.model.BuiltIn;
import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.model.PreviewHead;
import io.github.elic4j.internal.model.Quality;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** What is behind an {@link ElicModel}: a network with its one coder. A built-in one is read only when a picture needs it. */
public final class CodingModel {
    /** How the other packages get in and out of an {@link ElicModel}, whose public methods may not name this class. */
    public interface Access {
        CodingModel inside(ElicModel model);

        ElicModel around(CodingModel model);
    }

    public static final CodingModel COMPACT = new CodingModel(BuiltIn.COMPACT, null);
    public static final CodingModel PERCEPTUAL = new CodingModel(BuiltIn.PERCEPTUAL, null);

    private static volatile @Nullable Access access;

    /** One of the two is null. */
    private final @Nullable BuiltIn builtIn;

    private final @Nullable Network network;

    private @Nullable Engine engine;
    private @Nullable NetworkCoder coder;

    private CodingModel(@Nullable BuiltIn builtIn, @Nullable Network network) {
        this.builtIn = builtIn;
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
        return new CodingModel(null, network);
    }

    public static CodingModel of(BuiltIn model) {
        return model == BuiltIn.COMPACT ? COMPACT : PERCEPTUAL;
    }

    /** What {@code --model} means by a text: a built-in model's name, or else a file's. */
    public static ElicModel named(String name) throws IOException {
        BuiltIn model = BuiltIn.named(name);

        return model == null ? ElicModel.load(Path.of(name)) : of(model).toPublic();
    }

    public ElicModel toPublic() {
        // Asking for any model initialises the class.
        ElicModel.bundled();
        return Objects.requireNonNull(access).around(this);
    }

    public Network network() {
        return builtIn != null ? builtIn.network() : Objects.requireNonNull(network);
    }

    public synchronized NetworkCoder coder() {
        if (coder == null) {
            Engine.prime();
            coder = new NetworkCoder(engine());
        }
        return coder;
    }

    /** For a command that has a picture to read first, on one core, before it encodes. A failure shows when the model is used. */
    public void loadInBackground() {
        Thread thread = new Thread(new FutureTask<>(() -> coder().packForEncoding(), null), "elic4j-loader");
        thread.setDaemon(true);
        thread.start();
    }

    private synchronized Engine engine() {
        if (engine == null) {
            BuiltIn base = network().settings().base();
            engine = new Engine(network(), base == null ? null : of(base).engine());
        }
        return engine;
    }

    /** Null if the model has none. */
    public @Nullable PreviewHead previewHead() throws IOException {
        return builtIn != null ? builtIn.previewHead() : network().previewHead();
    }

    /** Null for a model from a file. */
    public @Nullable BuiltIn builtIn() {
        return builtIn;
    }

    /** What a file names its model by. */
    public int hash() {
        return builtIn != null ? builtIn.hash() : network().hash();
    }

    public String hexHash() {
        return Headers.hex(hash());
    }

    public boolean hasQualitySetting() {
        return builtIn != null || network().hasQualitySetting();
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
