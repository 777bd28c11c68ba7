package io.github.elic4j.internal.container;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;

/** The streams of a file's tiles. A damaged tile is an error only for a decode that needs it. */
public final class TileStreams {
    /** Null where the checksum was wrong. */
    private final byte[][][] streams;

    TileStreams(int count) {
        streams = new byte[count][][];
    }

    void put(int tile, byte[][] sound) {
        streams[tile] = sound;
    }

    public void check(int tile) throws ElicException {
        if (streams[tile] == null) {
            throw new ElicException(Reason.DAMAGED, "the file is damaged: the checksum of tile " + tile + " is wrong");
        }
    }

    /** For callbacks, so the {@link ElicException} of a damaged tile comes wrapped. */
    public ByteBuffer stream(int tile, int index) {
        try {
            check(tile);
        } catch (ElicException e) {
            throw new UncheckedIOException(e);
        }
        return ByteBuffer.wrap(streams[tile][index]);
    }
}
