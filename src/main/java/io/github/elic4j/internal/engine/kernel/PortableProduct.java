package io.github.elic4j.internal.engine.kernel;

import static io.github.elic4j.internal.engine.kernel.Sums.FIRST;
import static java.lang.Math.ceilDiv;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A matrix product in loops that C2 vectorises. They run along the outputs or, if the longer lines pay for turning the matrices on their
 * sides, along the rows.
 */
final class PortableProduct {
    /** The terms at hand at a time. They are the first lines, and one of zeros follows them. */
    private static final int TERMS = Sums.MAX_TERMS;

    private static final int BIAS = TERMS + 1;
    private static final int GAIN = TERMS + 2;

    /** From this line on, columns of the result wait to be turned back. */
    private static final int COLUMNS = TERMS + 3;

    private static final int MAX_COLUMNS = 384;

    // Rough costs in cycles: of starting a loop, for each sum and term in it, and of moving a value.
    private static final float LOOP_START = 7;
    private static final float MOVE = 1.2f;

    private final Lines lines;

    PortableProduct(Lines lines) {
        this.lines = lines;
    }

    void multiply(
            Slice a,
            int aStride,
            int rows,
            Matrix b,
            @Nullable Slice addend,
            Slice c,
            int cStride,
            @Nullable Finish finish) {
        float loops = b.inputs() * LOOP_START;
        float moves = MOVE * rows * (b.inputs() + b.outputs() * (addend == null ? 1 : 2));
        boolean alongRows = loops * b.outputs() * ceilDiv(rows, Lines.LENGTH) + moves
                < loops * rows * ceilDiv(b.outputs(), Lines.LENGTH);
        int rowStep = alongRows ? Split.of(rows, Lines.LENGTH, 1, Arena.LINE).largest() : rows;
        int outputStep = alongRows ? MAX_COLUMNS : Lines.LENGTH;
        try (Sums sums = Sums.borrow()) {
            for (int row = 0; row < rows; row += rowStep) {
                for (int output = 0; output < b.outputs(); output += outputStep) {
                    int height = Math.min(rowStep, rows - row);
                    int width = Math.min(outputStep, b.outputs() - output);
                    Grid left = new Grid(a.plus(row * aStride), aStride, alongRows);
                    Grid right = new Grid(b.values().plus(output), b.outputs(), alongRows);
                    Grid start =
                            addend == null ? null : new Grid(addend.plus(row * cStride + output), cStride, alongRows);
                    Grid result = new Grid(c.plus(row * cStride + output), cStride, alongRows);
                    float[][] all = lines.atLeast(COLUMNS + (alongRows ? width : 0));
                    Block block = new Block(
                            sums, all, result, alongRows ? width : height, alongRows ? height : width, output);
                    block.compute(
                            start,
                            alongRows ? right : left,
                            alongRows ? left : right,
                            b.inputs(),
                            b.sparse() && !alongRows,
                            finish);
                }
            }
        }
    }

    /** A part of the result, from {@code firstOutput} on, as {@code count} lines of this length. */
    private record Block(Sums sums, float[][] all, Grid result, int count, int length, int firstOutput) {
        void compute(
                @Nullable Grid start, Grid weights, Grid terms, int inputs, boolean sparse, @Nullable Finish finish) {
            if (start != null && result.transposed()) {
                start.load(0, all, COLUMNS, count, length);
            } else if (finish != null && !result.transposed()) {
                System.arraycopy(finish.bias(), firstOutput, all[BIAS], FIRST, length);
                System.arraycopy(finish.gain(), firstOutput, all[GAIN], FIRST, length);
            }
            for (int first = 0; first < inputs; first += TERMS) {
                int atHand = Math.min(TERMS, inputs - first);
                terms.load(first, all, 0, atHand, length);
                Arrays.fill(all[atHand], 0, FIRST + length, 0);
                for (int line = 0; line < count; line += Sums.COUNT) {
                    fetch(first == 0 ? start : result, line);
                    sums.add(
                            all,
                            atHand,
                            length,
                            weights.data(),
                            weights.at(line, first),
                            weights.lineStep(),
                            weights.valueStep(),
                            sparse);
                    putBack(line, first + atHand == inputs ? finish : null);
                }
            }
            if (result.transposed()) {
                result.store(all, COLUMNS, count, length);
            }
        }

        private void fetch(@Nullable Grid from, int line) {
            for (int i = 0; i < Sums.COUNT; i++) {
                if (from == null) {
                    sums.clear(i, length);
                } else if (from.transposed()) {
                    sums.load(i, all[COLUMNS + line + i], FIRST, length);
                } else {
                    sums.load(i, from.data(), from.at(line + i, 0), length);
                }
            }
        }

        private void putBack(int line, @Nullable Finish finish) {
            for (int i = 0; i < Sums.COUNT; i++) {
                if (result.transposed()) {
                    if (finish != null) {
                        int output = firstOutput + line + i;
                        sums.finish(i, length, finish.bias()[output], finish.gain()[output], finish.rectify());
                    }
                    sums.store(i, all[COLUMNS + line + i], FIRST, length);
                } else {
                    if (finish != null) {
                        sums.finish(i, length, all[BIAS], all[GAIN], finish.rectify());
                    }
                    sums.store(i, result.data(), result.at(line + i, 0), length);
                }
            }
        }
    }
}
