package io.github.elic4j.internal.formats;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.metadata.MatrixProfile;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A PNG's gAMA and cHRM chunks. They travel in an .elic file as the ICC profile that means the same, with the numbers
 * themselves in a private tag, so that a decoded PNG gets the very chunks back and every viewer treats it as it
 * treated the original.
 *
 * <p>Linear samples are coded at gamma 2.2, and their profile says so: a small error in a linear shadow is a large one on
 * the screen. They are made linear again, at their old depth, when they are written as PNG.
 */
public final class PngColours {
    private static final String DESCRIPTION = "From a PNG file";
    private static final int PQ = 16;
    private static final int HLG = 18;
    private static final int UNIT = 100_000;
    private static final int SRGB_GAMMA = 45455;
    /** White, red, green and blue, each as x and y. */
    private static final int[] SRGB = {31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000};

    private static final int[] DISPLAY_P3 = {31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000};
    private static final int[] BT_2020 = {31270, 32900, 70800, 29200, 17000, 79700, 13100, 4600};
    private static final int NEARLY_LINEAR = 65_000;
    private static final int NOTE_BYTES = 4 * 10;

    private final int gamma;
    private final int[] chromaticities;
    private final boolean grey;
    private final int bits;

    private PngColours(int gamma, int[] chromaticities, boolean grey, int sourceBits) {
        this.gamma = gamma;
        this.chromaticities = chromaticities;
        this.grey = grey;
        bits = gamma > NEARLY_LINEAR && sourceBits == 16 ? 16 : 8;
    }

    /** Numbers that make no sense are ignored, as in libpng. */
    static PngColours of(
            byte @Nullable [] gammaChunk, byte @Nullable [] chromaticityChunk, boolean grey, int sourceBits) {
        int gamma = gammaChunk != null && gammaChunk.length == 4
                ? ByteBuffer.wrap(gammaChunk).getInt()
                : 0;
        int[] xy = SRGB.clone();
        if (!grey && chromaticityChunk != null && chromaticityChunk.length == 32) {
            ByteBuffer.wrap(chromaticityChunk).asIntBuffer().get(xy);
        }
        return new PngColours(
                gamma > UNIT / 100 && gamma < UNIT * 100 ? gamma : SRGB_GAMMA,
                MatrixProfile.isColourSpace(fractions(xy)) ? xy : SRGB,
                grey,
                sourceBits);
    }

    /** The profile for a cICP chunk, which holds the code points of ITU-T H.273; null for sRGB. */
    static byte @Nullable [] profileOfCodePoints(byte[] chunk, boolean grey) throws ElicException {
        int primaries = chunk[0];
        if (!isUnderstood(chunk)) {
            throw new ElicException(Reason.UNSUPPORTED, "the PNG file is HDR or in a video colour space");
        }
        return grey || primaries == 1
                ? null
                : MatrixProfile.of(
                        DESCRIPTION,
                        MatrixProfile.srgbCurve(),
                        fractions(primaries == 9 ? BT_2020 : DISPLAY_P3),
                        new byte[0]);
    }

    private static boolean isUnderstood(byte[] codePoints) {
        int primaries = codePoints[0];
        int transfer = codePoints[1];
        boolean shownAsSrgb = transfer == 1 || transfer == 4 || transfer == 6 || (transfer >= 13 && transfer <= 15);
        return shownAsSrgb && codePoints[3] != 0 && (primaries == 1 || primaries == 9 || primaries == 12);
    }

    /** A profile stands in for code points that a reader does not know. None can stand in for HDR or a narrow range. */
    static boolean outranksProfile(byte[] codePoints) {
        return isUnderstood(codePoints) || codePoints[1] == PQ || codePoints[1] == HLG || codePoints[3] == 0;
    }

    /** The chunks that {@link #profile()} made this profile from, or null if it is any other. */
    public static @Nullable PngColours behind(byte[] profile, boolean grey) {
        if (profile.length < NOTE_BYTES) {
            return null;
        }
        int at = profile.length - NOTE_BYTES;
        PngColours colours = of(Bytes.slice(profile, at + 4, 4), Bytes.from(profile, at + 8), grey, profile[at]);
        return Arrays.equals(profile, colours.profile()) ? colours : null;
    }

    /** Null if the numbers are those that encoders write for sRGB. */
    byte @Nullable [] profile() {
        if (Math.abs(gamma - SRGB_GAMMA) < 1000 && hasSrgbPrimaries()) {
            return null;
        }
        byte[] note = ByteBuffer.allocate(NOTE_BYTES)
                .put(0, (byte) bits)
                .put(4, gammaChunk())
                .put(8, chromaticityChunk())
                .array();
        int coded = toCoded() == null ? gamma : SRGB_GAMMA;
        return MatrixProfile.of(
                DESCRIPTION, MatrixProfile.curve((double) UNIT / coded), grey ? null : fractions(chromaticities), note);
    }

    /** From the PNG's samples to those that {@link #profile()} describes; null if they are the same. */
    @Nullable
    ToneCurve toCoded() {
        return gamma > NEARLY_LINEAR ? new ToneCurve((double) SRGB_GAMMA / gamma) : null;
    }

    /** For each coded sample, the PNG's own at its depth; null if they are the same. */
    public int @Nullable [] fromCoded() {
        ToneCurve toCoded = toCoded();
        return toCoded == null ? null : toCoded.inverse().table(8, bits);
    }

    /** The depth to write the samples at. */
    public int bits() {
        return bits;
    }

    public boolean hasSrgbPrimaries() {
        for (int i = 0; i < SRGB.length; i++) {
            if (Math.abs(chromaticities[i] - SRGB[i]) > 100) {
                return false;
            }
        }
        return true;
    }

    public byte[] gammaChunk() {
        return ByteBuffer.allocate(4).putInt(gamma).array();
    }

    public byte[] chromaticityChunk() {
        ByteBuffer chunk = ByteBuffer.allocate(32);
        chunk.asIntBuffer().put(chromaticities);
        return chunk.array();
    }

    private static double[] fractions(int[] xy) {
        double[] fractions = new double[xy.length];
        for (int i = 0; i < xy.length; i++) {
            fractions[i] = (double) xy[i] / UNIT;
        }
        return fractions;
    }
}
