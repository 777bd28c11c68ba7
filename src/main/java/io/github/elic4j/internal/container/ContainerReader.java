package io.github.elic4j.internal.container;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.Quantiser;
import io.github.elic4j.internal.container.Header.Coding;
import io.github.elic4j.internal.container.Layout.Colour;
import io.github.elic4j.internal.model.Architecture;
import io.github.elic4j.internal.model.Quality;
import io.github.elic4j.internal.runtime.MemoryBudget;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads an .elic file in two steps, the header and then the tiles. It trusts no field, and stops at the file's end. */
public final class ContainerReader {
    public static final int MAGIC_BYTES = 4;

    private static final int MIN_TILE_LATENTS = 8;
    private static final int MAX_TILE_LATENTS = 128;
    private static final int MAX_TILES = 1 << 18;
    private static final int CHECKSUM_BYTES = 4;

    private final FieldReader in;
    private final Header header;
    private final List<Chunk> chunks = new ArrayList<>();
    private final List<int[]> lengths = new ArrayList<>();
    private int unknownChunk = -1;
    private long payloadBytes;
    private long fileBytes;

    /** Reads the header. A file of one tile has its only checksum at the end, so see {@link #checkHeader()}. */
    public ContainerReader(InputStream stream, long maxPixels) throws IOException {
        in = new FieldReader(stream);
        int version = readSignature();
        int flags = in.fixed(1);
        header = readFields(version, flags, maxPixels);
        for (int count = (flags & Header.CHUNKS_FLAG) == 0 ? 0 : in.fixed(1); count > 0; count--) {
            readChunk();
        }
        readLengths();
        if (lengths.size() > 1) {
            readHeaderChecksum();
        }
        fileBytes += in.position();
    }

    public static boolean hasMagic(byte[] start) {
        for (int i = 0; i < MAGIC_BYTES; i++) {
            if (i == start.length || (start[i] & 0xff) != magicByte(i)) {
                return false;
            }
        }
        return true;
    }

    private static int magicByte(int index) {
        return Header.MAGIC >>> 8 * (MAGIC_BYTES - 1 - index) & 0xff;
    }

    /** Returns the version that follows it. */
    private int readSignature() throws IOException {
        for (int i = 0; i < MAGIC_BYTES; i++) {
            if (in.fixed(1) != magicByte(i)) {
                throw new ElicException(Reason.NOT_ELIC, "not an .elic file: it does not begin with the signature");
            }
        }
        int version = in.fixed(1);
        if (version == 0) {
            throw in.damaged("its version is 0");
        }
        if (version > Header.NEWEST_VERSION) {
            throw newer("has format version " + version + ", and this release reads up to version "
                    + Header.NEWEST_VERSION);
        }
        return version;
    }

    private Header readFields(int version, int flags, long maxPixels) throws IOException {
        int colour = flags & Header.COLOUR_MASK;
        int codingCode = flags >> Header.CODING_SHIFT & 3;
        boolean trellis = (flags & Header.TRELLIS_FLAG) != 0;
        if ((flags & Header.RESERVED_FLAG) != 0
                || (trellis && version == 1)
                || colour >= Colour.values().length
                || codingCode >= Coding.values().length) {
            throw newer("has an unknown layout, 0x" + Integer.toHexString(flags));
        }
        int width = in.varint("its width", 1, Layout.MAX_SIDE);
        int height = in.varint("its height", 1, Layout.MAX_SIDE);
        Layout.checkPixels(width, height, maxPixels);
        int tileLatents = in.fixed(1);
        if (tileLatents < MIN_TILE_LATENTS
                || tileLatents > MAX_TILE_LATENTS
                || tileLatents % Architecture.HYPER_SIZE != 0) {
            throw in.damaged("its tile size is " + tileLatents);
        }
        Layout layout = new Layout(width, height, Colour.values()[colour], (flags & Header.ALPHA_FLAG) != 0);
        Coding coding = Coding.values()[codingCode];
        if (coding == Coding.EXACT) {
            return new Header(version, layout, coding, Quality.SINGLE_RATE, Quantiser.ROUNDING, 0, tileLatents);
        }
        Quality quality = new Quality(in.fixed(2));
        if (!quality.isSingleRate() && quality.hundredths() > Quality.MAX_HUNDREDTHS) {
            throw in.damaged("its quality is " + quality.value());
        }
        return new Header(
                version,
                layout,
                coding,
                quality,
                trellis ? Quantiser.TRELLIS : Quantiser.ROUNDING,
                in.fixed(4),
                tileLatents);
    }

