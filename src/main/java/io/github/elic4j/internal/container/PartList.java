package io.github.elic4j.internal.container;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.Metadata.Part;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A picture's {@link Metadata#parts()} as the file stores them: one list, cut into as many chunks as it needs. */
public final class PartList {
    private static final int MAX_BYTES = Chunk.Kind.PARTS.most * Chunk.MAX_BYTES;
    private static final int MAX_PARTS = 10_000;

    /** The lengths of the name and of the content. */
    private static final int LENGTH_BYTES = 1 + 4;

    private PartList() {}

    public static void checkCount(int parts) throws ElicException {
        if (parts > MAX_PARTS) {
            throw new ElicException(Reason.TOO_LARGE, "the metadata has over " + MAX_PARTS + " parts");
        }
    }

    public static List<Chunk> write(List<Part> parts) throws IOException {
        checkCount(parts.size());
        long bytes = 0;
        for (Part part : parts) {
            bytes += LENGTH_BYTES + part.name().length() + (long) part.size();
        }
        if (bytes > MAX_BYTES) {
            throw new ElicException(
                    Reason.TOO_LARGE, "the metadata's parts have " + bytes + " bytes; the limit is " + MAX_BYTES);
        }
        ByteBuffer list = ByteBuffer.allocate((int) bytes);
        for (Part part : parts) {
            list.put((byte) part.name().length()).put(part.name().getBytes(StandardCharsets.US_ASCII));
            list.putInt(part.size()).put(part.content());
        }
        List<Chunk> chunks = new ArrayList<>();
        for (list.flip(); list.hasRemaining(); ) {
            chunks.add(Chunk.of(Chunk.Kind.PARTS, next(list, Math.min(Chunk.MAX_BYTES, list.remaining()))));
        }
        return chunks;
    }

    public static List<Part> read(List<Chunk> chunks) throws ElicException {
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        for (Chunk chunk : chunks) {
            joined.writeBytes(chunk.content());
        }
        List<Part> parts = new ArrayList<>();
        try {
            for (ByteBuffer list = ByteBuffer.wrap(joined.toByteArray()); list.hasRemaining(); ) {
                String name = new String(next(list, list.get()), StandardCharsets.US_ASCII);
                parts.add(new Part(name, next(list, list.getInt())));
                checkCount(parts.size());
            }
        } catch (BufferUnderflowException | IndexOutOfBoundsException | IllegalArgumentException e) {
            throw new ElicException(Reason.DAMAGED, "the file is damaged: its list of metadata parts is malformed", e);
        }
        return parts;
    }

    private static byte[] next(ByteBuffer list, int length) {
        Objects.checkFromIndexSize(0, length, list.remaining());
        byte[] bytes = new byte[length];
        list.get(bytes);
        return bytes;
    }
}
