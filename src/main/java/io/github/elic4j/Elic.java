package io.github.elic4j;

import io.github.elic4j.internal.container.ContainerReader;
import io.github.elic4j.internal.picture.Headers;
import io.github.elic4j.internal.runtime.MemoryBudget;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

/** Shortcuts that use the built-in models and all cores, and the calls that need no model. See {@link ElicCodec}. */
public final class Elic {
    /** The bytes that {@link #isElic} looks at. */
    public static final int MAGIC_BYTES = ContainerReader.MAGIC_BYTES;

    private Elic() {}

    public static byte[] encode(BufferedImage image) throws IOException {
        return ElicCodec.defaults().encode(image);
    }

    public static byte[] encode(BufferedImage image, EncodeOptions options) throws IOException {
        return ElicCodec.defaults().encode(image, options);
    }

    public static BufferedImage decode(byte[] file) throws IOException {
        return ElicCodec.defaults().decode(file);
    }

    public static BufferedImage decode(byte[] file, DecodeOptions options) throws IOException {
        return ElicCodec.defaults().decode(file, options);
    }

    /** The bytes of heap that all calls in this JVM may hold together. A call that does not fit beside the others waits its turn. */
    public static long memoryBudget() {
        return MemoryBudget.bytes();
    }

    /**
     * Sets the {@link #memoryBudget()}, and has a call that is larger than it refused as {@code TOO_LARGE}. 0 restores the default:
     * half of the heap, which a larger call may pass by running alone.
     */
    public static void setMemoryBudget(long bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("the memory budget cannot be negative: " + bytes);
        }
        MemoryBudget.set(bytes);
    }

    /** Whether data begins with the signature of an .elic file. */
    public static boolean isElic(byte[] start) {
        return ContainerReader.hasMagic(start);
    }

    /** What the header says. No model is loaded, and the rest of the file need not be there. */
    public static ImageInfo info(byte[] file) throws IOException {
        return info(new ByteArrayInputStream(file));
    }

    /** Leaves the stream open, somewhere between the end of the header and the end of the file. */
    public static ImageInfo info(InputStream in) throws IOException {
        return Headers.info(Headers.read(in));
    }

    public static ImageInfo info(Path file) throws IOException {
        try (InputStream in = Headers.open(file)) {
            return info(in);
        }
    }

    /** The profile, EXIF, XMP and other parts in the header. No model is loaded. */
    public static Metadata metadata(byte[] file) throws IOException {
        return metadata(new ByteArrayInputStream(file));
    }

    /** Leaves the stream as {@link #info(InputStream)} does. */
    public static Metadata metadata(InputStream in) throws IOException {
        return Headers.metadata(Headers.read(in));
    }

    public static Metadata metadata(Path file) throws IOException {
        try (InputStream in = Headers.open(file)) {
            return metadata(in);
        }
    }
}
