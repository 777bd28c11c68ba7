package io.github.elic4j;

import static io.github.elic4j.testing.Forger.bytes;
import static io.github.elic4j.testing.Forger.sealed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.sun.management.ThreadMXBean;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.testing.Fixtures;
import io.github.elic4j.testing.HardPictures;
import io.github.elic4j.testing.Pictures;
import io.github.elic4j.testing.TinyModel;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.DeflaterInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class BadInputTest {
    private static final String START = "8e4c494301";
    private static final String EXACT = START + "20";
    private static final String EXACT_WITH_CHUNKS = START + "60";
    private static final String BUNDLED = "1770" + ElicModel.bundled().hash();

    private static ElicException refusal(Reason reason, Executable call) {
        ElicException refusal = assertThrows(ElicException.class, call);
        assertThat(refusal.reason()).as(refusal.getMessage()).isEqualTo(reason);
        return refusal;
    }

    private static ElicException refusal(Reason reason, byte[] file) {
        return refusal(reason, () -> Elic.decode(file));
    }

    private static List<byte[]> smallFiles() throws IOException {
        EncodeOptions tagged =
                EncodeOptions.quality(10).withMetadata(Metadata.none().withXmp(new byte[100]));
        return List.of(
                Elic.encode(Pictures.photo(40, 30, BufferedImage.TYPE_INT_RGB)),
                Elic.encode(HardPictures.GREY_NOISE.picture(1030, 2, 1), tagged.withNetworkOnly(true)),
                Elic.encode(HardPictures.COLOUR_NOISE.picture(16, 16, 1), tagged),
                Elic.encode(new BufferedImage(1030, 130, BufferedImage.TYPE_INT_ARGB)));
    }

    @Test
    void everyTruncationIsRefused() throws IOException {
        for (byte[] file : smallFiles()) {
            for (int length = 1; length < file.length; length++) {
                refusal(Reason.TRUNCATED, Arrays.copyOf(file, length));
            }
        }
    }

    @Test
    void everyFlippedBitIsRefusedAndNeverReadsAsAnotherModel() throws IOException {
        for (byte[] file : smallFiles()) {
            for (int bit = 0; bit < 8 * file.length; bit++) {
                byte[] damaged = file.clone();
                damaged[bit / 8] ^= (byte) (1 << bit % 8);
                assertThat(assertThrows(ElicException.class, () -> Elic.decode(damaged))
                                .reason())
                        .isNotEqualTo(Reason.WRONG_MODEL);
            }
        }
    }

    @Test
    void otherDataIsNotElic() {
        refusal(Reason.NOT_ELIC, new byte[0]);
        refusal(Reason.NOT_ELIC, bytes("89504e470d0a1a0a"));
        assertThat(Elic.isElic(bytes("8e4c49"))).isFalse();
        assertThat(Elic.isElic(bytes(START))).isTrue();
    }

    @Test
    void featuresOfLaterReleasesAreNamed() {
        assertThat(refusal(Reason.NEWER_VERSION, bytes("8e4c494303"))).hasMessageContaining("version 3");
        // Version 1 has no trellis.
        refusal(
                Reason.NEWER_VERSION,
                sealed(bytes(START, "80", 1, 1, "400000", ElicModel.bundled().hash(), 0)));
        refusal(Reason.NEWER_VERSION, sealed(bytes(START, "28", 1, 1, "40", 0)));
        assertThat(refusal(Reason.NEWER_VERSION, sealed(bytes(EXACT_WITH_CHUNKS, 1, 1, "40", "0109", 1, "00", 0))))
                .hasMessageContaining("type 9");
    }

    @Test
    void anUnknownOptionalChunkIsSkipped() throws IOException {
        byte[] file = sealed(bytes(EXACT_WITH_CHUNKS, 3, 2, "40", "0189", 1, "00", 0));
        assertThat(Elic.decode(file).getWidth()).isEqualTo(3);
        assertThat(Elic.metadata(file)).isEqualTo(Metadata.none());
    }

    @Test
    void anotherModelIsNamedBesideOurs() throws IOException {
        ElicModel tiny = Fixtures.model(TinyModel.create(false));
        byte[] file = ElicCodec.builder()
                .model(tiny)
                .build()
                .encode(
                        Pictures.photo(20, 20, BufferedImage.TYPE_INT_RGB),
                        EncodeOptions.defaults().withNetworkOnly(true));
        assertThat(refusal(Reason.WRONG_MODEL, file))
                .hasMessageContainingAll(tiny.hash(), ElicModel.bundled().hash());
        assertThat(ElicCodec.builder().alsoDecodeWith(tiny).build().decode(file).getWidth())
                .isEqualTo(20);
    }

    @Test
    void aBadModelFileIsNamed() {
        Path photo = Path.of("testdata/photos/camera.png");
        assertThat(refusal(Reason.BAD_MODEL, () -> ElicModel.load(photo))).hasMessageStartingWith(photo + ": ");
    }

    @Test
    void aSingleRateModelHasNoQuality() {
        ElicCodec codec = ElicCodec.builder()
                .model(Fixtures.model(TinyModel.create(false)))
                .build();
        BufferedImage image = new BufferedImage(4, 4, BufferedImage.TYPE_INT_RGB);
        assertThat(refusal(Reason.UNSUPPORTED, () -> codec.encode(image, EncodeOptions.quality(60))))
                .hasMessageContaining("single rate");
    }

    @Test
    void thePixelLimitCountsThePadding() throws IOException {
        BufferedImage thin = new BufferedImage(1, 100, BufferedImage.TYPE_INT_RGB);
        byte[] file = ElicCodec.builder().maxPixels(16 * 112).build().encode(thin);
        ElicCodec strict = ElicCodec.builder().maxPixels(16 * 112 - 1).build();
        refusal(Reason.TOO_LARGE, () -> strict.encode(thin));
        assertThat(refusal(Reason.TOO_LARGE, () -> strict.decode(file))).hasMessageContainingAll("1x100", "1792");
    }

    @Test
    void hostileSizesAreRefusedWithoutAllocating() throws IOException {
        ElicCodec unlimited = ElicCodec.builder().maxPixels(Long.MAX_VALUE).build();
        // Loads the classes and the model, which are not what is counted.
        Elic.decode(smallFiles().get(0));
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();

        refusal(Reason.TOO_LARGE, bytes(EXACT, 16_001, 16_000, "40"));
        refusal(Reason.TOO_LARGE, bytes(EXACT, 1, 1 << 24, "40"));
        refusal(Reason.DAMAGED, bytes(EXACT, 0, 1, "40"));
        refusal(Reason.DAMAGED, bytes(EXACT, "ffffffff07", 1, "40"));
        for (String tile : List.of("00", "04", "0a", "84", "ff")) {
            refusal(Reason.DAMAGED, sealed(bytes(EXACT, 100, 100, tile)));
        }
        refusal(Reason.TRUNCATED, bytes(EXACT, 16_000, 16_000, "08", 5, 5));
        refusal(Reason.TRUNCATED, bytes(EXACT, 10, 10, "40", (1 << 28) - 1, "0000"));
        refusal(Reason.TRUNCATED, bytes(EXACT_WITH_CHUNKS, 10, 10, "40", "0101", 16 << 20, "00"));
        refusal(
                Reason.DAMAGED,
                sealed(bytes(
                        START, "00", 10, 10, "40", "2711", ElicModel.bundled().hash())));
        refusal(Reason.TOO_LARGE, () -> unlimited.decode(bytes(EXACT, 1 << 24, 1 << 24, "08")));
        assertThat(refusal(Reason.TOO_LARGE, () -> unlimited.decode(sealed(bytes(EXACT, 30_000, 30_000, "80")))))
                .hasMessageContaining("BufferedImage");

        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(16 << 20);
    }

    @Test
    void aRegionOfAVeryWidePictureDecodes() throws IOException {
        byte[] wide = sealed(bytes(START, "00", 1_000_000, 16, "80", BUNDLED));
        DecodeOptions corner = DecodeOptions.defaults().withRegion(0, 0, 20, 10);
        assertThat(Elic.decode(wide, corner).getWidth()).isEqualTo(20);
    }

    @Test
    void aChunkCannotInflateWithoutBound() throws IOException {
        byte[] bomb = new DeflaterInputStream(new ByteArrayInputStream(new byte[(16 << 20) + 1])).readAllBytes();
        byte[] file = sealed(bytes(EXACT_WITH_CHUNKS, 1, 1, "40", "01c3", bomb.length, bomb, 0));
        refusal(Reason.TOO_LARGE, () -> Elic.metadata(file));
        refusal(Reason.TOO_LARGE, () -> ElicCodec.defaults().verify(file));
    }

    @Test
    void aProfileThatCannotBeAppliedIsRefusedWhenEncoding() throws IOException {
        BufferedImage image = Pictures.photo(8, 8, BufferedImage.TYPE_INT_RGB);
        Metadata garbage = Metadata.none().withIccProfile(new byte[200]);
        refusal(
                Reason.DAMAGED,
                () -> Elic.encode(image, EncodeOptions.defaults().withMetadata(garbage)));
    }

    @Test
    void aRegionMustLieInside() throws IOException {
        byte[] file = smallFiles().get(0);
        refusal(
                Reason.UNSUPPORTED,
                () -> Elic.decode(file, DecodeOptions.defaults().withRegion(30, 0, 11, 1)));
        refusal(
                Reason.UNSUPPORTED,
                () -> Elic.decode(file, DecodeOptions.defaults().withRegion(1, 1, 1, Integer.MAX_VALUE)));
    }
}
