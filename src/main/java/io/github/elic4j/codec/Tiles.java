package io.github.elic4j.codec;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;

/** The streams of a file's tiles. A damaged tile is an error only for a decode that needs it. */
public final class Tiles {
    /** Null where the checksum was wrong. */
    private final byte[][][] streams;

    Tiles(int count) {
        streams = new byte[count][][];
    }

    void put(int tile, byte[][] sound) {
        streams[tile] = sound;
    }

    void check(int tile) throws ElicException {
        if (streams[tile] == null) {
            throw new ElicException(Reason.DAMAGED, "the file is damaged: the checksum of tile " + tile + " is wrong");
        }
    }

    /** For callbacks, so the {@link ElicException} of a damaged tile comes wrapped. */
    ByteBuffer stream(int tile, int index) {
        try {
            check(tile);
        } catch (ElicException e) {
            throw new UncheckedIOException(e);
        }
        return ByteBuffer.wrap(streams[tile][index]);
    }
}
