package io.github.elic4j;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.elic4j.ImageInfo.Coding;
import io.github.elic4j.testing.Fixtures;
import io.github.elic4j.testing.HardPictures;
import io.github.elic4j.testing.Pictures;
import io.github.elic4j.testing.Samples;
import io.github.elic4j.testing.TinyModel;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Corrections and exact storage: no picture is silently ruined. */
class FallbackTest {
    private static byte[] meetingTheFloor(BufferedImage image, int quality) throws IOException {
        byte[] file = Elic.encode(image, EncodeOptions.quality(quality));
        assertThat(Samples.worstBlock(image, Elic.decode(file)))
                .as("the worst block at quality %d", quality)
                .isGreaterThanOrEqualTo(Samples.floor(quality));
        return file;
    }

    @ParameterizedTest
    @EnumSource
    void hardPatternsMeetTheFloorAloneAndAsAPatch(HardPictures pattern) throws IOException {
        BufferedImage patched = Samples.photo(100, 84);
        patched.getRaster().setRect(41, 27, pattern.picture(20, 20, 1).getRaster());
        for (int quality : new int[] {0, 60, 100}) {
            meetingTheFloor(pattern.picture(50, 37, 1), quality);
            meetingTheFloor(patched, quality);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void correctionsReachAcrossTileBorders(boolean tall) throws IOException {
        BufferedImage image = tall ? Samples.photo(48, 2100) : Samples.photo(2100, 48);
        SplittableRandom random = new SplittableRandom(1);
        for (int at : new int[] {1000, 2030}) {
            image.getRaster()
                    .setRect(
                            tall ? 3 : at,
                            tall ? at : 3,
                            HardPictures.COLOUR_NOISE
                                    .picture(40, 40, random.nextLong())
                                    .getRaster());
        }
        assertThat(Elic.info(meetingTheFloor(image, 80)).coding()).isEqualTo(Coding.CORRECTED);
    }

    @Test
    void greyDitherIsCorrectedInItsOneBand() throws IOException {
        BufferedImage image = Pictures.photo(96, 96, BufferedImage.TYPE_BYTE_GRAY);
        for (int i = 0; i < 40 * 40; i++) {
            image.getRaster().setSample(20 + i % 40, 20 + i / 40, 0, (i + i / 40) % 2 * 255);
        }
        assertThat(Elic.info(meetingTheFloor(image, 60)).coding()).isEqualTo(Coding.CORRECTED);
    }

    @Test
    void invisiblePixelsGetNoCorrections() throws IOException {
        BufferedImage noise = HardPictures.COLOUR_NOISE.picture(128, 64, 1);
        BufferedImage image = Samples.drawn(
                128,
                64,
                BufferedImage.TYPE_INT_ARGB,
                (x, y) -> x < 32 ? Samples.photoPixel(x, y) : x < 64 ? 0 : noise.getRGB(x, y) & 0xffffff);
        assertThat(Elic.info(meetingTheFloor(image, 60)).coding()).isEqualTo(Coding.NETWORK);
    }

    @Test
    void anyOtherModelIsHeldToTheFloorOfQuality60() throws IOException {
        ElicCodec codec = ElicCodec.builder()
                .model(Fixtures.model(TinyModel.create(false)))
                .build();
        BufferedImage image = Samples.photo(1040, 1030);
        byte[] file = codec.encode(image);
        assertThat(Elic.info(file).coding()).isEqualTo(Coding.CORRECTED);
        assertThat(Samples.worstBlock(image, codec.decode(file))).isBetween(Samples.floor(60), Samples.floor(60) + 1);
    }

    @Test
    void fewColoursAndTinyPicturesAreExact() throws IOException {
        for (BufferedImage image : new BufferedImage[] {
            HardPictures.ORDERED_DITHER.picture(200, 100, 1), HardPictures.DOTS.picture(99, 99, 1), Samples.photo(2, 1)
        }) {
            byte[] file = Elic.encode(image);
            assertThat(Elic.info(file).coding()).isEqualTo(Coding.EXACT);
            assertThat(Elic.info(file).modelHash()).isEmpty();
            assertThat(Pictures.rgb(Elic.decode(file))).isEqualTo(Pictures.rgb(image));
        }
    }

    @Test
    void networkOnlyTurnsBothOff() throws IOException {
        BufferedImage image = HardPictures.RANDOM_DITHER.picture(48, 48, 1);
        byte[] file = Elic.encode(image, EncodeOptions.defaults().withNetworkOnly(true));
        assertThat(Elic.info(file).coding()).isEqualTo(Coding.NETWORK);
        assertThat(Samples.worstBlock(image, Elic.decode(file))).isLessThan(Samples.floor(60));
    }

    @Test
    void aScreenshotOfFewColoursIsSmallerThanItsPng() throws IOException {
        Path png = Fixtures.outsideImages("screens").resolve("windows95.png");
        assertThat((long) meetingTheFloor(Samples.read(png), 60).length).isLessThan(Files.size(png));
    }
}
