package io.github.elic4j;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.elic4j.ImageInfo.Coding;
import io.github.elic4j.rate.Metrics;
import io.github.elic4j.testing.Pictures;
import io.github.elic4j.testing.Samples;
import java.awt.color.ColorSpace;
import java.awt.color.ICC_ColorSpace;
import java.awt.color.ICC_Profile;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RoundTripTest {
    private static final EncodeOptions NETWORK_ONLY = EncodeOptions.defaults().withNetworkOnly(true);

    @ParameterizedTest
    @CsvSource({
        "1,1,1",
        "1,65,1",
        "65,1,1",
        "63,64,1",
        "129,129,1",
        "400,500,1",
        "1024,17,1",
        "1025,17,2",
        "17,1025,2",
        "1041,1030,4"
    })
    void anySizeGoesThroughTheNetwork(int width, int height, int tiles) throws IOException {
        BufferedImage image = Samples.photo(width, height);
        byte[] file = Elic.encode(image, NETWORK_ONLY);
        assertThat(Metrics.psnr(image, Elic.decode(file))).isGreaterThan(32);
        ImageInfo info = Elic.info(file);
        assertThat(new int[] {info.width(), info.height(), info.tiles()}).containsExactly(width, height, tiles);
        assertThat(info.fileBytes()).isEqualTo(file.length);
        if (tiles == 1) {
            assertThat(file.length - info.payloadBytes()).isLessThanOrEqualTo(24);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13})
    void everyStandardTypeComesBack(int type) throws IOException {
        BufferedImage image = Pictures.photo(70, 50, type);
        BufferedImage back = Elic.decode(Elic.encode(image));
        assertThat(Samples.worstBlock(image, back)).isGreaterThanOrEqualTo(Samples.floor(60));
        assertThat(Metrics.psnr(image, back)).isGreaterThan(30);
        assertThat(back.getColorModel().hasAlpha())
                .isEqualTo(image.getColorModel().hasAlpha());

        BufferedImage part = image.getSubimage(9, 5, 40, 33);
        BufferedImage copy = new BufferedImage(
                part.getColorModel(),
                part.getRaster().createCompatibleWritableRaster(),
                part.isAlphaPremultiplied(),
                null);
        copy.getRaster().setRect(part.getRaster());
        assertThat(Elic.encode(part)).isEqualTo(Elic.encode(copy));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void flatGreyKeepsItsValueAndItsOneBand(boolean networkOnly) throws IOException {
        BufferedImage image = new BufferedImage(64, 64, BufferedImage.TYPE_BYTE_GRAY);
        int[] samples = new int[64 * 64];
        Arrays.fill(samples, 128);
        image.getRaster().setPixels(0, 0, 64, 64, samples);
        BufferedImage back =
                Elic.decode(Elic.encode(image, EncodeOptions.defaults().withNetworkOnly(networkOnly)));
        assertThat(back.getType()).isEqualTo(BufferedImage.TYPE_BYTE_GRAY);
        int tolerance = networkOnly ? 3 : 0;
        assertThat(Arrays.stream(back.getRaster().getPixels(0, 0, 64, 64, samples)))
                .allMatch(sample -> Math.abs(sample - 128) <= tolerance);
    }

    @Test
    void rgbWithoutColourGainsNoneAndStaysRgb() throws IOException {
        BufferedImage image = Samples.drawn(
                90, 70, BufferedImage.TYPE_INT_RGB, (x, y) -> (Samples.photoPixel(x, y) & 255) * 0x010101);
        byte[] file = Elic.encode(image);
        assertThat(Elic.info(file).coding()).isEqualTo(Coding.NETWORK);
        BufferedImage back = Elic.decode(file);
        assertThat(back.getType()).isEqualTo(BufferedImage.TYPE_3BYTE_BGR);
        assertThat(Arrays.stream(back.getRGB(0, 0, 90, 70, null, 0, 90)))
                .allMatch(pixel -> (pixel & 0xffffff) == (pixel & 255) * 0x010101);
        assertThat(Metrics.psnr(image, back)).isGreaterThan(33);
    }

    @Test
    void aProfileAddsNoColourToGreys() throws IOException {
        BufferedImage ramp = Samples.drawn(256, 1, BufferedImage.TYPE_INT_RGB, (x, y) -> x * 0x010101);
        Metadata wide = Metadata.none().withIccProfile(Pictures.profile("wide"));
        BufferedImage back =
                Elic.decode(Elic.encode(ramp, EncodeOptions.defaults().withMetadata(wide)));
        assertThat(Arrays.stream(back.getRGB(0, 0, 256, 1, null, 0, 256)))
                .allMatch(pixel -> (pixel & 0xffffff) == (pixel & 255) * 0x010101);
    }

    @Test
    void infoLoadsNoModelAndFewClasses() throws Exception {
        List<String> loaded = new ArrayList<>();
        URL classes = Elic.class.getProtectionDomain().getCodeSource().getLocation();
        try (URLClassLoader loader = new URLClassLoader(new URL[] {classes}, ClassLoader.getPlatformClassLoader()) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                loaded.add(name);
                return super.findClass(name);
            }
        }) {
            loader.loadClass(Elic.class.getName())
                    .getMethod("info", Path.class)
                    .invoke(null, Path.of("testdata/format/profile.elic"));
        }
        assertThat(loaded)
                .contains(ImageInfo.class.getName())
                .hasSizeLessThan(30)
                .noneMatch(name -> name.matches(".*(Network|Tensor|Model|Pixel|Coder|\\.engine\\.).*"));
    }

    @Test
    void alphaIsExactAcrossStripsAndTiles() throws IOException {
        int[] levels = {0, 1, 128, 255};
        BufferedImage image = Samples.drawn(1030, 140, BufferedImage.TYPE_INT_ARGB, (x, y) -> {
            int alpha = y < 128 ? Samples.photoPixel(y, x) >> 8 : levels[(x / 3 + y) % 4];
            return alpha << 24 | Samples.photoPixel(x, y) & 0xffffff;
        });
        assertThat(Pictures.alpha(Elic.decode(Elic.encode(image)))).isEqualTo(Pictures.alpha(image));
    }

    @Test
    void metadataComesBackByteForByte() throws IOException {
        Metadata metadata = Metadata.none()
                .withExif(new byte[] {'I', 'I', 42, 0})
                .withXmp("<rdf:li/>".repeat(500).getBytes(StandardCharsets.UTF_8));
        BufferedImage image = Samples.photo(30, 30);
        byte[] file = Elic.encode(image, EncodeOptions.defaults().withMetadata(metadata));
        assertThat(Elic.metadata(file)).isEqualTo(metadata);
        assertThat(file.length).isLessThan(Elic.encode(image).length + 100);
        ImageInfo info = Elic.info(file);
        assertThat(new boolean[] {info.hasIccProfile(), info.hasExif(), info.hasXmp()})
                .containsExactly(false, true, true);
    }

    @ParameterizedTest
    @ValueSource(ints = {BufferedImage.TYPE_3BYTE_BGR, BufferedImage.TYPE_BYTE_GRAY})
    void aProfileIsAppliedUnlessTheStoredSamplesAreAskedFor(int type) throws IOException {
        byte[] linear = ICC_Profile.getInstance(ColorSpace.CS_LINEAR_RGB).getData();
        BufferedImage image = new BufferedImage(1, 1, type);
        image.getRaster().setPixel(0, 0, new int[] {128, 128, 128});
        byte[] file = Elic.encode(
                image, EncodeOptions.defaults().withMetadata(Metadata.none().withIccProfile(linear)));
        assertThat(Elic.decode(file).getRaster().getSample(0, 0, 0)).isBetween(187, 189);

        BufferedImage stored = Elic.decode(file, DecodeOptions.defaults().withStoredProfile(true));
        assertThat(stored.getRaster().getSample(0, 0, 0)).isEqualTo(128);
        assertThat(stored.getColorModel().getColorSpace()).isInstanceOf(ICC_ColorSpace.class);
        assertThat(Elic.decode(Elic.encode(stored)).getRaster().getSample(0, 0, 0))
                .isBetween(187, 189);
    }

    @Test
    void infoNeedsOnlyTheHeader() throws IOException {
        byte[] file = Elic.encode(Samples.read(Path.of("testdata/photos/chelsea.png")), EncodeOptions.quality(12.345));
        ImageInfo info = Elic.info(Arrays.copyOf(file, 24));
        assertThat(info).isEqualTo(Elic.info(file));
        assertThat(info.quality()).hasValue(12.35);
        assertThat(info.modelHash()).hasValue(ElicModel.perceptual().hash());
    }
}
