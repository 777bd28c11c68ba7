package io.github.elic4j;

import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.model.Safetensors;
import io.github.elic4j.internal.picture.CodingModel;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

/** A trained network. Thread-safe. It holds the packed weights, so load it once and share it between codecs. */
public final class ElicModel {
    private static final ElicModel BUNDLED = new ElicModel(CodingModel.COMPACT);
    private static final ElicModel PERCEPTUAL = new ElicModel(CodingModel.PERCEPTUAL);

    static {
        CodingModel.setAccess(new CodingModel.Access() {
            @Override
            public CodingModel inside(ElicModel model) {
                return model.inside;
            }

            @Override
            public ElicModel around(CodingModel model) {
                return model == BUNDLED.inside
                        ? BUNDLED
                        : model == PERCEPTUAL.inside ? PERCEPTUAL : new ElicModel(model);
            }
        });
    }

    private final CodingModel inside;

    private ElicModel(CodingModel inside) {
        this.inside = inside;
    }

    /** The compact model with an overlay that was trained for the eye. It is in the jar, and the default for encoding. */
    public static ElicModel perceptual() {
        return PERCEPTUAL;
    }

    /** The compact model in the jar, which was trained for PSNR. */
    public static ElicModel bundled() {
        return BUNDLED;
    }

    /** From a safetensors file: a model or an overlay that elic4j trained, or a CompressAI {@code Elic2022Official} checkpoint. */
    public static ElicModel load(Path path) throws IOException {
        try {
            return new ElicModel(CodingModel.of(Network.load(path)));
        } catch (ElicException e) {
            throw new ElicException(e.reason(), path + ": " + e.getMessage(), e);
        }
    }

    /** Like {@link #load(Path)}, from a stream, which it reads to the end and leaves open. */
    public static ElicModel load(InputStream in) throws IOException {
        return new ElicModel(CodingModel.of(Network.of(Safetensors.read(in))));
    }

    /** Eight hex digits that identify the decoder. A file opens with any model that has its hash. */
    public String hash() {
        return inside.hexHash();
    }

    /** False for a single-rate model. */
    public boolean hasQualitySetting() {
        return inside.hasQualitySetting();
    }

    @Override
    public String toString() {
        return "ElicModel[" + hash() + "]";
    }
}
