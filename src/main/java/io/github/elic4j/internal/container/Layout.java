package io.github.elic4j.internal.container;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.internal.model.Architecture;

/** A picture's size and channels. */
public record Layout(int width, int height, Colour colour, boolean alpha) {
    /** In the order of their codes in the file. */
    public enum Colour {
        RGB,
        GREY,
        /** RGB whose channels are all equal: coded as grey, so that it picks up no colour, and returned as RGB. */
        NEUTRAL_RGB
    }

    static final int MAX_SIDE = 1 << 24;

    /** The colour channels that are coded. */
    public int channels() {
        return colour == Colour.RGB ? 3 : 1;
    }

    /** The network works on whole latents, so a thin picture costs up to 16 times its own pixels. */
    public static void checkPixels(int width, int height, long maxPixels) throws ElicException {
        long padded = (long) blocks(width) * blocks(height) * Architecture.LATENT_SIZE * Architecture.LATENT_SIZE;
        if (padded > maxPixels) {
            throw new ElicException(
                    Reason.TOO_LARGE,
                    "a " + width + "x" + height + " picture has " + padded + " pixels after padding; the limit is "
                            + maxPixels);
        }
        if (Math.max(width, height) > MAX_SIDE) {
            throw new ElicException(
                    Reason.TOO_LARGE, "a " + width + "x" + height + " picture has a side longer than " + MAX_SIDE);
        }
    }

    /** The latents, or 16x16 blocks, that cover a length in pixels. */
    public static int blocks(int pixels) {
        return Math.ceilDiv(pixels, Architecture.LATENT_SIZE);
    }
}
