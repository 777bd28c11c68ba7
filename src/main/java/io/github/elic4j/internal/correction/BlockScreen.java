package io.github.elic4j.internal.correction;

import static io.github.elic4j.internal.model.Architecture.LATENT_SIZE;

import io.github.elic4j.internal.container.Layout;
import io.github.elic4j.internal.model.BuiltIn;
import io.github.elic4j.internal.model.Quality;
import io.github.elic4j.internal.pixels.PixelSource;
import io.github.elic4j.internal.pixels.Rect;
import io.github.elic4j.internal.runtime.Workers;

/**
 * Tells from the pixels alone which blocks a built-in model might leave under the floor. Both lose colour that changes from one
 * pixel to the next, and the checkerboard part of brightness, which is what grey dither is made of. The perceptual one also gives
 * up fine texture where the eye would not miss it. Second differences measure all three, whatever their phase.
 */
public final class BlockScreen {
    /**
     * How much of each kind of detail may turn into error. The weights are about 1.7 times the smallest that caught every failing
     * block in photographs, bare or patched with hard patterns, and in screenshots.
     */
    private record Weights(double colour, double checker, double texture) {
        static Weights of(BuiltIn model, double towards60) {
            return switch (model) {
                case COMPACT -> new Weights(6, 0.9, 0).towards(new Weights(3.8, 0.4, 0), towards60);
                case PERCEPTUAL -> new Weights(6, 0.9, 2.2).towards(new Weights(3.8, 0.4, 0.1), towards60);
            };
        }

        private Weights towards(Weights end, double share) {
            return new Weights(
                    colour + share * (end.colour - colour),
                    checker + share * (end.checker - checker),
                    texture + share * (end.texture - texture));
        }
    }

    /** Errors spill into the next block: this share of colour's, and all of a checkerboard's. */
    private static final double COLOUR_SPILL = 0.25;

    private static final double SLIVER_TOLERANCE_FROM_QUALITY_60 = 0.1;
    private static final int BLOCK_PIXELS = LATENT_SIZE * LATENT_SIZE;
    /** With fewer visible pixels than this, ordinary rounding noise can take a block under the floor. */
    private static final int TOO_FEW_TO_TELL = 16;

    /** A row of blocks is measured in pieces of this many pixels, so that a very wide picture needs no long lines. */
    private static final int PIECE = 4096;

    private final Layout layout;
    private final PixelSource picture;
    private final int columns;
    private final int rows;
    /** Mean squares, in the units of an RGB sample's squared error. */
    private final float[] colour;

    private final float[] checker;
    private final float[] texture;
    private final int[] visible;

    private BlockScreen(Layout layout, PixelSource picture) {
        this.layout = layout;
        this.picture = picture;
        columns = Layout.blocks(layout.width());
        rows = Layout.blocks(layout.height());
        colour = new float[columns * rows];
        checker = new float[colour.length];
        texture = new float[colour.length];
        visible = new int[colour.length];
    }

    /** One flag for each block, row by row. */
    public static boolean[] suspects(
            Layout layout, PixelSource picture, BuiltIn model, Quality quality, Workers workers) {
        BlockScreen screen = new BlockScreen(layout, picture);
        int pieces = Math.ceilDiv(layout.width(), PIECE);
        Rect whole = Rect.ofSize(layout.width(), layout.height());
        workers.forEach(
                screen.rows * pieces,
                (task, worker) ->
                        screen.measure(new Rect(task % pieces * PIECE, task / pieces * LATENT_SIZE, PIECE, LATENT_SIZE)
                                .intersect(whole)));
        return screen.judge(model, quality);
    }

    private boolean[] judge(BuiltIn model, Quality quality) {
        double floor = BlockFloor.rmsError(quality);
        double towards60 = Math.min(quality.value() / 60, 1);
        Weights weights = Weights.of(model, towards60);
        boolean[] suspects = new boolean[colour.length];
        for (int block = 0; block < suspects.length; block++) {
            double feared = weights.colour * Math.max(colour[block], COLOUR_SPILL * mostAround(colour, block))
                    + weights.checker * mostAround(checker, block)
                    + weights.texture * texture[block];
            suspects[block] = visible[block] > 0 && feared >= tolerance(visible[block], towards60) * floor * floor;
        }
        return suspects;
    }

    /** The error of a whole block may all lie in the part of it that shows; at low quality, that of any texture. */
    private static double tolerance(int visible, double towards60) {
        double share = visible / (double) BLOCK_PIXELS;
        double least = SLIVER_TOLERANCE_FROM_QUALITY_60 * towards60 * towards60 * towards60;
        return visible < TOO_FEW_TO_TELL ? 0 : Math.max(least, share * Math.min(1, 2 * share));
    }

    private float mostAround(float[] values, int block) {
        int row = block / columns;
        int column = block % columns;
        float most = 0;
        for (int y = Math.max(row - 1, 0); y <= Math.min(row + 1, rows - 1); y++) {
            for (int x = Math.max(column - 1, 0); x <= Math.min(column + 1, columns - 1); x++) {
                most = values[y * columns + x] > most ? values[y * columns + x] : most;
            }
        }
        return most;
    }

