package io.github.elic4j.internal.formats.lossy;

import io.github.elic4j.internal.formats.lossy.FrameHeader.Step;
import io.github.elic4j.internal.formats.lossy.FrameHeader.Steps;
import java.util.Arrays;

/** Reads one macroblock's coefficients at a time, and adds their inverse transforms to the prediction. */
final class Residuals {
    static final int FIRST_U = 16;
    static final int FIRST_V = 20;

    /** The block that holds the first coefficients of the sixteen luma blocks. */
    private static final int MEANS = 24;

    private static final int LUMA_WITHOUT_MEAN = 0;
    private static final int LUMA_MEANS = 1;
    private static final int CHROMA = 2;
    private static final int LUMA = 3;

    /** Along a macroblock's edge lie four blocks of Y, two of U, two of V, and the means. */
    private static final int EDGE_BLOCKS = 9;

    private static final int[] ZIGZAG = {0, 1, 4, 8, 5, 2, 3, 6, 9, 12, 13, 10, 7, 11, 14, 15};
    private static final int[] BANDS = {0, 1, 2, 3, 6, 4, 5, 6, 6, 6, 6, 6, 6, 6, 6, 7};
    /** For each range of magnitudes from 5 up, the chances of the bits that place one within it. */
    private static final int[][] EXTRA_BITS = {
        {159},
        {165, 145},
        {173, 148, 140},
        {176, 155, 140, 135},
        {180, 157, 141, 134, 130},
        {254, 254, 243, 230, 196, 177, 153, 140, 133, 130, 129}
    };

    private final int[] chances;
    private final int[][] blocks = new int[MEANS + 1][16];
    private final boolean[] nonZero = new boolean[MEANS + 1];
    /** 1 where the neighbouring block had tokens. */
    private final int[][] above;

    private final int[] left = new int[EDGE_BLOCKS];

    Residuals(int[] chances, int columns) {
        this.chances = chances;
        above = new int[columns][EDGE_BLOCKS];
    }

    void startRow() {
        Arrays.fill(left, 0);
    }

    /** For a macroblock that has no coefficients. */
    void skip(int column, boolean withMeans) {
        Arrays.fill(nonZero, false);
        Arrays.fill(above[column], 0, withMeans ? EDGE_BLOCKS : EDGE_BLOCKS - 1, 0);
        Arrays.fill(left, 0, withMeans ? EDGE_BLOCKS : EDGE_BLOCKS - 1, 0);
    }

    /** @return whether anything is to be added */
    boolean read(BoolReader in, int column, boolean withMeans, Steps steps) {
        for (int[] block : blocks) {
            Arrays.fill(block, 0);
        }
        if (withMeans) {
            readSquare(in, above[column], MEANS, 8, 1, LUMA_MEANS, steps.lumaMeans());
            spreadMeans();
        }
        return readSquare(in, above[column], 0, 0, 4, withMeans ? LUMA_WITHOUT_MEAN : LUMA, steps.luma())
                | readSquare(in, above[column], FIRST_U, 4, 2, CHROMA, steps.chroma())
                | readSquare(in, above[column], FIRST_V, 6, 2, CHROMA, steps.chroma());
    }

    private boolean readSquare(BoolReader in, int[] top, int block, int edge, int side, int kind, Step step) {
        int first = kind == LUMA_WITHOUT_MEAN ? 1 : 0;
        boolean any = false;
        for (int y = edge; y < edge + side; y++) {
            for (int x = edge; x < edge + side; x++, block++) {
                int end = readBlock(in, blocks[block], kind, first, top[x] + left[y], step);
                top[x] = end > first ? 1 : 0;
                left[y] = top[x];
                nonZero[block] = end > 1 || blocks[block][0] != 0;
                any |= nonZero[block];
            }
        }
        return any;
    }

    /** @return the position after the last token */
    private int readBlock(BoolReader in, int[] block, int kind, int first, int context, Step step) {
        for (int i = first; i < 16; i++) {
            int at = ((kind * 8 + BANDS[i]) * 3 + context) * 11;
            boolean mayEnd = i == first || context > 0;
            if (mayEnd && !in.read(chances[at])) {
                return i;
            }
            int magnitude = in.read(chances[at + 1]) ? readMagnitude(in, at) : 0;
            if (magnitude > 0) {
                block[ZIGZAG[i]] = (in.flag() ? -magnitude : magnitude) * (i == 0 ? step.dc() : step.ac());
            }
            context = Math.min(magnitude, 2);
        }
        return 16;
    }

    private int readMagnitude(BoolReader in, int at) {
        if (!in.read(chances[at + 2])) {
            return 1;
        }
        if (!in.read(chances[at + 3])) {
            return in.read(chances[at + 4]) ? 3 + in.bit(chances[at + 5]) : 2;
        }
        int pair = in.read(chances[at + 6]) ? 1 + in.bit(chances[at + 8]) : 0;
        int range = 2 * pair + in.bit(chances[at + (pair == 0 ? 7 : 8 + pair)]);
        int extra = 0;
        for (int chance : EXTRA_BITS[range]) {
            extra = 2 * extra + in.bit(chance);
        }
        return 3 + (2 << range) + extra;
    }

    private void spreadMeans() {
        int[] means = blocks[MEANS];
        for (int column = 0; column < 4; column++) {
            inverseHadamard(means, column, 4);
        }
        for (int row = 0; row < 16; row += 4) {
            inverseHadamard(means, row, 1);
        }
        for (int i = 0; i < 16; i++) {
            blocks[i][0] = (means[i] + 3) >> 3;
        }
    }

    private static void inverseHadamard(int[] line, int at, int step) {
        int outerSum = line[at] + line[at + 3 * step];
        int outerDifference = line[at] - line[at + 3 * step];
        int innerSum = line[at + step] + line[at + 2 * step];
        int innerDifference = line[at + step] - line[at + 2 * step];
        line[at] = outerSum + innerSum;
        line[at + step] = outerDifference + innerDifference;
        line[at + 2 * step] = outerSum - innerSum;
        line[at + 3 * step] = outerDifference - innerDifference;
    }

    /** Adds one block to the 4x4 samples from this corner. */
    void addTo(Plane plane, int x, int y, int index) {
        if (!nonZero[index]) {
            return;
        }
        int[] block = blocks[index];
        for (int column = 0; column < 4; column++) {
            inverseCosine(block, column, 4);
        }
        for (int row = 0; row < 4; row++) {
            inverseCosine(block, 4 * row, 1);
            for (int i = 0; i < 4; i++) {
                plane.add(plane.index(x + i, y + row), (block[4 * row + i] + 4) >> 3);
            }
        }
    }

    private static void inverseCosine(int[] line, int at, int step) {
        int sum = line[at] + line[at + 2 * step];
        int difference = line[at] - line[at + 2 * step];
        int outer = timesCosine(line[at + step]) + timesSine(line[at + 3 * step]);
        int inner = timesSine(line[at + step]) - timesCosine(line[at + 3 * step]);
        line[at] = sum + outer;
        line[at + step] = difference + inner;
        line[at + 2 * step] = difference - inner;
        line[at + 3 * step] = sum - outer;
    }

    /** By sqrt(2) cos(pi / 8). */
    private static int timesCosine(int value) {
        return value + (value * 20091 >> 16);
    }

    /** By sqrt(2) sin(pi / 8). */
    private static int timesSine(int value) {
        return value * 35468 >> 16;
    }
}
