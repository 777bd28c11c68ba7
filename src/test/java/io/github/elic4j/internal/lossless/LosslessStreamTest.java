package io.github.elic4j.internal.lossless;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import java.util.function.IntBinaryOperator;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class LosslessStreamTest {
    @Property(tries = 300, seed = "1")
    void anyPlaneComesBack(
            @ForAll @IntRange(min = 1, max = 70) int width,
            @ForAll @IntRange(min = 1, max = 40) int height,
            @ForAll boolean colour,
            @ForAll boolean thorough,
            @ForAll @IntRange(min = 1, max = 400) int levels,
            @ForAll @IntRange(min = 1, max = 20) int run,
            @ForAll long seed) {
        int channels = colour ? 3 : 1;
        int[] values =
                new SplittableRandom(seed).ints(levels, 0, 1 << 8 * channels).toArray();
        IntBinaryOperator pixel =
                (x, y) -> values[new SplittableRandom(seed + x / run * 1000L + y / (1 + run / 4)).nextInt(levels)];
        byte[] stream = LosslessStream.encode(plane(width, height, pixel), channels, thorough, bytes -> true);
        assertThat(LosslessStream.decode(ByteBuffer.wrap(stream), width, height, channels).pixels)
                .isEqualTo(plane(width, height, pixel).pixels);
    }

    @Example
    void regularPlanesCostLittleAndNoiseLittleMoreThanItself() {
        assertThat(size((x, y) -> 255)).isLessThan(12);
        assertThat(size((x, y) -> x + y >> 1)).isLessThan(4000);
        assertThat(size((x, y) -> (x + 2 * y) % 4 == 0 ? 0 : 200)).isLessThan(100);
        SplittableRandom random = new SplittableRandom(1);
        assertThat(size((x, y) -> random.nextInt(256))).isBetween(65_536, 67_000);
    }

    private static int size(IntBinaryOperator pixel) {
        return LosslessStream.encode(plane(256, 256, pixel), 1, false, bytes -> true).length;
    }

    private static Plane plane(int width, int height, IntBinaryOperator pixel) {
        Plane plane = new Plane(width, height);
        for (int i = 0; i < width * height; i++) {
            plane.pixels[plane.index(i % width, i / width)] = pixel.applyAsInt(i % width, i / width);
        }
        return plane;
    }
}
