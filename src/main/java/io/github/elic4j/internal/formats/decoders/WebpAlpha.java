package io.github.elic4j.internal.formats.decoders;

import java.awt.image.Raster;
import java.awt.image.WritableRaster;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** A lossy WebP's ALPH chunk: differences from a prediction, stored plainly or as the green of a lossless picture. */
public final class WebpAlpha {
    private static final byte LOSSLESS_SIGNATURE = 0x2f;
    private static final int GREEN = 1;
    private static final int UNFILTERED = 0;
    private static final int FROM_LEFT = 1;
    private static final int FROM_ABOVE = 2;

    private WebpAlpha() {}

    /** The content of a VP8L chunk that holds the differences, or null if they are stored plainly. */
    public static byte @Nullable [] asLosslessPicture(byte[] chunk, int width, int height) {
        if ((chunk[0] & 3) == 0) {
            return null;
        }
        return ByteBuffer.allocate(4 + chunk.length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(LOSSLESS_SIGNATURE)
                .putInt(width - 1 | height - 1 << 14)
                .put(chunk, 1, chunk.length - 1)
                .array();
    }

    /** @param lossless what {@link #asLosslessPicture} gave, decoded */
    public static void decode(byte[] chunk, @Nullable Raster lossless, WritableRaster alpha) {
        int filter = chunk[0] >> 2 & 3;
        int width = alpha.getWidth();
        int[] above = new int[width];
        for (int y = 0; y < alpha.getHeight(); y++) {
            int[] row = new int[width];
            if (lossless != null) {
                lossless.getSamples(0, y, width, 1, GREEN, row);
            }
            for (int x = 0; x < width; x++) {
                int predicted;
                if (filter == UNFILTERED) {
                    predicted = 0;
                } else if (x == 0 || (filter == FROM_ABOVE && y > 0)) {
                    predicted = above[x];
                } else if (y == 0 || filter == FROM_LEFT) {
                    predicted = row[x - 1];
                } else {
                    predicted = Math.clamp(row[x - 1] + above[x] - above[x - 1], 0, 255);
                }
                row[x] = ((lossless == null ? chunk[1 + y * width + x] : row[x]) + predicted) & 255;
            }
            alpha.setSamples(0, y, width, 1, 0, row);
            above = row;
        }
    }
}
