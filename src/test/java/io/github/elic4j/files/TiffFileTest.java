package io.github.elic4j.files;

import static io.github.elic4j.testing.Pictures.assertRefused;
import static io.github.elic4j.testing.Pictures.read;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.internal.metadata.Ifd;
import io.github.elic4j.testing.Pictures;
import io.github.elic4j.testing.TiffBuilder;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TiffFileTest {
    private static TiffBuilder grey() {
        return new TiffBuilder(1, 8, i -> i);
    }

    private static void assertRead(TiffBuilder tiff) throws IOException {
        assertThat(Pictures.rgb(read(tiff.bytes())))
                .isEqualTo(Pictures.rgb(read(grey().bytes())))
                .startsWith(0, 0, 0, 1, 1, 1);
    }

    @ParameterizedTest
    @CsvSource({
        "259, 50000, Zstandard",
        "259, 34925, LZMA",
        "259, 34712, JPEG 2000",
        "259, 999, type 999",
        "258, 24, 24-bit grey",
        "262, 32844, photometric type 32844",
        "339, 6, complex",
        "317, 34892, Predictor"
    })
    void aKindThatIsNotReadIsNamed(int tag, int value, String cause) {
        assertRefused(grey().with(259, 32773).with(tag, value).bytes(), Reason.UNSUPPORTED, cause);
    }

    @Test
    void aMissingStripIsNotFilledWithTheHeader() {
        byte[] file = grey().bytes();
        Ifd.first(file).entry(273).set(0);
        assertRefused(file, Reason.UNSUPPORTED, "sparse");
    }

    @Test
    void wrongNumbersBesideWholePixelsArePassedOver() throws IOException {
        assertRead(grey().with(279, 1 << 20));
        assertRead(grey().with(34665, 1 << 20));
        assertRead(grey().with(297, 0, 1).withLink(1 << 20));
        byte[] file = grey().with(270, "a description").bytes();
        ByteBuffer.wrap(file).putInt((int) Ifd.first(file).entry(270).at() + 8, 1 << 20);
        assertThat(Pictures.rgb(read(file))).isEqualTo(Pictures.rgb(read(grey().bytes())));
    }

    @Test
    void aLostPixelOrPageIsRefused() {
        byte[] file = grey().bytes();
        assertRefused(Arrays.copyOf(file, file.length - 1), Reason.TRUNCATED, "truncated");
        assertRefused(grey().withLink(1 << 20).bytes(), Reason.TRUNCATED, "truncated");
    }

    @ParameterizedTest
    @CsvSource({"8, 255", "16, 65535", "32, 4294967295", "-32, 1"})
    void whiteAtZeroTurnsTheGreysAndNotTheAlpha(int bits, double full) throws IOException {
        TiffBuilder tiff = new TiffBuilder(2, bits, i -> i % 2 == 0 ? full / 5 : full * 3 / 5);
        BufferedImage image = read(tiff.with(262, 0).with(338, 2).bytes());
        assertThat(Pictures.rgb(image)).containsOnly(204);
        assertThat(Pictures.alpha(image)).containsOnly(153);
    }

    @Test
    void bandsBeyondAlphaAreRefusedUnlessTheyArePadding() throws IOException {
        String cause = "neither colour nor alpha";
        assertRefused(new TiffBuilder(4, 8, i -> i).with(338, 0).bytes(), Reason.UNSUPPORTED, cause);
        assertRefused(new TiffBuilder(5, 8, i -> i).with(338, 2, 0).bytes(), Reason.UNSUPPORTED, cause);
        assertRefused(new TiffBuilder(3, 16, i -> i).with(262, 1).bytes(), Reason.UNSUPPORTED, cause);
        assertRead(new TiffBuilder(4, 8, i -> i % 4 == 3 ? 255 : i >> 2).with(338, 0));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ImageJ=1.54f\nimages=%d\nchannels=1",
                "{\"shape\": [%d, 30, 40]}",
                "<OME><Image><Pixels SizeC=\"1\" SizeT=\"%d\" SizeX=\"40\" SizeZ=\"1\"/></Image></OME>"
            })
    void aStackBehindOneDirectoryIsRefused(String description) throws IOException {
        assertRefused(grey().with(270, description.formatted(3)).bytes(), Reason.UNSUPPORTED, "3 planes");
        assertRead(grey().with(270, description.formatted(1)));
    }

    @Test
    void soIsAVolume() {
        assertRefused(grey().with(32997, 5).bytes(), Reason.UNSUPPORTED, "5 planes");
        assertRefused(grey().with(33629, 0, 0).bytes(), Reason.UNSUPPORTED, "2 planes");
    }

    @Test
    void aSubDirectoryMayHoldOnlyAPreview() throws IOException {
        assertRefused(grey().withSubDirectory(grey()).bytes(), Reason.UNSUPPORTED, "2 pages");
        assertRefused(grey().withSubDirectory(grey().with(254, 4)).bytes(), Reason.UNSUPPORTED, "mask");
        assertRefused(grey().withSubDirectory(grey().with(262, 32803)).bytes(), Reason.UNSUPPORTED, "raw");
        assertRead(grey().withSubDirectory(grey().with(254, 1)));
    }

    @Test
    void photoshopsLayersAreRefusedIfThereAreSeveral() throws IOException {
        String start = "Adobe Photoshop Document Data Block\0";
        for (String blocks : new String[] {"8BIMPatt\0\0\0\1....8BIMLayr\0\0\0\2\0\2", "MIB861rL\2\0\0\0\375\377"}) {
            assertRefused(grey().with(37724, start + blocks).bytes(), Reason.UNSUPPORTED, "layers");
        }
        assertRead(grey().with(37724, start + "8BIMLayr\0\0\0\2\377\377"));
    }
}
