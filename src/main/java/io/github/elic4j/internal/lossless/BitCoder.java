package io.github.elic4j.internal.lossless;

import io.github.elic4j.internal.entropy.RangeDecoder;
import io.github.elic4j.internal.entropy.RangeEncoder;

/**
 * Either direction of the range coder behind one face, so that a model is written once. Each call takes the value to
 * write and returns the value that was written or read; a decoder ignores the argument.
 */
public sealed interface BitCoder {
    /** One bit, given the share of {@link RangeEncoder#TOTAL} that a 0 has. */
    int bit(int zeroShare, int bit);

    /** A number of up to 16 bits, all values equally likely. */
    int uniform(int bits, int value);

    record Writing(RangeEncoder out) implements BitCoder {
        @Override
        public int bit(int zeroShare, int bit) {
            out.encodeBit(zeroShare, bit);
            return bit;
        }

        @Override
        public int uniform(int bits, int value) {
            int size = RangeEncoder.TOTAL >> bits;
            out.encode(value * size, size);
            return value;
        }
    }

    record Reading(RangeDecoder in) implements BitCoder {
        @Override
        public int bit(int zeroShare, int bit) {
            return in.decodeBit(zeroShare);
        }

        @Override
        public int uniform(int bits, int ignored) {
            int size = RangeEncoder.TOTAL >> bits;
            int value = in.peek() >> RangeEncoder.PRECISION - bits;
            in.consume(value * size, size);
            return value;
        }
    }
}
