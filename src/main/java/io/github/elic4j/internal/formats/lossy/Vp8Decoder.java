package io.github.elic4j.internal.formats.lossy;

import static io.github.elic4j.internal.formats.lossy.Prediction.DOWN_LEFT;
import static io.github.elic4j.internal.formats.lossy.Prediction.DOWN_RIGHT;
import static io.github.elic4j.internal.formats.lossy.Prediction.GRADIENT;
import static io.github.elic4j.internal.formats.lossy.Prediction.HORIZONTAL;
import static io.github.elic4j.internal.formats.lossy.Prediction.HORIZONTAL_DOWN;
import static io.github.elic4j.internal.formats.lossy.Prediction.HORIZONTAL_UP;
import static io.github.elic4j.internal.formats.lossy.Prediction.MEAN;
import static io.github.elic4j.internal.formats.lossy.Prediction.MODES;
import static io.github.elic4j.internal.formats.lossy.Prediction.VERTICAL;
import static io.github.elic4j.internal.formats.lossy.Prediction.VERTICAL_LEFT;
import static io.github.elic4j.internal.formats.lossy.Prediction.VERTICAL_RIGHT;

import java.awt.Dimension;
import java.awt.image.WritableRaster;
import java.util.Arrays;
import javax.imageio.IIOException;

/** Decodes a key frame. Data that ends before the last macroblock throws {@code IndexOutOfBoundsException}. */
public final class Vp8Decoder {
    private static final int HEADER_BYTES = 10;
    private static final int START_CODE = 0x2a019d;
    private static final int SIZE_MASK = 0x3fff;
    private static final int WHOLE_CHANCE = 145;
    private static final int[] LUMA_TREE = {2, 4, -MEAN, -VERTICAL, -HORIZONTAL, -GRADIENT};
    private static final int[] LUMA_CHANCES = {156, 163, 128};
    private static final int[] CHROMA_TREE = {-MEAN, 2, -VERTICAL, 4, -HORIZONTAL, -GRADIENT};
    private static final int[] CHROMA_CHANCES = {142, 114, 183};
    private static final int[] SUBBLOCK_TREE = {
        -MEAN,
        2,
        -GRADIENT,
        4,
        -VERTICAL,
        6,
        8,
        12,
        -HORIZONTAL,
        10,
        -DOWN_RIGHT,
        -VERTICAL_RIGHT,
        -DOWN_LEFT,
        14,
        -VERTICAL_LEFT,
        16,
        -HORIZONTAL_DOWN,
        -HORIZONTAL_UP
    };

    private final int columns;
    private final int rows;
    private final BoolReader modes;
    private final FrameHeader header;
    private final BoolReader[] tokens;
    private final Residuals residuals;
    private final Plane luma;
    private final Plane blue;
    private final Plane red;
    private final Prediction lumaPrediction;
    private final int[] modesAbove;
    private final int[] modesLeft = new int[4];
    /** For each macroblock. Prediction uses unfiltered samples, so filtering comes last. */
    private final byte[] filterLevels;

    private final boolean[] hasInnerEdges;

    private Vp8Decoder(byte[] frame, Dimension size) {
        columns = (size.width + 15) / 16;
        rows = (size.height + 15) / 16;
        int sizesAt = HEADER_BYTES + (int24(frame, 0) >> 5);
        modes = new BoolReader(frame, HEADER_BYTES, sizesAt);
        header = new FrameHeader(modes);
        tokens = new BoolReader[header.partitions];
        for (int i = 0, at = sizesAt + 3 * (tokens.length - 1); i < tokens.length; i++) {
            int end = i == tokens.length - 1 ? frame.length : at + int24(frame, sizesAt + 3 * i);
            tokens[i] = new BoolReader(frame, at, end);
            at = end;
        }
        residuals = new Residuals(header.tokenChances, columns);
        luma = new Plane(columns, rows, 16);
        blue = new Plane(columns, rows, 8);
        red = new Plane(columns, rows, 8);
        lumaPrediction = new Prediction(luma);
        modesAbove = new int[4 * columns];
        filterLevels = new byte[columns * rows];
        hasInnerEdges = new boolean[columns * rows];
    }

