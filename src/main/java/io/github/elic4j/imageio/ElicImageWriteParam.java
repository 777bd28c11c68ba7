package io.github.elic4j.imageio;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.EncodeOptions;
import java.util.Objects;
import javax.imageio.ImageWriteParam;
import org.jspecify.annotations.Nullable;

/** The writer's default param. A compression quality of 0 to 1 is elic4j's 0 to 100, and starts at 0.6. */
public final class ElicImageWriteParam extends ImageWriteParam {
    private static final String TYPE = "ELIC";
    private static final float DEFAULT_QUALITY = (float) (EncodeOptions.DEFAULT_QUALITY / 100.0);

    private @Nullable ElicCodec codec;
    private EncodeOptions options = EncodeOptions.defaults();
    private boolean qualityChosen;

    public ElicImageWriteParam() {
        super(null);
        canWriteCompressed = true;
        compressionTypes = new String[] {TYPE};
        compressionType = TYPE;
        compressionQuality = DEFAULT_QUALITY;
    }

    /** Sets the model, threads and pixel limit of this write. Null means {@link ElicImageIO#codec()}. */
    public void setCodec(@Nullable ElicCodec codec) {
        this.codec = codec;
    }

    public ElicCodec getCodec() {
        return codec == null ? ElicImageIO.codec() : codec;
    }

    /** Sets what ImageIO has no words for, such as a target size. An explicit compression quality wins over it. */
    public void setOptions(EncodeOptions options) {
        this.options = Objects.requireNonNull(options);
    }

    /** The options of the write, with the compression quality if one was set. */
    public EncodeOptions getOptions() {
        return qualityChosen && compressionMode == MODE_EXPLICIT ? withQuality(options, compressionQuality) : options;
    }

    static EncodeOptions withQuality(EncodeOptions options, float quality) {
        return options.withQuality(Math.round(quality * 10_000) / 100.0);
    }

    @Override
    public void setCompressionQuality(float quality) {
        if (Float.isNaN(quality)) {
            throw new IllegalArgumentException("the quality is not a number");
        }
        super.setCompressionQuality(quality);
        qualityChosen = true;
    }

    /** Choosing explicit mode calls this. The inherited one would leave no type, and a quality of 1. */
    @Override
    public void unsetCompression() {
        super.unsetCompression();
        compressionType = TYPE;
        compressionQuality = DEFAULT_QUALITY;
        qualityChosen = false;
    }

    @Override
    public boolean isCompressionLossless() {
        super.isCompressionLossless(); // for its checks of the state
        return false;
    }
}
