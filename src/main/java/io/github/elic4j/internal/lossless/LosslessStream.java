package io.github.elic4j.internal.lossless;

import io.github.elic4j.internal.entropy.RangeDecoder;
import io.github.elic4j.internal.entropy.RangeEncoder;
import io.github.elic4j.internal.lossless.PlaneCoder.Prediction;
import java.nio.ByteBuffer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A strip of alpha or a tile of an exact picture: two flags, perhaps a palette, and the plane. */
final class LosslessStream {
    /** More levels of one channel than this are a ramp, which predicts as well without a palette. */
    private static final int FEW_LEVELS = 32;

    private static final int PIXELS_PER_ENTRY = 4;

    private LosslessStream() {}

    /**
     * Overwrites the plane.
     *
     * @param thorough whether to look for patterns even among many levels, which takes three times as long
     * @param spend hears the bytes that each row took, and returns false to give up
     * @return null after giving up
     */
    static byte @Nullable [] encode(Plane plane, int channels, boolean thorough, IntPredicate spend) {
        RangeEncoder out = new RangeEncoder();
        BitCoder coder = new BitCoder.Writing(out);
        int limit =
                Math.min(channels == 1 ? FEW_LEVELS : Palette.MAX_SIZE, plane.width * plane.height / PIXELS_PER_ENTRY);
        Palette palette = new Palette();
        palette.addAll(plane, limit);
        boolean indexed = palette.size() <= limit;
        boolean patterns = thorough || indexed;
        coder.uniform(1, patterns ? 1 : 0);
        coder.uniform(1, indexed ? 1 : 0);
        if (indexed) {
            coder.uniform(8, palette.size() - 1);
            new PlaneCoder(coder, palette.index(plane), channels, Prediction.MEDIAN, false).codeRows();
        }
        PlaneCoder rows = new PlaneCoder(coder, plane, indexed ? 1 : channels, Prediction.MEDIAN, patterns);
        for (int y = 0, spent = 0; y < plane.height; y++, spent = out.length()) {
            rows.codeRow(y);
            if (!spend.test(out.length() - spent)) {
                return null;
            }
        }
        return out.finish();
    }

    static Plane decode(ByteBuffer stream, int width, int height, int channels) {
        BitCoder coder = new BitCoder.Reading(new RangeDecoder(stream));
        boolean patterns = coder.uniform(1, 0) == 1;
        Plane plane = new Plane(width, height);
        if (coder.uniform(1, 0) == 0) {
            new PlaneCoder(coder, plane, channels, Prediction.MEDIAN, patterns).codeRows();
            return plane;
        }
        Plane entries = new Plane(coder.uniform(8, 0) + 1, 1);
        new PlaneCoder(coder, entries, channels, Prediction.MEDIAN, false).codeRows();
        new PlaneCoder(coder, plane, 1, Prediction.MEDIAN, patterns).codeRows();
        int first = entries.index(0, 0);
        for (int y = 0; y < height; y++) {
            for (int at = plane.index(0, y), end = at + width; at < end; at++) {
                plane.pixels[at] = entries.pixels[first + Math.min(plane.pixels[at], entries.width - 1)];
            }
        }
        return plane;
    }
}
