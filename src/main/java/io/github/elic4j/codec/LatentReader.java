package io.github.elic4j.codec;

import io.github.elic4j.codec.SerialLoop.Position;
import io.github.elic4j.entropy.Gaussian;
import io.github.elic4j.entropy.RangeDecoder;

/** The decoder's side of the serial loop: it reads the symbols of one tile. */
record LatentReader(Quantization quantization, RangeDecoder in) implements SerialLoop.Symbols {
    @Override
    public int hyper(int x, int y, int channel) {
        return quantization.zTables[channel].decode(in);
    }

    @Override
    public void latents(Position position) {
        for (int i = 0; i < position.symbols.length; i++) {
            position.symbols[i] = Gaussian.table(position.scales[i]).decode(in);
        }
    }
}
