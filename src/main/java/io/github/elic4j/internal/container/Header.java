package io.github.elic4j.internal.container;

import io.github.elic4j.Quantiser;
import io.github.elic4j.internal.model.Quality;

/**
 * The fixed fields of a file, and the streams that they imply: in each tile the colour, then the corrections if the
 * file has any, then the strips of alpha.
 *
 * @param version of the format, as the file states it
 * @param quality means nothing in an exact file, like {@code quantiser} and {@code modelHash}
 */
public record Header(
        int version,
        Layout layout,
        Coding coding,
        Quality quality,
        Quantiser quantiser,
        int modelHash,
        int tileLatents) {
    /** In the order of their codes in the file. */
    public enum Coding {
        NETWORK,
        CORRECTED,
        EXACT
    }

    /** The highest that this release reads. It writes the lowest that can hold a file. */
    public static final int NEWEST_VERSION = 2;

    public static final int MAGIC = 0x8e4c4943;
    static final int COLOUR_MASK = 3;
    static final int ALPHA_FLAG = 1 << 2;
    static final int CODING_SHIFT = 4;
    static final int CHUNKS_FLAG = 1 << 6;
    static final int RESERVED_FLAG = 1 << 3;

    /** From version 2 on. */
    static final int TRELLIS_FLAG = 1 << 7;

    public static final int COLOUR_STREAM = 0;
    public static final int CORRECTION_STREAM = 1;
    /** Strips let the cores share the alpha of a picture that has one tile. */
    public static final int ALPHA_STRIP_ROWS = 128;

    public TileGrid grid() {
        return new TileGrid(layout.width(), layout.height(), tileLatents);
    }

    public int firstAlphaStream() {
        return coding == Coding.CORRECTED ? 2 : 1;
    }

    int streams(int tile) {
        int strips = Math.ceilDiv(grid().pixels(tile).height(), ALPHA_STRIP_ROWS);
        return firstAlphaStream() + (layout.alpha() ? strips : 0);
    }

    /** Of a picture stored without loss, which needs nothing of later versions. */
    public static Header exact(Layout layout, int tileLatents) {
        return new Header(1, layout, Coding.EXACT, Quality.SINGLE_RATE, Quantiser.ROUNDING, 0, tileLatents);
    }

    public Header withCorrections() {
        return new Header(version, layout, Coding.CORRECTED, quality, quantiser, modelHash, tileLatents);
    }
}