    public static Dimension size(byte[] frame) throws IIOException {
        if ((frame[0] & 1) != 0 || int24(frame, 3) != START_CODE) {
            throw new IIOException("its picture is not a VP8 key frame");
        }
        return new Dimension(int24(frame, 6) & SIZE_MASK, int24(frame, 7) >> 8 & SIZE_MASK);
    }

    /** @param rgb three bands of bytes, of the frame's {@link #size} */
    public static void decode(byte[] frame, WritableRaster rgb) throws IIOException {
        Vp8Decoder decoder = new Vp8Decoder(frame, size(frame));
        decoder.reconstruct();
        decoder.filter();
        YuvToRgb.convert(decoder.luma, decoder.blue, decoder.red, rgb);
    }

    private static int int24(byte[] bytes, int at) {
        return (bytes[at] & 255) | (bytes[at + 1] & 255) << 8 | (bytes[at + 2] & 255) << 16;
    }

    private void reconstruct() {
        for (int row = 0; row < rows; row++) {
            residuals.startRow();
            Arrays.fill(modesLeft, MEAN);
            for (int column = 0; column < columns; column++) {
                macroblock(column, row);
            }
        }
    }

    private void macroblock(int column, int row) {
        int segment = header.readSegment();
        boolean skipped = header.readSkip();
        boolean whole = modes.read(WHOLE_CHANCE);
        if (skipped) {
            residuals.skip(column, whole);
        }
        boolean textured =
                !skipped && residuals.read(tokens[row % tokens.length], column, whole, header.steps[segment]);
        filterLevels[row * columns + column] = (byte) header.filterLevel(segment, !whole);
        hasInnerEdges[row * columns + column] = textured || !whole;

        if (whole) {
            int mode = modes.leaf(LUMA_TREE, LUMA_CHANCES, 0);
            Arrays.fill(modesAbove, 4 * column, 4 * column + 4, mode);
            Arrays.fill(modesLeft, mode);
            predictWhole(luma, column, row, mode, 0);
        } else {
            predictInSubblocks(column, row);
        }
        int chromaMode = modes.leaf(CHROMA_TREE, CHROMA_CHANCES, 0);
        predictWhole(blue, column, row, chromaMode, Residuals.FIRST_U);
        predictWhole(red, column, row, chromaMode, Residuals.FIRST_V);
    }

    private void predictWhole(Plane plane, int column, int row, int mode, int block) {
        new Prediction(plane).macroblock(column, row, mode);
        for (int y = 0; y < plane.side; y += 4) {
            for (int x = 0; x < plane.side; x += 4) {
                residuals.addTo(plane, column * plane.side + x, row * plane.side + y, block++);
            }
        }
    }

    private void predictInSubblocks(int column, int row) {
        for (int block = 0; block < 16; block++) {
            int across = 4 * column + block % 4;
            int down = block / 4;
            int context = modesAbove[across] * MODES + modesLeft[down];
            int mode = modes.leaf(SUBBLOCK_TREE, Vp8Tables.SUBBLOCK_MODE_CHANCES, context * (MODES - 1));
            modesAbove[across] = mode;
            modesLeft[down] = mode;
            lumaPrediction.subblock(4 * across, 16 * row + 4 * down, mode);
            residuals.addTo(luma, 4 * across, 16 * row + 4 * down, block);
        }
    }

    private void filter() {
        for (int i = 0; i < filterLevels.length; i++) {
            if (filterLevels[i] > 0) {
                LoopFilter filter = new LoopFilter(header, filterLevels[i], hasInnerEdges[i]);
                filter.apply(luma, i % columns, i / columns);
                if (!header.simpleFilter) {
                    filter.apply(blue, i % columns, i / columns);
                    filter.apply(red, i % columns, i / columns);
                }
            }
        }
    }
}
