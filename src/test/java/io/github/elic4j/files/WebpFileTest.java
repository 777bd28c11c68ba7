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
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WebpFileTest {
    private static ByteBuffer file(String name) throws IOException {
        return ByteBuffer.wrap(Files.readAllBytes(Pictures.readable(name))).order(ByteOrder.LITTLE_ENDIAN);
    }

    @ParameterizedTest
    @ValueSource(strings = {"coarse", "fine", "simple-filter", "partitions"})
    void lossyPixelsAreExactlyLibwebps(String name) throws IOException {
        Path file = Pictures.FOLDER.resolve("lossy/" + name + ".webp");
        assertThat(Pictures.rgb(read(Files.readAllBytes(file))))
                .isEqualTo(Pictures.rgb(Samples.read(Path.of(file + ".png"))));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 40, 1 << 20, -1})
    void theSizeOfTheWholeFileMayBeWrong(int size) throws IOException {
        assertThat(Pictures.rgb(read(file("alpha.webp").putInt(4, size).array())))
                .isEqualTo(Pictures.rgb(read(file("alpha.webp").array())));
    }

    @ParameterizedTest
    @ValueSource(strings = {"alpha.webp", "raw-alpha.webp"})
    void aSingleFrameLiesOnItsCanvas(String name) throws IOException {
        byte[] still = file(name).array();
        byte[] frame = Bytes.from(still, 30);
        ByteBuffer out = ByteBuffer.allocate(54 + frame.length).order(ByteOrder.LITTLE_ENDIAN);
        out.put(still, 0, 30).putInt(4, out.capacity() - 8).put(20, (byte) 0x12).put(24, (byte) 49);
        out.put(Bytes.of("ANMF")).putInt(16 + frame.length);
        out.put(Bytes.of("\2\0\0\0\0\0")).put(still, 24, 6).putInt(0).put(frame);
        BufferedImage canvas = read(out.array());
        assertThat(canvas.getWidth()).isEqualTo(50);
        assertThat(canvas.getRGB(0, 0)).isZero();
        assertThat(Pictures.distance(canvas.getSubimage(4, 0, 36, 24), read(still)))
                .isZero();
    }

    @Test
    void reservedFlagsAreIgnored() throws IOException {
        assertThat(Pictures.rgb(read(file("profile.webp").put(21, (byte) 1).array())))
                .isEqualTo(Pictures.rgb(read(file("profile.webp").array())));
    }

    @ParameterizedTest
    @CsvSource({"lossy.webp, 'VP8 '", "profile.webp, VP8L"})
    void aPictureThatBreaksOffInASoundFileIsRefused(String name, String chunk) throws IOException {
        ByteBuffer file = file(name);
        int at = Bytes.text(file.array(), 0, file.limit()).indexOf(chunk);
        int length = file.getInt(at + 4) - 20;
        file.putInt(at + 4, length).putInt(4, at + length);
        assertRefused(Arrays.copyOf(file.array(), at + 8 + length), Reason.TRUNCATED, "truncated");
    }
}