    private void measure(Rect piece) {
        int first = piece.y() / LATENT_SIZE * columns + piece.x() / LATENT_SIZE;
        byte[] bytes = new byte[3 * (piece.width() + 2)];
        Line above = new Line(piece).read(piece.y() - 1, bytes);
        Line here = new Line(piece).read(piece.y(), bytes);
        Line below = new Line(piece);
        int[] colours = new int[piece.width()];
        int[] checkers = new int[piece.width()];
        int[] textures = new int[piece.width()];
        for (int y = piece.y(); y < piece.bottom(); y++) {
            below.read(y + 1, bytes);
            addColour(
                    above.redLessGreen,
                    here.redLessGreen,
                    below.redLessGreen,
                    above.blueLessGreen,
                    here.blueLessGreen,
                    below.blueLessGreen,
                    colours);
            addColour(here.redAcross, here.blueAcross, colours);
            addSquaredDifference(above.sumAcross, here.sumAcross, below.sumAcross, checkers);
            addSquaredDifference(above.sum, here.sum, below.sum, textures);
            addSquare(here.sumAcross, textures);
            Line spare = above;
            above = here;
            here = below;
            below = spare;
            if (layout.alpha()) {
                picture.readAlpha(piece.x(), y, piece.width(), bytes);
                countVisible(bytes, piece.width(), first);
            }
        }
        for (int left = 0, block = first; left < piece.width(); left += LATENT_SIZE, block++) {
            int pixels = piece.height() * Math.min(LATENT_SIZE, piece.width() - left);
            // A second difference has a gain of 4. Colour is 2/9 (u² + v² - uv), and brightness a third of the sum.
            colour[block] = total(colours, left) * 2f / (9 * 16 * pixels);
            checker[block] = total(checkers, left) / (9f * 256 * pixels);
            texture[block] = total(textures, left) / (9f * 16 * pixels);
            visible[block] = layout.alpha() ? visible[block] : pixels;
        }
    }

    private static long total(int[] columns, int left) {
        long total = 0;
        for (int x = left; x < Math.min(left + LATENT_SIZE, columns.length); x++) {
            total += columns[x];
        }
        return total;
    }

    // These loops add to a sum for each column. All their arrays share one index, so the compiler runs them on vectors.

    private static void addColour(
            int[] uAbove, int[] u, int[] uBelow, int[] vAbove, int[] v, int[] vBelow, int[] sums) {
        for (int x = 0; x < sums.length; x++) {
            int uDown = uAbove[x] + uBelow[x] - 2 * u[x];
            int vDown = vAbove[x] + vBelow[x] - 2 * v[x];
            sums[x] += uDown * (uDown - vDown) + vDown * vDown;
        }
    }

    private static void addColour(int[] u, int[] v, int[] sums) {
        for (int x = 0; x < sums.length; x++) {
            sums[x] += u[x] * (u[x] - v[x]) + v[x] * v[x];
        }
    }

    private static void addSquaredDifference(int[] above, int[] here, int[] below, int[] sums) {
        for (int x = 0; x < sums.length; x++) {
            int down = above[x] + below[x] - 2 * here[x];
            sums[x] += down * down;
        }
    }

    private static void addSquare(int[] values, int[] sums) {
        for (int x = 0; x < sums.length; x++) {
            sums[x] += values[x] * values[x];
        }
    }

    private void countVisible(byte[] alpha, int width, int firstBlock) {
        for (int left = 0, block = firstBlock; left < width; left += LATENT_SIZE, block++) {
            int count = 0;
            for (int x = left, end = Math.min(left + LATENT_SIZE, width); x < end; x++) {
                count += alpha[x] == 0 ? 0 : 1;
            }
            visible[block] += count;
        }
    }

    /** One step outside a length stands for one step inside it. */
    private static int mirrored(int at, int length) {
        return Math.max(0, at < length ? Math.min(Math.abs(at), length - 1) : length - 2);
    }

    /** A row of a piece. */
    private final class Line {
        final Rect piece;

        /** These three, of which the last is R + G + B, have room for one more pixel. It is mirrored at the picture's edge. */
        final int[] redLessGreen;

        final int[] blueLessGreen;
        final int[] sum;

        /** Their second differences along the row. */
        final int[] redAcross;

        final int[] blueAcross;
        final int[] sumAcross;
        private final int[] toTheRight;

        Line(Rect piece) {
            this.piece = piece;
            int width = piece.width();
            redLessGreen = new int[width + 1];
            blueLessGreen = new int[width + 1];
            sum = new int[width + 1];
            redAcross = new int[width];
            blueAcross = new int[width];
            sumAcross = new int[width];
            toTheRight = new int[width];
        }

        Line read(int y, byte[] rgb) {
            int width = piece.width();
            int from = Math.max(0, piece.x() - 1);
            picture.readRgb(
                    from, mirrored(y, layout.height()), Math.min(layout.width(), piece.right() + 1) - from, rgb);
            set(0, rgb, 3 * (mirrored(piece.x() - 1, layout.width()) - from));
            redAcross[0] = redLessGreen[0];
            blueAcross[0] = blueLessGreen[0];
            sumAcross[0] = sum[0];
            for (int x = 0, at = 3 * (piece.x() - from); x < width; x++, at += 3) {
                set(x, rgb, at);
            }
            set(width, rgb, 3 * (mirrored(piece.right(), layout.width()) - from));
            differ(redLessGreen, redAcross);
            differ(blueLessGreen, blueAcross);
            differ(sum, sumAcross);
            return this;
        }

        /** {@code across} comes with the value left of the piece at its start. */
        private void differ(int[] values, int[] across) {
            int[] right = toTheRight;
            System.arraycopy(values, 0, across, 1, across.length - 1);
            System.arraycopy(values, 1, right, 0, across.length);
            for (int x = 0; x < across.length; x++) {
                across[x] += right[x] - 2 * values[x];
            }
        }

        private void set(int x, byte[] rgb, int at) {
            int red = rgb[at] & 0xff;
            int green = rgb[at + 1] & 0xff;
            int blue = rgb[at + 2] & 0xff;
            redLessGreen[x] = red - green;
            blueLessGreen[x] = blue - green;
            sum[x] = red + green + blue;
        }
    }
}
