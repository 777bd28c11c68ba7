package io.github.elic4j.internal.formats.jpeg;

import java.util.Arrays;

/** Decodes one scan, a row of units at a time. Data that libjpeg would mend or guess at makes its bits unsound. */
final class ScanReader {
    /** An AC symbol is a count of zeros above the size of the number that follows. With size 0, this count means 16 zeros. */
    static final int LONGEST_RUN = 15;

    private final Frame frame;
    private final Scan scan;
    private final ScanBits bits;
    private final Scan.Member[] members;
    private final int[] means;
    private Frame.Order order;
    private int untilRestart;

    /** How many more blocks gain no new coefficient in this scan. */
    private int emptyBlocks;

    ScanReader(Frame frame, Scan scan, ScanBits bits) {
        this.frame = frame;
        this.scan = scan;
        this.bits = bits;
        members = scan.members().toArray(new Scan.Member[0]);
        means = new int[members.length];
        order = frame.order(scan.components(), 0);
        untilRestart = scan.restartInterval();
    }

    ScanBits bits() {
        return bits;
    }

    /** Adds what a progressive scan holds to the blocks. Any other scan is only passed over. Returns whether all is sound so far. */
    boolean readRow(int row, Blocks blocks) {
        if (row == frame.rows() - 1) {
            order = frame.order(scan.components(), row);
        }
        for (int at = 0; at < order.blocks().length && bits.isSound(); at += order.owners().length) {
            readUnit(at, blocks);
        }
        return bits.isSound();
    }

    private void readUnit(int at, Blocks blocks) {
        if (scan.restartInterval() > 0 && untilRestart-- == 0) {
            bits.restart();
            Arrays.fill(means, 0);
            emptyBlocks = 0;
            untilRestart = scan.restartInterval() - 1;
        }
        for (int owner : order.owners()) {
            int block = order.blocks()[at++];
            if (!frame.isProgressive()) {
                skipWhole(owner);
            } else if (scan.first() == 0) {
                readMean(owner, blocks.values(), block * Blocks.SIZE);
            } else if (scan.lackedBits() == 0) {
                readBand(blocks, block);
            } else {
                refineBand(blocks, block);
            }
        }
    }

    private int difference(int owner) {
        int size = bits.symbol(members[owner].dc());
        if (size > 15) {
            bits.fail();
        }
        return bits.signed(size & 15);
    }

    private void skipWhole(int owner) {
        difference(owner);
        int next = 1;
        while (next < Blocks.SIZE) {
            int symbol = bits.symbol(members[owner].ac());
            if (symbol == 0) {
                return;
            }
            next += (symbol >> 4) + 1;
            bits.take(symbol & 15);
        }
        if (next > Blocks.SIZE) {
            bits.fail();
        }
    }

    private void readMean(int owner, int[] values, int at) {
        if (scan.lackedBits() == 0) {
            means[owner] += difference(owner);
            values[at] = means[owner] << scan.lacksBits();
        } else {
            values[at] |= bits.take(1) << scan.lacksBits();
        }
    }

    /** The next AC symbol, or -1 where the block gains nothing more. */
    private int nextSymbol() {
        if (emptyBlocks == 0) {
            int symbol = bits.symbol(members[0].ac());
            int zeros = symbol >> 4;
            if ((symbol & 15) != 0 || zeros == LONGEST_RUN) {
                return symbol;
            }
            emptyBlocks = (1 << zeros) + bits.take(zeros);
        }
        emptyBlocks--;
        return -1;
    }

    private void readBand(Blocks blocks, int block) {
        for (int next = scan.first(); next <= scan.last(); next++) {
            int symbol = nextSymbol();
            if (symbol < 0) {
                return;
            }
            next += symbol >> 4;
            put(blocks, block, next, symbol & 15);
        }
    }

    /** Here a count of zeros passes over the coefficients that earlier scans began, and each of those gets one more bit. */
    private void refineBand(Blocks blocks, int block) {
        long begun = blocks.present()[block];
        long ahead = scan.band();
        while (ahead != 0) {
            int symbol = nextSymbol();
            if (symbol < 0) {
                break;
            }
            long zeros = ahead & ~begun;
            for (int passed = symbol >> 4; passed > 0; passed--) {
                zeros &= zeros - 1;
            }
            int next = Long.numberOfTrailingZeros(zeros);
            if ((symbol & 15) > 1) {
                bits.fail();
            }
            put(blocks, block, next, symbol & 1);
            long passed = ahead & (zeros ^ zeros - 1);
            addBits(blocks.values(), block * Blocks.SIZE, begun & passed);
            ahead ^= passed;
        }
        addBits(blocks.values(), block * Blocks.SIZE, begun & ahead);
    }

    private void put(Blocks blocks, int block, int coefficient, int size) {
        if (coefficient > scan.last()) {
            bits.fail();
        } else if (size > 0) {
            blocks.values()[block * Blocks.SIZE + coefficient] = bits.signed(size) << scan.lacksBits();
            blocks.present()[block] |= 1L << coefficient;
        }
    }

    private void addBits(int[] values, int blockAt, long coefficients) {
        for (long left = coefficients; left != 0; left &= left - 1) {
            int at = blockAt + Long.numberOfTrailingZeros(left);
            values[at] += bits.take(1) * Integer.signum(values[at]) << scan.lacksBits();
        }
    }
}
