package io.github.elic4j.files;

import static io.github.elic4j.testing.Pictures.assertRefused;
import static io.github.elic4j.testing.Pictures.read;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.testing.Pictures;
import io.github.elic4j.testing.Samples;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GifFileTest {
    private static final int WIDTH = 70;

    /** Without a palette, so that an index is a grey. Each pixel has its own code, and the table is never cleared. */
    private static byte[] gif(int height, boolean interlaced, int[] rows) {
        ByteBuffer out = ByteBuffer.allocate(1 << 16).order(ByteOrder.LITTLE_ENDIAN);
        out.put(Bytes.of("GIF89a")).putInt(WIDTH | height << 16).put(Bytes.of("\0\0\0,"));
        out.putInt(0)
                .putInt(WIDTH | height << 16)
                .put((byte) (interlaced ? 0x40 : 0))
                .put((byte) 8);
        long bits = 256;
        int count = 9;
        for (int i = 0; i < rows.length * WIDTH; i++) {
            bits |= (long) grey(i % WIDTH, rows[i / WIDTH]) << count;
            count += Math.min(12, 32 - Integer.numberOfLeadingZeros(257 + i));
            for (; count >= 8; count -= 8, bits >>= 8) {
                out.put((byte) 1).put((byte) bits);
            }
        }
        out.put((byte) 1).put((byte) bits).put(Bytes.of("\0;"));
        return Arrays.copyOf(out.array(), out.position());
    }

    private static byte[] gif(int height) {
        return gif(height, false, IntStream.range(0, height).toArray());
    }

    private static int grey(int x, int y) {
        return (3 * x + 17 * y) & 255;
    }

    private static void assertWhole(byte[] file, int height) throws IOException {
        BufferedImage expected =
                Samples.drawn(WIDTH, height, BufferedImage.TYPE_INT_RGB, (x, y) -> grey(x, y) * 0x010101);
        assertThat(Pictures.rgb(read(file))).isEqualTo(Pictures.rgb(expected));
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "0 1", "0 2 1", "0 2 1 3", "0 4 2 1 3", "0 8 4 2 6 1 3 5 7"})
    void interlacedRowsFindTheirPlacesAtAnyHeight(String order) throws IOException {
        int[] rows = Arrays.stream(order.split(" ")).mapToInt(Integer::parseInt).toArray();
        assertWhole(gif(rows.length, true, rows), rows.length);
    }

    @Test
    void aFullTableNeedNotBeCleared() throws IOException {
        assertWhole(gif(80), 80);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ";", "\0", "\0\0\0;", "\0sent, with thanks!", "\0!\376\40a comment, cut"})
    void anythingMayStandInPlaceOfTheEnding(String ending) throws IOException {
        byte[] file = gif(5);
        assertWhole(Bytes.join(Arrays.copyOf(file, file.length - 2), Bytes.of(ending)), 5);
    }

    @Test
    void aFrameThatLacksRowsIsRefused() {
        assertRefused(gif(5, false, new int[] {0, 1, 2, 3}), Reason.DAMAGED, "before the last pixel");
        assertRefused(Arrays.copyOf(gif(5), 300), Reason.TRUNCATED, "truncated");
    }

    @Test
    void aSecondFrameIsNotMissedBehindStrayBytesOrACut() {
        byte[] file = gif(5);
        byte[] announced = Bytes.join(Arrays.copyOf(file, file.length - 1), Bytes.of("x;!\371\4\0\0\0\0\0"));
        assertRefused(announced, Reason.TRUNCATED, "truncated");
        assertRefused(Bytes.join(announced, Bytes.from(file, 13)), Reason.UNSUPPORTED, "2 frames");
    }
}
