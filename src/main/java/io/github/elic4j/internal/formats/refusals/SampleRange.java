package io.github.elic4j.internal.formats.refusals;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.Raster;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Refuses deep samples that 8 bits would wreck: floats that would be clipped, and content that lies in so small a part
 * of the range that rounding flattens it.
 *
 * <p>What counts is how many 8-bit levels are in use, not the span from darkest to lightest. A hot pixel or a value for
 * "no data" then adds one level, while the highlights of a low-key photograph add many.
 */
public final class SampleRange {
    private static final int LEVELS = 256;
    /** The 17 levels of 12 bits in 16, and a few strays. */
    private static final int FEW_LEVELS = 20;
    /** The same for 14 bits. Plain grey is what instruments write, and seldom a photograph. */
    private static final int FEW_PLAIN_GREYS = 68;
    /** A level is in use if more than one in this many pixels has it. */
    private static final int RAREST = 100_000;
    /** A float this far outside 0 to 1, just under half a level, still rounds to an end. */
    private static final double OVERSHOOT = 0.49 / (LEVELS - 1);
    /** Samples that differ by less, an eighth of a level, are one colour with some rounding. */
    private static final double SAME_COLOUR = 0.125 / (LEVELS - 1);

    private final Raster raster;
    private final ColorModel model;
    private final boolean floating;
    private final int colours;
    private final long[] counts = new long[LEVELS];
    /** The first sample of each band that came to each level. */
    private final double[] firsts;
    /** How far from those the other samples of each level lay, at most. */
    private final double[] spreads = new double[LEVELS];

    private SampleRange(BufferedImage image) {
        raster = image.getRaster();
        model = image.getColorModel();
        floating =
                raster.getTransferType() == DataBuffer.TYPE_FLOAT || raster.getTransferType() == DataBuffer.TYPE_DOUBLE;
        colours = model.getNumColorComponents();
        firsts = new double[colours * LEVELS];
        Arrays.fill(firsts, Double.NaN);
    }

    /** @param profiled whether the file says what its colours mean, as a photo editor's does */
    public static void check(BufferedImage image, boolean profiled) throws ElicException {
        if (image.getColorModel().getComponentSize(0) > Byte.SIZE) {
            SampleRange range = new SampleRange(image);
            range.check(range.colours == 1 && !profiled ? FEW_PLAIN_GREYS : FEW_LEVELS);
        }
    }

    private void check(int few) throws ElicException {
        double[] alpha = new double[raster.getWidth()];
        double[] row = new double[raster.getWidth()];
        Arrays.fill(alpha, 1);
        for (int y = 0; y < raster.getHeight(); y++) {
            if (model.hasAlpha()) {
                read(y, colours, alpha);
            }
            for (int band = 0; band < colours; band++) {
                read(y, band, row);
                count(band, row, alpha);
            }
            // Integers cannot be out of range, so a photograph passes in its first rows.
            if (!floating && y % 16 == 0 && levelsInUse().count() > few) {
                return;
            }
        }
        long used = levelsInUse().count();
        // A drawing of few colours uses few levels too, but loses none. In a map of labels, 0 and 1 are far apart.
        double harmless = used <= 2 ? 0 : SAME_COLOUR;
        long flattened =
                levelsInUse().filter(level -> spreads[level] > harmless).count();
        if (flattened > 0 && used <= few && 2 * flattened >= used) {
            throw new ElicException(
                    Reason.UNSUPPORTED,
                    "the picture's %s samples use so little of their range that 8 bits would leave %s %s"
                            .formatted(
                                    floating ? "floating-point" : model.getComponentSize(0) + "-bit",
                                    used,
                                    used == 1 ? "level" : "levels"));
        }
    }

    /** On the scale from 0 to 1. */
    private void read(int y, int band, double[] row) {
        raster.getSamples(0, y, row.length, 1, band, row);
        if (!floating) {
            double largest = (1L << model.getComponentSize(band)) - 1;
            Arrays.setAll(row, x -> Integer.toUnsignedLong((int) row[x]) / largest);
        }
    }

    private void count(int band, double[] row, double[] alpha) throws ElicException {
        for (int x = 0; x < row.length; x++) {
            if (alpha[x] != 0) {
                checkInRange(alpha[x]);
                checkInRange(row[x]);
                int level = (int) (row[x] * (LEVELS - 1) + 0.5);
                int slot = band * LEVELS + level;
                counts[level]++;
                if (Double.isNaN(firsts[slot])) {
                    firsts[slot] = row[x];
                }
                spreads[level] = Math.max(spreads[level], Math.abs(firsts[slot] - row[x]));
            }
        }
    }

    private static void checkInRange(double sample) throws ElicException {
        if (!(Math.abs(sample - 0.5) < 0.5 + OVERSHOOT)) {
            throw new ElicException(
                    Reason.UNSUPPORTED,
                    "the picture has floating-point samples outside 0 to 1, such as " + (float) sample
                            + ", which 8 bits cannot hold");
        }
    }

    private IntStream levelsInUse() {
        long rare = (long) raster.getWidth() * raster.getHeight() / RAREST;
        return IntStream.range(0, LEVELS).filter(level -> counts[level] > rare);
    }
}
