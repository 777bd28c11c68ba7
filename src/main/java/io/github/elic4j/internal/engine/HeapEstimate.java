package io.github.elic4j.internal.engine;

import io.github.elic4j.internal.engine.kernel.Arena;
import io.github.elic4j.internal.model.Architecture;
import io.github.elic4j.internal.model.Layer.Conv;
import io.github.elic4j.internal.model.Layer.Kind;
import io.github.elic4j.internal.model.Layer.Sequence;
import io.github.elic4j.internal.model.Role;
import io.github.elic4j.internal.pixels.Rect;

/** Foresees a call's memory from sizes alone, so that a picture that cannot fit is refused before any work. */
public final class HeapEstimate {
    /** Offsets within a row of patches must stay clear of {@link Arena#OUTSIDE}. */
    private static final long MAX_ROW_LENGTH = 1 << 29;

    private static final long FIXED_LENGTH = 2L * Arena.SLAB;
    private static final long LENGTH_PER_THREAD = 3 << 19;
    /** Each convolution keeps about this many rows of its input between bands. */
    private static final int KEPT_ROWS = 4;
    /** Coding a tile holds about this many maps as deep as y. */
    private static final int TILE_MAPS = 5;

    private HeapEstimate() {}

    public static long bytes(Architecture architecture, boolean encoding, Rect latents, int tileLatents, int threads) {
        long length = FIXED_LENGTH + threads * LENGTH_PER_THREAD;
        for (Conv conv : architecture.convs()) {
            if (conv.role().part() != (encoding ? Role.Part.DECODER : Role.Part.ENCODER)) {
                length += conv.kernel() > 1 && WinogradFilter.keepsPlanes(conv)
                        ? WinogradFilter.planeLength(conv)
                        : (long) conv.in() * conv.out() * conv.kernel() * conv.kernel();
            }
        }
        Sequence transform = encoding ? architecture.analysis() : architecture.synthesis();
        long scale = encoding ? Architecture.LATENT_SIZE : 1;
        for (Conv conv : transform.convs()) {
            long row = (latents.width() * scale + FeatureMap.PATCH) * conv.in();
            if (row * FeatureMap.PATCH > MAX_ROW_LENGTH) {
                return Long.MAX_VALUE / 2;
            }
            length += row * KEPT_ROWS;
            scale = conv.kind() == Kind.TRANSPOSED ? scale * conv.stride() : scale / conv.stride();
        }
        long tileRows = Math.min(tileLatents, latents.height() + FeatureMap.PATCH);
        long tileColumns = Math.min(tileLatents, latents.width() + FeatureMap.PATCH);
        length += tileRows * (latents.width() + TILE_MAPS * tileColumns) * architecture.latentChannels();
        return length * Float.BYTES;
    }
}
