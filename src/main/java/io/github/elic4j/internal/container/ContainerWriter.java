package io.github.elic4j.internal.container;

import io.github.elic4j.Quantiser;
import io.github.elic4j.internal.container.Header.Coding;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.zip.CRC32C;

/** Lays out an .elic file, as docs/format.md specifies it. */
public final class ContainerWriter {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final CRC32C checksum = new CRC32C();

    private ContainerWriter() {}

    /** @param tiles the streams of each tile, in the order that {@link Header} gives */
    public static byte[] write(Header header, List<Chunk> chunks, List<List<byte[]>> tiles) {
        ContainerWriter writer = new ContainerWriter();
        writer.fields(header, !chunks.isEmpty());
        writer.chunks(chunks);
        for (List<byte[]> streams : tiles) {
            for (byte[] stream : streams) {
                writer.varint(stream.length);
            }
        }
        if (tiles.size() > 1) {
            writer.checksum();
        }
        for (List<byte[]> streams : tiles) {
            for (byte[] stream : streams) {
                writer.bytes(stream);
            }
            writer.checksum();
        }
        return writer.out.toByteArray();
    }

    private void fields(Header header, boolean hasChunks) {
        Layout layout = header.layout();
        fixed(Header.MAGIC, 4);
        fixed(header.version(), 1);
        fixed(
                layout.colour().ordinal()
                        | (layout.alpha() ? Header.ALPHA_FLAG : 0)
                        | header.coding().ordinal() << Header.CODING_SHIFT
                        | (header.quantiser() == Quantiser.TRELLIS ? Header.TRELLIS_FLAG : 0)
                        | (hasChunks ? Header.CHUNKS_FLAG : 0),
                1);
        varint(layout.width());
        varint(layout.height());
        fixed(header.tileLatents(), 1);
        if (header.coding() != Coding.EXACT) {
            fixed(header.quality().hundredths(), 2);
            fixed(header.modelHash(), 4);
        }
    }

    private void chunks(List<Chunk> chunks) {
        if (!chunks.isEmpty()) {
            fixed(chunks.size(), 1);
        }
        for (Chunk chunk : chunks) {
            fixed(chunk.kind().code | (chunk.deflated() ? Chunk.DEFLATED_FLAG : 0), 1);
            varint(chunk.stored().length);
            bytes(chunk.stored());
        }
    }

    private void checksum() {
        fixed((int) checksum.getValue(), 4);
        checksum.reset();
    }

    private void varint(int value) {
        for (; value >= 0x80; value >>>= 7) {
            fixed(value | 0x80, 1);
        }
        fixed(value, 1);
    }

    private void fixed(int value, int count) {
        for (int shift = 8 * (count - 1); shift >= 0; shift -= 8) {
            out.write(value >>> shift);
            checksum.update(value >>> shift);
        }
    }

    private void bytes(byte[] bytes) {
        out.writeBytes(bytes);
        checksum.update(bytes);
    }
}
