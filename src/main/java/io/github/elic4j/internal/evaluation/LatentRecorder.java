package io.github.elic4j.internal.evaluation;

import static io.github.elic4j.internal.model.Architecture.HYPER_SIZE;
import static io.github.elic4j.internal.model.Architecture.LATENT_SIZE;

import io.github.elic4j.ElicException;
import io.github.elic4j.internal.engine.FeatureMap;
import io.github.elic4j.internal.latent.LatentObserver;
import io.github.elic4j.internal.latent.LatentRun;
import io.github.elic4j.internal.latent.RunQuantiser;
import io.github.elic4j.internal.model.Architecture;
import io.github.elic4j.internal.pixels.Rect;
import io.github.elic4j.internal.runtime.MemoryBudget;
import io.github.elic4j.rate.LatentMap;
import io.github.elic4j.rate.Latents;
import io.github.elic4j.train.Loop;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;

/** Keeps every latent of one loop, with what was predicted for it and what it cost. */
public final class LatentRecorder implements LatentObserver {
    private final Map<Latents.Part, LatentMap> maps = new EnumMap<>(Latents.Part.class);
    private final Loop loop;
    private Rect tile;

    public LatentRecorder(Architecture architecture, int width, int height, Loop loop) throws ElicException {
        this.loop = loop;
        tile = Rect.ofSize(width, height).cells(LATENT_SIZE);
        Rect z = tile.cells(HYPER_SIZE);
        // Writing them all out takes as much again.
        MemoryBudget.require(
                2L
                        * Float.BYTES
                        * Latents.Part.Z.ordinal()
                        * architecture.latentChannels()
                        * tile.width()
                        * tile.height(),
                "keeping the latents of a " + width + "x" + height + " picture");
        for (Latents.Part part : Latents.Part.values()) {
            maps.put(
                    part,
                    part.compareTo(Latents.Part.Z) < 0
                            ? new LatentMap(architecture.latentChannels(), tile.height(), tile.width())
                            : new LatentMap(architecture.hyperChannels(), z.height(), z.width()));
        }
    }

    public Map<Latents.Part, LatentMap> maps() {
        return maps;
    }

    private void set(Latents.Part part, int channel, int x, int y, double value) {
        Objects.requireNonNull(maps.get(part)).set(channel, y, x, (float) value);
    }

    @Override
    public void beginTile(Rect latents, FeatureMap picture) {
        tile = latents;
        for (int y = tile.y(); y < tile.bottom(); y++) {
            for (int x = tile.x(); x < tile.right(); x++) {
                for (int channel = 0; channel < picture.channels(); channel++) {
                    set(Latents.Part.Y, channel, x, y, picture.get(x, y, channel));
                }
            }
        }
    }

    @Override
    public void hyperLatent(HyperLatent latent, int streamBytes) {
        int x = tile.x() / HYPER_SIZE + latent.x();
        int y = tile.y() / HYPER_SIZE + latent.y();
        set(Latents.Part.Z, latent.channel(), x, y, latent.value());
        set(Latents.Part.Z_HAT, latent.channel(), x, y, latent.quantised());
        set(Latents.Part.Z_BITS, latent.channel(), x, y, Tally.flooredBits(latent.probability()));
    }

    @Override
    public void serialRun(LatentRun run, RunQuantiser quantiser, int streamBytes) {
        if (loop == Loop.CLOSED) {
            keep(run, quantiser);
        }
    }

    @Override
    public void openRun(LatentRun run, RunQuantiser quantiser) {
        if (loop == Loop.OPEN) {
            keep(run, quantiser);
        }
    }

    private void keep(LatentRun run, RunQuantiser quantiser) {
        for (int i = 0; i < run.length(); i++) {
            int channel = run.firstChannel + i % run.channels;
            int x = tile.x() + run.x(i / run.channels);
            int y = tile.y() + run.y(i / run.channels);
            set(Latents.Part.Y_HAT, channel, x, y, loop == Loop.OPEN ? run.symbols[i] * run.steps[i] : run.yHat(i));
            set(Latents.Part.MEANS, channel, x, y, run.means[i]);
            set(Latents.Part.SCALES, channel, x, y, run.scales[i] * run.steps[i]);
            set(Latents.Part.STEPS, channel, x, y, run.steps[i]);
            set(Latents.Part.SYMBOLS, channel, x, y, run.symbols[i]);
            set(Latents.Part.Y_BITS, channel, x, y, Tally.flooredBits(quantiser.probability(run, i)));
        }
    }

    @Override
    public void openRunWithCodersSymbols(LatentRun run, RunQuantiser quantiser) {}

    @Override
    public void endTile(int streamBytes) {}
}
