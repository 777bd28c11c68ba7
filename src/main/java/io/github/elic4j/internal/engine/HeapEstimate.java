package io.github.elic4j.internal.engine;

import io.github.elic4j.internal.engine.kernel.Arena;
import io.github.elic4j.internal.engine.weights.MergedStem;
import io.github.elic4j.internal.engine.weights.WinogradFilter;
import io.github.elic4j.internal.model.Architecture;
import io.github.elic4j.internal.model.Layer.Conv;
import io.github.elic4j.internal.model.Layer.Kind;
import io.github.elic4j.internal.model.Layer.Sequence;
import io.github.elic4j.internal.model.Role;
import io.github.elic4j.internal.pixels.Rect;
import io.github.elic4j.internal.runtime.MemoryBudget;
import io.github.elic4j.internal.runtime.Need;
import io.github.elic4j.internal.runtime.Spread;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Foresees the engine's memory from sizes alone, so that a call can wait for it, or be refused, before any work. */
public final class HeapEstimate {
    private static final long FIXED_LENGTH = 2L * Arena.SLAB;
    private static final long LENGTH_PER_THREAD = 3 << 19;
    /** Each convolution keeps about this many rows of its input between bands. */
    private static final int KEPT_ROWS = 4;
    /** Coding a tile holds about this many maps as deep as y. */
    private static final int TILE_MAPS = 5;
    /** For the gaps between slices, and for bands that are taller than they must be. */
    private static final double SLACK = 1.4;

    private final Architecture architecture;
    private final Engine engine;
    private final Map<Role.Part, Long> weightBytes = new EnumMap<>(Role.Part.class);

    public HeapEstimate(Engine engine) {
        this.engine = engine;
        architecture = engine.network().architecture();
        for (Conv conv : architecture.convs()) {
            long length = conv.kernel() > 1 && WinogradFilter.keepsPlanes(conv)
                    ? WinogradFilter.planeLength(conv)
                    : (long) conv.in() * conv.out() * conv.kernel() * conv.kernel();
            weightBytes.merge(conv.role().part(), length * Float.BYTES, Long::sum);
        }
    }

    /** The packed weights of a part, which all calls on this model share. An overlay counts its base's as its own. */
    public Need weights(Role.Part part) {
        long bytes = weightBytes.getOrDefault(part, 0L);
        return new Need("", bytes, 0, Map.of(List.of(engine, part), bytes));
    }

    /** The maps of g_a or g_s over these latents, and those of the entropy model in one tile. */
    public Need maps(boolean encoding, Rect latents, int tileLatents, int threads) {
        long length = 0;
        Sequence transform = encoding ? architecture.analysis() : architecture.synthesis();
        long scale = encoding ? Architecture.LATENT_SIZE : 1;
        for (Conv conv : transform.convs()) {
            length += (latents.width() * scale + FeatureMap.PATCH) * conv.in() * KEPT_ROWS;
            scale = conv.kind() == Kind.TRANSPOSED ? scale * conv.stride() : scale / conv.stride();
        }
        // Calls at different qualities have a stem each.
        boolean merged = encoding
                && MergedStem.suits(
                        architecture, latents.times(Architecture.LATENT_SIZE).area());
        length += merged ? MergedStem.LENGTH : 0;
        // Many threads get taller bands.
        length += MemoryBudget.ROOMY && threads > 2 ? threads * LENGTH_PER_THREAD : 0;
        return floats(length + tileRow(latents, tileLatents)).plus(tileMaps(latents, tileLatents, threads));
    }

    private long tileRow(Rect latents, int tileLatents) {
        return Math.min(tileLatents, latents.height() + FeatureMap.PATCH)
                * (long) latents.width()
                * architecture.latentChannels();
    }

    /** Borrows for tiles that are coded {@code count} to a batch, and for a second row of them if they run {@code ahead} of g_a or g_s. */
    public Spread spread(Rect latents, int tileLatents, int count, boolean ahead, int threads) {
        // A tile's steps are small, so most of its threads need next to no scratch.
        return Spread.borrow(
                count,
                threads,
                ahead ? floats(tileRow(latents, tileLatents)).most() : 0,
                each -> tileMaps(latents, tileLatents, 1 + each / 4).most());
    }

    /** The latter alone, with the threads' scratch. */
    public Need tileMaps(Rect latents, int tileLatents, int threads) {
        long rows = Math.min(tileLatents, latents.height() + FeatureMap.PATCH);
        long columns = Math.min(tileLatents, latents.width() + FeatureMap.PATCH);
        return floats(FIXED_LENGTH
                + threads * LENGTH_PER_THREAD
                + TILE_MAPS * rows * columns * architecture.latentChannels());
    }

    private static Need floats(long length) {
        return new Need("", length * Float.BYTES, (long) (SLACK * length * Float.BYTES));
    }
}
