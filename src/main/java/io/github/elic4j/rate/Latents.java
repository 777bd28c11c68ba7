package io.github.elic4j.rate;

import io.github.elic4j.internal.model.Safetensors;
import io.github.elic4j.internal.model.Tensor;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/**
 * All that one loop knows of a picture's latents. Immutable: {@link #get} gives copies, to edit at will.
 *
 * <pre>{@code
 * Latents latents = estimator.latents(image, EncodeOptions.quality(50), Loop.CLOSED);
 * LatentMap yHat = latents.get(Latents.Part.Y_HAT);
 * yHat.set(0, 3, 4, 0);
 * BufferedImage edited = latents.picture(yHat);
 * }</pre>
 */
public final class Latents {
    /** In a safetensors file each goes by its name in lower case. */
    public enum Part {
        /** What g_a made. */
        Y,
        /** What g_s reads. */
        Y_HAT,
        /** μ. */
        MEANS,
        /** σ, in the units of y and before its floor of 0.11 Δ. */
        SCALES,
        /** Δ. */
        STEPS,
        /** The whole numbers in the stream; in the open loop, round(y / Δ). */
        SYMBOLS,
        /** What each latent of y costs. */
        Y_BITS,
        /** What h_a made. */
        Z,
        Z_HAT,
        Z_BITS
    }

    /** g_s, for the picture and the quality that these latents are of. */
    interface Synthesis {
        BufferedImage of(LatentMap yHat) throws IOException;
    }

    private final Map<Part, LatentMap> maps;
    private final Synthesis synthesis;

    Latents(Map<Part, LatentMap> maps, Synthesis synthesis) {
        this.maps = maps;
        this.synthesis = synthesis;
    }

    public LatentMap get(Part part) {
        return own(part).copy();
    }

    private LatentMap own(Part part) {
        return Objects.requireNonNull(maps.get(part));
    }

    /** Of y and z together: an estimate's {@code serialBits} in the closed loop, and its {@code proxyBits} in the open one. */
    public double bits() {
        return own(Part.Y_BITS).sum() + own(Part.Z_BITS).sum();
    }

    /**
     * The RGB picture that g_s makes of a ŷ. The closed loop's own gives the pixels of a decoded file that was made by the network alone.
     *
     * @throws IllegalArgumentException if the map has not the shape of this picture's y
     */
    public BufferedImage picture(LatentMap yHat) throws IOException {
        if (!Arrays.equals(shape(yHat), shape(own(Part.Y)))) {
            throw new IllegalArgumentException("this picture's latents have the shape "
                    + Arrays.toString(shape(own(Part.Y))) + ", not " + Arrays.toString(shape(yHat)));
        }
        return synthesis.of(yHat);
    }

    /** Writes every part as float32 of shape [1, channels, height, width], and leaves the stream open. */
    public void writeSafetensors(OutputStream out) throws IOException {
        Map<String, Tensor> tensors = new HashMap<>();
        maps.forEach(
                (part, map) -> tensors.put(part.name().toLowerCase(Locale.ROOT), Tensor.of(map.toArray(), shape(map))));
        new Safetensors(tensors, Map.of()).write(out);
    }

    private static int[] shape(LatentMap map) {
        return new int[] {1, map.channels(), map.height(), map.width()};
    }
}
