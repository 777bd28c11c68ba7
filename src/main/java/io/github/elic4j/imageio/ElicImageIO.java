package io.github.elic4j.imageio;

import io.github.elic4j.ElicCodec;
import java.util.ArrayList;
import java.util.List;
import javax.imageio.spi.IIORegistry;
import javax.imageio.spi.ImageReaderSpi;
import javax.imageio.spi.ImageWriterSpi;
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
     * a shaded jar that lost its service files. It replaces the plug-in of an earlier deployment. Calling it again does no harm.
     */
    public static synchronized void register() {
        replace(ImageReaderSpi.class, new ElicImageReaderSpi());
        replace(ImageWriterSpi.class, new ElicImageWriterSpi());
    }

    private static <T> void replace(Class<T> category, T ours) {
        IIORegistry registry = IIORegistry.getDefaultInstance();
        if (registry.getServiceProviderByClass(ours.getClass()) == null) {
            registry.registerServiceProvider(ours, category);
        }
        List<T> providers = new ArrayList<>();
        registry.getServiceProviders(category, false).forEachRemaining(providers::add);
        for (T other : providers) {
            if (other.getClass() != ours.getClass()
                    && other.getClass().getName().equals(ours.getClass().getName())) {
                registry.deregisterServiceProvider(other, category);
            }
        }
    }

    /**
     * Takes the plug-in out of ImageIO, which would otherwise keep an undeployed application's classes alive. It leaves that of a
     * later deployment alone.
     */
    public static synchronized void unregister() {
        IIORegistry registry = IIORegistry.getDefaultInstance();
        for (Class<?> type : List.of(ElicImageReaderSpi.class, ElicImageWriterSpi.class)) {
            Object provider = registry.getServiceProviderByClass(type);
            if (provider != null) {
                registry.deregisterServiceProvider(provider);
            }
        }
    }
}
