package io.github.elic4j.engine;

import io.github.elic4j.model.Architecture;
import io.github.elic4j.model.Layer.Conv;
import io.github.elic4j.model.Layer.Kind;
import io.github.elic4j.model.Layer.Sequence;
import io.github.elic4j.model.Names;

/** Foresees a call's memory from sizes alone, so that a picture that cannot fit is refused before any work. */
public final class HeapEstimate {
    /** Offsets within a row of blocks must stay clear of {@link Memory#OUTSIDE}. */
    private static final long MAX_ROW_LENGTH = 1 << 29;

    private static final long FIXED_LENGTH = 2L * Memory.SLAB;
    private static final long LENGTH_PER_THREAD = 3 << 19;
    /** Each convolution keeps about this many rows of its input between bands. */
    private static final int KEPT_ROWS = 4;
    /** Coding a tile holds about this many maps as deep as y. */
    private static final int TILE_MAPS = 4;

    private HeapEstimate() {}

    public static long bytes(Architecture architecture, boolean encoding, Rect latents, int tileLatents, int threads) {
        long length = FIXED_LENGTH + threads * LENGTH_PER_THREAD;
        for (Conv conv : architecture.convs()) {
            if (encoding ? !conv.name().startsWith(Names.SYNTHESIS) : !Names.isEncoderOnly(conv.name())) {
                length += conv.kernel() > 1 && WinogradFilter.keepsPlanes(conv)
                        ? WinogradFilter.planeLength(conv)
                        : (long) conv.in() * conv.out() * conv.kernel() * conv.kernel();
            }
        }
        Sequence transform = encoding ? architecture.analysis() : architecture.synthesis();
        long scale = encoding ? Architecture.LATENT_SIZE : 1;
        for (Conv conv : transform.convs()) {
            long row = (latents.width() * scale + FeatureMap.BLOCK) * conv.in();
            if (row * FeatureMap.BLOCK > MAX_ROW_LENGTH) {
                return Long.MAX_VALUE / 2;
            }
            length += row * KEPT_ROWS;
            scale = conv.kind() == Kind.TRANSPOSED ? scale * conv.stride() : scale / conv.stride();
        }
        long tileRows = Math.min(tileLatents, latents.height() + FeatureMap.BLOCK);
        long tileColumns = Math.min(tileLatents, latents.width() + FeatureMap.BLOCK);
        length += tileRows * (latents.width() + TILE_MAPS * tileColumns) * architecture.latentChannels();
        return length * Float.BYTES;
    }
}
