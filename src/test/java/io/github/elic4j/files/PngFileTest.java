package io.github.elic4j.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.github.elic4j.DecodeOptions;
import io.github.elic4j.ElicCodec;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.metadata.Exif;
import io.github.elic4j.testing.Pictures;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.DataBuffer;
import java.awt.image.Raster;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.zip.CRC32;
import javax.imageio.ImageIO;
import javax.imageio.ImageTypeSpecifier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PngFileTest {
    private static final long LIMIT = 100_000;
    private static final int AFTER_HEADER = 33;
    private static final byte[] LINEAR = ByteBuffer.allocate(4).putInt(100_000).array();

    private static byte[] png(BufferedImage image, String type, byte[] data) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ImageIO.write(image, "png", out);
        byte[] plain = out.toByteArray();
        byte[] chunk = Bytes.join(Bytes.of(type), data);
        CRC32 crc = new CRC32();
        crc.update(chunk);
        return ByteBuffer.allocate(plain.length + chunk.length + 8)
                .put(plain, 0, AFTER_HEADER)
                .putInt(data.length)
                .put(chunk)
                .putInt((int) crc.getValue())
                .put(Bytes.from(plain, AFTER_HEADER))
                .array();
    }

    private static byte[] flatPng(int rgb, String type, byte[] data) throws IOException {
        BufferedImage image = new BufferedImage(3, 2, BufferedImage.TYPE_INT_RGB);
        image.setRGB(0, 0, rgb);
        return png(image, type, data);
    }

    private static BufferedImage blank(int width, int height, int bands, int bits) {
        return ImageTypeSpecifier.createInterleaved(
                        ColorSpace.getInstance(bands < 3 ? ColorSpace.CS_GRAY : ColorSpace.CS_sRGB),
                        Arrays.copyOf(new int[] {0, 1, 2, 3}, bands),
                        bits == 8 ? DataBuffer.TYPE_BYTE : DataBuffer.TYPE_USHORT,
                        bands % 2 == 0,
                        false)
                .createBufferedImage(width, height);
    }

    private static int[] samples(Raster raster) {
        return raster.getPixels(0, 0, raster.getWidth(), raster.getHeight(), (int[]) null);
    }

    private static double errorOnScreen(byte[] png) throws IOException {
        ElicCodec codec = ElicCodec.defaults();
        byte[] elic = ElicFiles.encode(codec, png, EncodeOptions.defaults());
        byte[] back = ElicFiles.decode(codec, elic, PictureFormat.PNG, DecodeOptions.defaults());
        return Pictures.distance(
                Picture.read(back, LIMIT).image(), Picture.read(png, LIMIT).image());
    }

    @Test
    void aLinearPhotoLooksAsGoodAsAnOrdinaryOne() throws IOException {
        BufferedImage photo = Pictures.photo(192, 192, BufferedImage.TYPE_3BYTE_BGR);
        BufferedImage linear = blank(192, 192, 3, 16);
        int[] samples = samples(photo.getRaster());
        Arrays.setAll(samples, i -> (int) Math.round(Math.pow(samples[i] / 255.0, 2.2) * 0xffff));
        linear.getRaster().setPixels(0, 0, 192, 192, samples);
        assertThat(errorOnScreen(png(linear, "gAMA", LINEAR)))
                .isLessThan(1.15 * errorOnScreen(png(photo, "sRGB", new byte[1])));
    }

    @ParameterizedTest
    @CsvSource({"1,8", "2,8", "3,8", "4,8", "1,16", "2,16", "3,16", "4,16"})
    void linearSamplesAreWrittenBackLinearAtTheirDepth(int bands, int bits) throws IOException {
        BufferedImage image = blank(64, 4, bands, bits);
        int unit = bits == 8 ? 1 : 0x101;
        int[] samples = new int[256 * bands];
        Arrays.setAll(samples, i -> (i / bands + 50 * (i % bands)) % 256 * unit);
        image.getRaster().setPixels(0, 0, 64, 4, samples);
        byte[] written = PictureTest.written(Picture.read(png(image, "gAMA", LINEAR), LIMIT), PictureFormat.PNG);
        int[] back = samples(ImageIO.read(new ByteArrayInputStream(written)).getRaster());
        assertThat(written).containsSequence(Bytes.join(Bytes.of("gAMA"), LINEAR));
        for (int i = 0; i < samples.length; i++) {
            boolean alpha = bands % 2 == 0 && i % bands == bands - 1;
            assertThat(back[i]).isCloseTo(samples[i], within(alpha ? 0 : unit * 6 / 5));
        }
    }

    @Test
    void aLinearPaletteIsShownThroughItsGamma() throws IOException {
        BufferedImage image = new BufferedImage(1, 1, BufferedImage.TYPE_BYTE_INDEXED);
        image.setRGB(0, 0, 0xff3366cc);
        assertShows(png(image, "gAMA", LINEAR), 124, 170, 231);
    }

    private static void assertShows(byte[] png, int... rgb) throws IOException {
        byte[] shown = Pictures.rgb(Picture.read(png, LIMIT).image());
        for (int band = 0; band < 3; band++) {
            assertThat(shown[band] & 255).isCloseTo(rgb[band], within(1));
        }
    }

    /** Display P3 has sRGB's curve, so its greys stay as they are; sRGB's red is 234, 51, 35 in it. */
    @Test
    void codePointsNameTheColourSpace() throws IOException {
        byte[] displayP3 = {12, 13, 0, 1};
        assertShows(flatPng(0x0c0c0c, "cICP", displayP3), 12, 12, 12);
        assertShows(flatPng(0xea3323, "cICP", displayP3), 255, 0, 0);
        assertShows(flatPng(0xea3323, "cICP", new byte[] {1, 13, 0, 1}), 234, 51, 35);
    }

    /** PQ, HLG, and samples from 16 to 235. */
    @ParameterizedTest
    @ValueSource(strings = {"09100001", "09120001", "01010000"})
    void hdrAndNarrowRangeAreRefused(String codePoints) throws IOException {
        byte[] png = flatPng(0, "cICP", HexFormat.of().parseHex(codePoints));
        assertThatThrownBy(() -> Picture.read(png, LIMIT)).hasMessageContaining("HDR or in a video colour space");
    }

    @Test
    void imageMagicksOwnChunksTurnThePicture() throws IOException {
        byte[] exif = Bytes.join(Bytes.of(Exif.PREFIX), Exif.ofOrientation(6));
        String hex = HexFormat.of().formatHex(exif).replaceAll(".{20}", "$0\n");
        byte[] text = Bytes.of("Raw profile type exif\0\nexif\n      " + exif.length + "\n" + hex + "\n");
        for (byte[] png : new byte[][] {flatPng(0, "tEXt", text), flatPng(0, "orNT", new byte[] {6})}) {
            Picture picture = Picture.read(png, LIMIT);
            assertThat(picture.samples().getWidth()).isEqualTo(2);
            assertThat(picture.metadata().exif()).contains(Exif.ofOrientation(1));
        }
    }
}
