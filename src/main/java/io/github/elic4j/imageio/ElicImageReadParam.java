package io.github.elic4j.imageio;

import io.github.elic4j.ElicCodec;
import javax.imageio.ImageReadParam;
import org.jspecify.annotations.Nullable;

/** The reader's default param, which can also name a codec. */
public final class ElicImageReadParam extends ImageReadParam {
    private @Nullable ElicCodec codec;

    public ElicImageReadParam() {
        canSetSourceRenderSize = true;
    }

    /** Sets the models, threads and pixel limit of this read. Null means {@link ElicImageIO#codec()}. */
    public void setCodec(@Nullable ElicCodec codec) {
        this.codec = codec;
    }

    public ElicCodec getCodec() {
        return codec == null ? ElicImageIO.codec() : codec;
    }
}
