package io.github.elic4j.internal.model;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URLConnection;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The models in the jar. Each is read when it is first needed, and its hash is known before that. */
public enum BuiltIn {
    /** Trained for PSNR. */
    COMPACT("bundled", "compact", 0x45a377a5),
    /** An overlay on {@link #COMPACT}, trained for the eye. */
    PERCEPTUAL("perceptual", "perceptual", 0xff7cc822);

    private final String commandName;
    private final String resource;
    private final int hash;
    private @Nullable Network network;
    private @Nullable PreviewHead previewHead;

    BuiltIn(String commandName, String resource, int hash) {
        this.commandName = commandName;
        this.resource = resource;
        this.hash = hash;
    }

    /** The one that {@code --model} knows by this name, if any. */
    public static @Nullable BuiltIn named(String name) {
        for (BuiltIn model : values()) {
            if (model.commandName.equals(name)) {
                return model;
            }
        }
        return null;
    }

    public int hash() {
        return hash;
    }

    public synchronized Network network() {
        if (network == null) {
            try {
                // Tests check its values and its hash, which would slow every start.
                network = Network.trusted(read(resource + ".safetensors"), hash);
            } catch (IOException e) {
                throw new UncheckedIOException("cannot read " + resource + " from the jar", e);
            }
        }
        return network;
    }

    public synchronized @Nullable PreviewHead previewHead() throws IOException {
        if (previewHead == null) {
            previewHead = PreviewHead.in(
                    read(resource + "-preview.safetensors"), network().architecture());
        }
        return previewHead;
    }

    private static Safetensors read(String resource) throws IOException {
        URLConnection connection = Objects.requireNonNull(
                        BuiltIn.class.getResource(resource), resource + " is not in the jar")
                .openConnection();
        // The JDK's cache would keep the jar open after its application is undeployed.
        connection.setUseCaches(false);
        try (InputStream in = connection.getInputStream()) {
            ByteBuffer bytes = ByteBuffer.allocateDirect(connection.getContentLength());
            byte[] chunk = new byte[1 << 17];
            for (int n = in.read(chunk); n >= 0; n = in.read(chunk)) {
                bytes.put(chunk, 0, n);
            }
            return Safetensors.parse(bytes.flip());
        }
    }
}
