package io.github.elic4j.internal.entropy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RangeCoderTest {
    record Coded(float scale, int symbol) {}

    @Provide
    Arbitrary<List<Coded>> messages() {
        Arbitrary<Integer> symbols = Arbitraries.oneOf(
                Arbitraries.integers().between(-3, 3),
                Arbitraries.integers().between(-2000, 2000),
                Arbitraries.integers().between(-SymbolTable.MAX_SYMBOL, SymbolTable.MAX_SYMBOL));
        return Combinators.combine(Arbitraries.floats().between(-1, 1000), symbols)
                .as(Coded::new)
                .list()
                .ofMaxSize(300);
    }

    @Property(seed = "1", tries = 300)
    void anySymbolsComeBack(@ForAll("messages") List<Coded> message) {
        RangeEncoder out = new RangeEncoder();
        message.forEach(coded -> Gaussian.table(Gaussian.index(coded.scale())).encode(out, coded.symbol()));
        RangeDecoder in = new RangeDecoder(ByteBuffer.wrap(out.finish()));
        for (Coded coded : message) {
            assertThat(Gaussian.table(Gaussian.index(coded.scale())).decode(in)).isEqualTo(coded.symbol());
        }
    }

    /** Runs of near-certain ones make runs of 0xff bytes, through which a carry must pass. */
    @Property(seed = "2", tries = 200)
    void skewedBitsComeBack(@ForAll long seed, @ForAll @IntRange(min = 1, max = 65535) int zeroShare) {
        int[] bits = new Random(seed).ints(2000, 0, 50).map(n -> n == 0 ? 0 : 1).toArray();
        RangeEncoder out = new RangeEncoder();
        for (int bit : bits) {
            out.encodeBit(zeroShare, bit);
        }
        RangeDecoder in = new RangeDecoder(ByteBuffer.wrap(out.finish()));
        for (int bit : bits) {
            assertThat(in.decodeBit(zeroShare)).isEqualTo(bit);
        }
    }

    @Property(seed = "3", tries = 200)
    void anyBytesDecodeToSymbolsInRange(@ForAll byte[] bytes) {
        RangeDecoder in = new RangeDecoder(ByteBuffer.wrap(bytes));
        for (int i = 0; i < 200; i++) {
            assertThat(Gaussian.table(Gaussian.index(i / 7f)).decode(in))
                    .isBetween(-SymbolTable.MAX_SYMBOL, SymbolTable.MAX_SYMBOL);
        }
    }

    @ParameterizedTest
    @ValueSource(floats = {0.25f, 1, 7.3f, 150})
    void aStreamIsAsLongAsItsInformation(float scale) {
        Random random = new Random(4);
        RangeEncoder out = new RangeEncoder();
        double bits = 0;
        for (int i = 0; i < 50_000; i++) {
            int symbol = (int) Math.rint(random.nextGaussian() * scale);
            Gaussian.table(Gaussian.index(scale)).encode(out, symbol);
            bits -= Math.log(Gaussian.probability(symbol, scale)) / Math.log(2);
        }
        assertThat(8.0 * out.finish().length).isCloseTo(bits, withinPercentage(0.5));
    }

    @Test
    void nothingTakesNoBytes() {
        assertThat(new RangeEncoder().finish()).isEmpty();
    }

    /** Expected values are those of Python's math.erfc. */
    @ParameterizedTest
    @CsvSource({
        "-1.5, 1.9661051464753108",
        "0, 1.0",
        "0.3, 0.6713732405408726",
        "2.99, 2.3525603080640195e-05",
        "3, 2.2090496998585438e-05",
        "6, 2.1519736712498916e-17"
    })
    void erfcIsAccurate(double x, double expected) {
        assertThat(Gaussian.erfc(x)).isCloseTo(expected, withinPercentage(1e-7));
    }
}
