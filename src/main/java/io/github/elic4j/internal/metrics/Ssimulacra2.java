package io.github.elic4j.internal.metrics;

import io.github.elic4j.internal.pixels.PixelSource;
import io.github.elic4j.internal.pixels.Rect;
import io.github.elic4j.internal.pixels.RgbSource;
import io.github.elic4j.internal.runtime.Workers;
import java.util.Arrays;

/**
 * SSIMULACRA 2.1, Jon Sneyers's measure of perceived quality: 100 for equal pictures, 90 for visually lossless, 70 for high quality.
 *
 * <p>It finds three kinds of error in each channel of the XYB colour space at six scales, takes two norms of each, and weighs those
 * as people's ratings suggested. The picture is cut into cells that threads measure apart. The first three scales leave a picture
 * an eighth as wide, and the other three are measured on that. So memory is small, and the result does not depend on the threads.
 */
public final class Ssimulacra2 {
    static final int CHANNELS = 3;
    private static final int SCALES = 6;
    private static final int SCALES_AT_ONCE = 3;
    private static final int SHRINK = 1 << SCALES_AT_ONCE;

    /** What the blur of the last of those scales reads around a cell. */
    private static final int MARGIN = ChannelErrors.REACH * SHRINK / 2;

    private static final int CELL_WIDTH = 1024;
    private static final int CELL_HEIGHT = 256;

    /** What is left of the floor under each error when two pictures are equal. */
    private static final double NO_ERROR = 1e-6;

    /** A picture with transparency is laid over both, and scores the worse of the two. */
    private static final float[] BACKGROUNDS = {0.1f, 0.9f};

    /**
     * The published weights (Cloudinary, BSD licence), a row for each channel and scale: the means of the errors of structure,
     * ringing and blur, then their 4-norms.
     */
    private static final double[][] WEIGHTS = {
        // X
        {0, 0.0007376607, 0, 0, 0.0007793482, 0},
        {0, 0.0004371156, 0, 1.104173, 0.0006628483, 0.0001523163},
        {0, 0.001640644, 0, 1.842246, 11.44117, 0},
        {0.0007989109, 0.0001768164, 0, 1.878759, 10.94907, 0},
        {0.0007289347, 0.9677937, 0, 0.0001400342, 0.9981767, 0.0003194976},
        {0.0004550992, 0, 0, 0.001364877, 0, 0},
        // Y
        {0, 0, 0, 7.46689, 0, 17.44583},
        {0.0006235602, 0, 0, 6.683678, 0.0003772441, 1.02789},
        {225.2052, 0, 0, 19.21324, 0.001140152, 0.001237756},
        {176.3932, 0, 0, 24.43301, 0.285208, 0.0004485437},
        {0, 0, 0, 34.77906, 44.83563, 0},
        {0, 0, 0, 0, 0, 0},
        // B
        {0, 0.0008680557, 0, 0, 0, 0},
        {0, 0.0005313192, 0, 0.0001653381, 0, 0},
        {0, 0, 0, 0.0004179172, 0.001729083, 0},
        {0.002082701, 0, 0, 8.826983, 23.19243, 0},
        {95.10805, 0.9863978, 0.9834383, 0.001228641, 171.2667, 0.9807859},
        {0, 0, 0, 0.0005130065, 0, 0.0001085406},
    };

    private Ssimulacra2() {}

    /** @param alpha whether the original has any; it then stands for both pictures' */
    public static double score(
            PixelSource original, RgbSource decoded, int width, int height, boolean alpha, Workers workers) {
        double worst = 100;
        for (float background : alpha ? BACKGROUNDS : new float[1]) {
            LinearRows both = new SrgbRows(original, decoded, alpha, background);
            worst = Math.min(worst, score(both, Rect.ofSize(width, height), workers));
        }
        return worst;
    }

    static double score(LinearRows both, Rect size, Workers workers) {
        double distance = distance(both, size, 0, workers);
        // The original's curve from errors to scores.
        double d = distance < NO_ERROR ? 0 : distance * 0.9562382616834844;
        d = d * (2.326765642916932 + d * (-0.020884521182843837 + d * 6.248496625763138e-05));
        return 100 - 10 * StrictMath.pow(d, 0.6276336467831387);
    }

    /** The weight of one norm of one kind of error: {@code kind} is 0 for structure, 1 for ringing and 2 for blur. */
    public static double weight(int channel, int scale, boolean fourNorm, int kind) {
        return WEIGHTS[channel * SCALES + scale][(fourNorm ? ChannelErrors.KINDS : 0) + kind];
    }

    /** At full size only Y counts: the weights of X and B there are too small to move a score by 0.01. */
    static boolean counts(int channel, int scale) {
        return scale > 0 || channel == 1;
    }

    /** The weighted errors of this scale and all smaller ones. */
    private static double distance(LinearRows pictures, Rect size, int firstScale, Workers workers) {
        if (firstScale == SCALES) {
            return 0;
        }
        int columns = Math.ceilDiv(size.width(), CELL_WIDTH);
        double[][][] sums = new double[columns * ((size.height() - 1) / CELL_HEIGHT + 1)][][];
        SmallPictures small = new SmallPictures(size.cells(SHRINK));
        workers.forEach(sums.length, (index, worker) -> {
            Rect cell = new Rect(index % columns * CELL_WIDTH, index / columns * CELL_HEIGHT, CELL_WIDTH, CELL_HEIGHT)
                    .intersect(size);
            sums[index] = measure(pictures, cell, cell.grow(MARGIN).intersect(size), firstScale, small);
        });
        double distance = 0;
        for (int map = 0; map < SCALES_AT_ONCE * CHANNELS; map++) {
            Rect area = size.cells(1 << map / CHANNELS);
            for (int norm = 0; norm < 2 * ChannelErrors.KINDS; norm++) {
                double sum = 0;
                for (double[][] ofCell : sums) {
                    sum += ofCell[map][norm];
                }
                double mean = sum / area.width() / area.height();
                distance += WEIGHTS[map % CHANNELS * SCALES + firstScale + map / CHANNELS][norm]
                        * (norm < ChannelErrors.KINDS ? mean : Math.sqrt(Math.sqrt(mean)));
            }
        }
        return distance + distance(small, size.cells(SHRINK), firstScale + SCALES_AT_ONCE, workers);
    }

    /** The sums of one cell, by scale and channel. Its window is taken as a picture of its own, whose margin does not count. */
    private static double[][] measure(
            LinearRows pictures, Rect cell, Rect window, int firstScale, SmallPictures small) {
        XybScale[] scales = new XybScale[SCALES_AT_ONCE];
        RowPairs next = small.writer(cell.cells(SHRINK), window.cells(SHRINK));
        for (int i = SCALES_AT_ONCE - 1; i >= 0; i--) {
            scales[i] = new XybScale(firstScale + i, cell.cells(1 << i), window.cells(1 << i), next);
            next = scales[i];
        }
        float[][] row = new float[LinearRows.PLANES][window.width()];
        for (int y = window.y(); y < window.bottom(); y++) {
            pictures.read(window.x(), y, row);
            next.add(row);
        }
        double[][] sums = new double[SCALES_AT_ONCE * CHANNELS][];
        Arrays.setAll(sums, map -> scales[map / CHANNELS].sums(map % CHANNELS));
        return sums;
    }
}
