package io.github.elic4j.imageio;

import io.github.elic4j.ElicCodec;
import javax.imageio.spi.IIORegistry;
import org.jspecify.annotations.Nullable;

/** Settings of the plug-in as a whole. */
public final class ElicImageIO {
    static final String VENDOR = "elic4j";
    static final String VERSION = "1";
    static final String FORMAT = "elic";
    static final String MIME_TYPE = "image/x-elic";

    private static volatile @Nullable ElicCodec codec;

    private ElicImageIO() {}

    /** Sets the model, threads and pixel limit of every call whose param names no codec. Null restores the default. */
    public static void setCodec(@Nullable ElicCodec codec) {
        ElicImageIO.codec = codec;
    }

    public static ElicCodec codec() {
        ElicCodec chosen = codec;
        return chosen == null ? ElicCodec.defaults() : chosen;
    }

    /**
     * Makes the plug-in known where ImageIO does not find it: in a class loader that ImageIO did not start from, or in
     * a shaded jar that lost its service files. Calling it again does no harm.
     */
    public static synchronized void register() {
        IIORegistry registry = IIORegistry.getDefaultInstance();
        if (registry.getServiceProviderByClass(ElicImageReaderSpi.class) == null) {
            registry.registerServiceProvider(new ElicImageReaderSpi());
        }
        if (registry.getServiceProviderByClass(ElicImageWriterSpi.class) == null) {
            registry.registerServiceProvider(new ElicImageWriterSpi());
        }
    }
}
