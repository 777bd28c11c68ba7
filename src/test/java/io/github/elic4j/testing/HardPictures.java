package io.github.elic4j.testing;

import java.awt.image.BufferedImage;
import java.util.SplittableRandom;
import java.util.function.IntBinaryOperator;

/** Seeded detail of the kinds that the network cannot carry. */
public enum HardPictures {
    COLOUR_NOISE,
    GREY_NOISE,
    CHECKERBOARD,
    STRIPES,
    DOTS,
    ORDERED_DITHER,
    RANDOM_DITHER,
    LINES,
    MOSAIC,
    WAVE;

    private static final int[] BAYER = {0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5};

    /** The whole picture at full contrast. */
    public BufferedImage picture(int width, int height, long seed) {
        BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_3BYTE_BGR);
        boolean grey = this == CHECKERBOARD || this == ORDERED_DITHER;
        IntBinaryOperator pattern =
                pattern(new SplittableRandom(seed), grey ? 0 : 0xff0000, grey ? 0xffffff : 0x00ffff);
        paint(image, 0, 0, width, height, pattern, 1);
        return image;
    }

    /** Blends a patch of random size, place, colours and strength into a square of the picture. */
    public void addPatch(BufferedImage image, int left, int top, int side, SplittableRandom random) {
        int width = 1 + random.nextInt(random.nextBoolean() ? side / 3 : side);
        int height = 1 + random.nextInt(random.nextBoolean() ? side / 3 : side);
        int x = left + random.nextInt(side - width + 1);
        int y = top + random.nextInt(side - height + 1);
        int palette = random.nextInt(3);
        IntBinaryOperator pattern = pattern(random, colour(random, palette), colour(random, palette));
        paint(image, x, y, width, height, pattern, random.nextBoolean() ? 1 : random.nextDouble(0.1, 1));
    }

    /** Grey, saturated or any. */
    private static int colour(SplittableRandom random, int palette) {
        return switch (palette) {
            case 0 -> Math.clamp(random.nextInt(-64, 320), 0, 255) * 0x010101;
            case 1 -> (random.nextInt() & 0x010101) * 255;
            default -> random.nextInt(1 << 24);
        };
    }

    private IntBinaryOperator pattern(SplittableRandom random, int a, int b) {
        int period = 2 + random.nextInt(2) * random.nextInt(4);
        int across = random.nextInt(3) - 1;
        int down = across == 0 ? 1 : random.nextInt(2);
        int level = 1 + random.nextInt(15);
        int size = 1 + random.nextInt(4) / 3;
        int cell = 2 + random.nextInt(6);
        double density = Math.pow(10, random.nextDouble(-2.3, -0.7));
        double[] wave = random.doubles(2, -Math.PI, Math.PI).toArray();
        long seed = random.nextLong();
        return (x, y) -> switch (this) {
            case COLOUR_NOISE -> random.nextInt(1 << 24);
            case GREY_NOISE -> random.nextInt(256) * 0x010101;
            case CHECKERBOARD -> (x / size + y / size) % 2 == 0 ? a : b;
            case STRIPES -> Math.floorMod(across * x + down * y, period) == 0 ? a : b;
            case DOTS -> random.nextDouble() < density ? a : b;
            case ORDERED_DITHER -> BAYER[y % 4 * 4 + x % 4] < level ? a : b;
            case RANDOM_DITHER -> random.nextInt(16) < level ? a : b;
            case LINES -> x % (3 * cell) == 0 || y % (period + cell) == 0 ? a : b;
            case MOSAIC -> colour(new SplittableRandom(seed + x / cell * 100_003L + y / cell), level % 3);
            case WAVE -> blend(a, b, (1 + StrictMath.sin(wave[0] * x + wave[1] * y)) / 2);
        };
    }

    private static void paint(
            BufferedImage image, int left, int top, int width, int height, IntBinaryOperator pattern, double strength) {
        for (int y = top; y < Math.min(top + height, image.getHeight()); y++) {
            for (int x = left; x < Math.min(left + width, image.getWidth()); x++) {
                image.setRGB(x, y, blend(image.getRGB(x, y), pattern.applyAsInt(x, y), strength));
            }
        }
    }

    private static int blend(int from, int to, double share) {
        int result = 0xff000000;
        for (int shift = 0; shift < 24; shift += 8) {
            result |= (int) Math.round((from >> shift & 255) * (1 - share) + (to >> shift & 255) * share) << shift;
        }
        return result;
    }

    /** A copy of a photograph with a patch of some kind in each square of 64 pixels. */
    public static BufferedImage patched(BufferedImage photo, long seed) {
        BufferedImage image = new BufferedImage(photo.getWidth(), photo.getHeight(), BufferedImage.TYPE_3BYTE_BGR);
        paint(image, 0, 0, image.getWidth(), image.getHeight(), photo::getRGB, 1);
        SplittableRandom random = new SplittableRandom(seed);
        for (int y = 0; y < image.getHeight(); y += 64) {
            for (int x = 0; x < image.getWidth(); x += 64) {
                values()[random.nextInt(values().length)].addPatch(image, x, y, 64, random);
            }
        }
        return image;
    }
}