    private void readChunk() throws IOException {
        int type = in.fixed(1);
        byte[] stored = in.bytes(in.varint("a chunk's length", 0, Chunk.MAX_BYTES));
        int code = type & ~Chunk.DEFLATED_FLAG;
        for (Chunk.Kind kind : Chunk.Kind.values()) {
            if (kind.code == code) {
                if (chunks(kind).size() == kind.most) {
                    throw in.damaged("it has too many " + kind + " chunks");
                }
                chunks.add(new Chunk(kind, code != type, stored));
                return;
            }
        }
        if ((code & Chunk.OPTIONAL_FLAG) == 0) {
            unknownChunk = code;
        }
    }

    private void readLengths() throws IOException {
        TileGrid grid = header.grid();
        long tiles = (long) grid.columns() * grid.rows();
        if (tiles > MAX_TILES) {
            throw new ElicException(Reason.TOO_LARGE, "the file has " + tiles + " tiles; the limit is " + MAX_TILES);
        }
        for (int tile = 0; tile < tiles; tile++) {
            int[] streams = new int[header.streams(tile)];
            for (int i = 0; i < streams.length; i++) {
                streams[i] = in.varint("a stream's length", 0, Integer.MAX_VALUE);
                fileBytes += streams[i];
            }
            fileBytes += CHECKSUM_BYTES;
            payloadBytes += streams[Header.COLOUR_STREAM];
            lengths.add(streams);
        }
    }

    /** Damage must not read as a feature of a later release, so unknown chunks are judged only here. */
    private void readHeaderChecksum() throws IOException {
        if (!in.checksumMatches()) {
            throw in.damaged("a checksum is wrong");
        }
        if (unknownChunk >= 0) {
            throw newer("has a required chunk of unknown type " + unknownChunk);
        }
    }

    private static ElicException newer(String what) {
        return new ElicException(Reason.NEWER_VERSION, "the file needs a newer elic4j: it " + what);
    }

    public Header header() {
        return header;
    }

    public List<Chunk> chunks(Chunk.Kind kind) {
        List<Chunk> found = new ArrayList<>();
        for (Chunk chunk : chunks) {
            if (chunk.kind() == kind) {
                found.add(chunk);
            }
        }
        return found;
    }

    /** For the kinds that occur once. */
    public @Nullable Chunk chunk(Chunk.Kind kind) {
        List<Chunk> found = chunks(kind);
        return found.isEmpty() ? null : found.get(0);
    }

    /** The colour streams of all tiles. */
    public long payloadBytes() {
        return payloadBytes;
    }

    public long fileBytes() {
        return fileBytes;
    }

    /** In place of {@link #readTiles()}: reads as far as the checksum that covers the header. */
    public void checkHeader() throws IOException {
        if (lengths.size() == 1) {
            readTiles();
        }
    }

    /** Reads the rest of the file, after which the header is known to be sound. */
    public TileStreams readTiles() throws IOException {
        MemoryBudget.require(fileBytes, "reading the file");
        TileStreams tiles = new TileStreams(lengths.size());
        for (int tile = 0; tile < lengths.size(); tile++) {
            byte[][] streams = new byte[lengths.get(tile).length][];
            for (int i = 0; i < streams.length; i++) {
                streams[i] = in.bytes(lengths.get(tile)[i]);
            }
            if (lengths.size() == 1) {
                readHeaderChecksum();
            }
            if (lengths.size() == 1 || in.checksumMatches()) {
                tiles.put(tile, streams);
            }
        }
        return tiles;
    }
}
