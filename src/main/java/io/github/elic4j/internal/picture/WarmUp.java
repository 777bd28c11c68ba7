package io.github.elic4j.internal.picture;

import io.github.elic4j.ElicCodec;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.util.SplittableRandom;

/** Round trips of a made-up picture, enough for the JVM to compile the hot loops. */
public final class WarmUp {
    /** A smaller picture would take other first layers than a photo does. */
    private static final int SIDE = 512;

    private static final int ROUNDS = 4;

    private WarmUp() {}

    public static void run(ElicCodec codec) throws IOException {
        BufferedImage image = new BufferedImage(SIDE, SIDE, BufferedImage.TYPE_3BYTE_BGR);
        SplittableRandom random = new SplittableRandom(0);
        for (int y = 0; y < SIDE; y++) {
            for (int x = 0; x < SIDE; x++) {
                // Grain of every strength builds the probability tables, and a corner of noise takes corrections.
                int grain = random.nextInt(1 + y / 4) * 0x010101;
                image.setRGB(x, y, x < 16 && y < 16 ? random.nextInt() : (x / 4 << 16 | y / 4 << 8) + grain);
            }
        }
        for (int round = 0; round < ROUNDS; round++) {
            codec.decode(codec.encode(image));
        }
    }
}
