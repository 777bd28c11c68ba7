package io.github.elic4j.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.elic4j.DecodeOptions;
import io.github.elic4j.ElicCodec;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.Metadata;
import io.github.elic4j.internal.metadata.Ifd;
import io.github.elic4j.internal.pixels.PixelWriter;
import io.github.elic4j.rate.Metrics;
import io.github.elic4j.testing.Pictures;
import io.github.elic4j.testing.Samples;
import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JpegOutputTest {
    private static final ElicCodec CODEC = ElicCodec.defaults();

    private static byte[] jpeg(byte[] elic, JpegOptions options) throws IOException {
        return ElicFiles.decode(CODEC, elic, options, DecodeOptions.defaults());
    }

    private static BufferedImage shown(byte[] jpeg) throws IOException {
        return Picture.read(jpeg, Long.MAX_VALUE).image();
    }

    @Test
    void theDefaultIsFarSmallerThanACopyForEditing() throws IOException {
        byte[] elic = CODEC.encode(Samples.photo(300, 200));
        byte[] usual = ElicFiles.decode(CODEC, elic, PictureFormat.JPEG, DecodeOptions.defaults());
        byte[] best = jpeg(elic, JpegOptions.defaults().withQuality(95));
        assertThat(usual).isEqualTo(jpeg(elic, JpegOptions.defaults())).hasSizeLessThan(best.length / 2);
        assertThat(Metrics.psnr(CODEC.decode(elic), shown(usual))).isGreaterThan(32);
        assertThat(Metrics.psnr(CODEC.decode(elic), shown(best))).isGreaterThan(40);
    }

    @ParameterizedTest
    @CsvSource({"false, none", "true, none", "false, wide", "true, grey"})
    void theBackgroundShowsAsTheColourAskedFor(boolean grey, String profile) throws IOException {
        PixelWriter clear = new PixelWriter(16, 16, grey, true);
        Metadata metadata = Metadata.none().withIccProfile(profile.equals("none") ? null : Pictures.profile(profile));
        byte[] elic = CODEC.encode(clear.image(), EncodeOptions.defaults().withMetadata(metadata));
        assertThatThrownBy(() -> jpeg(elic, JpegOptions.defaults())).hasMessageContaining("background");
        for (Color colour : List.of(new Color(0xd08040), new Color(0x606060))) {
            byte[] rgb = Pictures.rgb(shown(jpeg(elic, new JpegOptions(100, colour))));
            assertThat(new double[] {rgb[0] & 255, rgb[1] & 255, rgb[2] & 255})
                    .containsExactly(
                            new double[] {colour.getRed(), colour.getGreen(), colour.getBlue()}, Offset.offset(3.0));
        }
    }

    @Test
    void aSmallerOrCutPictureStatesItsOwnSize() throws IOException {
        // The main directory has the width and a link to EXIF's, which has both sides.
        byte[] exif = HexFormat.of()
                .parseHex("4d4d002a00000008" + "0002" + "010000040000000100000040" + "876900040000000100000026"
                        + "00000000" + "0002" + "a00200040000000100000040" + "a00300030000000100300000" + "00000000");
        String xmp = "<x xmlns:e='http://ns.adobe.com/exif/1.0/' e:PixelXDimension='%d' e:PixelYDimension='%d'/>";
        byte[] elic = CODEC.encode(
                Samples.photo(64, 48),
                EncodeOptions.defaults()
                        .withMetadata(Metadata.none()
                                .withExif(exif)
                                .withXmp(xmp.formatted(64, 48).getBytes(UTF_8))));
        DecodeOptions whole = DecodeOptions.defaults();
        for (DecodeOptions options :
                List.of(whole.withFit(16, 16), whole.withSubsampling(4), whole.withRegion(1, 2, 16, 12))) {
            Metadata written = Picture.read(ElicFiles.decode(CODEC, elic, PictureFormat.JPEG, options), Long.MAX_VALUE)
                    .metadata();
            Ifd main = Ifd.first(written.exif().orElseThrow());
            assertThat(List.of(
                            main.number(0x100, 0),
                            main.at(0x26).number(0xa002, 0),
                            main.at(0x26).number(0xa003, 0)))
                    .containsExactly(16L, 16L, 12L);
            assertThat(written.xmp().map(packet -> new String(packet, UTF_8)).orElse(null))
                    .isEqualTo(options.region().isPresent() ? null : xmp.formatted(16, 12));
        }
    }
}
