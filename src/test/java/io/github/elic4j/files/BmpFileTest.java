package io.github.elic4j.files;

import static io.github.elic4j.testing.Pictures.assertRefused;
import static io.github.elic4j.testing.Pictures.read;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.testing.Pictures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BmpFileTest {
    private static final int[] PALETTE = {0x102030, 0xff0000, 0x00ff00, 0x0000ff};

    /** Three pixels by two, with sizes that are all wrong. */
    private static byte[] bmp(int headerBytes, int bits, int compression, String pixels, int... masks) {
        ByteBuffer out = ByteBuffer.allocate(1 << 10).order(ByteOrder.LITTLE_ENDIAN);
        out.put(Bytes.of("BM")).putInt(7).putInt(0).putInt(0).putInt(headerBytes);
        out.putInt(3).putInt(2).putShort((short) 1).putShort((short) bits);
        out.putInt(compression).putInt(1).position(54);
        Arrays.stream(masks).forEach(out::putInt);
        out.position(Math.max(14 + headerBytes, masks.length > 0 ? out.position() : 0));
        Arrays.stream(PALETTE, 0, bits <= 8 ? 4 : 0).forEach(out::putInt);
        out.putInt(10, out.position()).put(HexFormat.of().parseHex(pixels.replace(" ", "")));
        return Arrays.copyOf(out.array(), out.position());
    }

    private static int[] argb(byte[] file) throws IOException {
        return read(file).getRGB(0, 0, 3, 2, null, 0, 3);
    }

    private static int[] colours(String indices) {
        return indices.chars().map(index -> 0xff000000 | PALETTE[index - '0']).toArray();
    }

    @ParameterizedTest
    @CsvSource({
        "16, 8, 0, 03000100 010203, 123301",
        "64, 4, 0, 30100000 1230, 123301",
        "40, 2, 0, c4000000 6c, 123301",
        "52, 1, 0, 20000000 a0, 101001",
        "108, 24, 0, ff0000 302010 0000ff 000000 0000ff 00ff00 ff0000, 123301",
        "40, 32, 0, ff000001 30201002 0000ff00 0000ff00 00ff0000 ff000000, 123301",
        "40, 8, 1, 0003 03000100 0000 0402, 222301",
        "40, 8, 1, 0103 0002 0101 0102, 002300",
        "40, 8, 1, 0201 0001, 000110",
        "124, 4, 2, 0003 3010 0000 0312, 121301",
        "64, 24, 4, 03ff0000 0000 010000ff 0200ff00, 122333"
    })
    void everyHeaderDepthAndRunIsReadUpToItsLastPixel(
            int headerBytes, int bits, int compression, String pixels, String expected) throws IOException {
        byte[] file = bmp(headerBytes, bits, compression, pixels);
        assertThat(argb(file)).isEqualTo(colours(expected));
        assertRefused(Arrays.copyOf(file, file.length - 1), Reason.TRUNCATED, "truncated");
    }

    @Test
    void rowsMayGoDownAndThePointerToThemMayBeMissing() throws IOException {
        ByteBuffer file = ByteBuffer.wrap(bmp(40, 2, 0, "c4000000 6c")).order(ByteOrder.LITTLE_ENDIAN);
        assertThat(argb(file.putInt(10, 0).putInt(22, -2).array())).isEqualTo(colours("301123"));
    }

    @ParameterizedTest
    @CsvSource({"40, 6", "56, 3", "124, 3"})
    void anAlphaMaskCountsUnlessNoPixelUsesIt(int headerBytes, int compression) throws IOException {
        int[] masks = {0xf00, 0xf0, 0xf, 0xf000};
        assertThat(argb(bmp(headerBytes, 16, compression, "0000 0000 0000 0000 2381 0000 0000", masks)))
                .startsWith(0x88112233, 0);
        assertThat(argb(bmp(headerBytes, 16, compression, "0000 0000 0000 0000 2301 0000 0000", masks)))
                .startsWith(0xff112233, 0xff000000);
    }

    @ParameterizedTest
    @CsvSource({"4, orientation1.jpg", "5, alpha.png"})
    void anEmbeddedFileIsRead(int compression, String name) throws IOException {
        byte[] inner = Files.readAllBytes(Pictures.readable(name));
        assertThat(Pictures.rgb(read(Bytes.join(bmp(40, 0, compression, ""), inner))))
                .isEqualTo(Pictures.rgb(read(inner)));
    }

    @Test
    void whatIsNotReadIsToldFromDamage() {
        assertRefused(bmp(40, 64, 0, "00"), Reason.UNSUPPORTED, "64 bits");
        assertRefused(bmp(64, 1, 3, "00"), Reason.UNSUPPORTED, "compression 3");
        assertRefused(bmp(40, 16, 3, "00".repeat(16), 0xff, 0xf0, 0xf), Reason.DAMAGED, "masks");
    }
}
