package io.github.elic4j.internal.pixels;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.elic4j.testing.Pictures;
import java.awt.Transparency;
import java.awt.color.ColorSpace;
import java.awt.color.ICC_Profile;
import java.awt.image.BandedSampleModel;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.DirectColorModel;
import java.awt.image.IndexColorModel;
import java.awt.image.PixelInterleavedSampleModel;
import java.awt.image.Raster;
import java.awt.image.SampleModel;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PixelReaderTest {
    private static final ColorSpace SRGB = ColorSpace.getInstance(ColorSpace.CS_sRGB);

    private static ColorModel components(ColorSpace space, boolean alpha, boolean premultiplied, int type) {
        return new ComponentColorModel(
                space, alpha, premultiplied, alpha ? Transparency.TRANSLUCENT : Transparency.OPAQUE, type);
    }

    private static BufferedImage of(ColorModel model, SampleModel layout) {
        return new BufferedImage(model, Raster.createWritableRaster(layout, null), model.isAlphaPremultiplied(), null);
    }

    private static BufferedImage of(ColorModel model) {
        return of(model, model.createCompatibleSampleModel(21, 9));
    }

    static List<BufferedImage> colourImages() {
        List<BufferedImage> images = new ArrayList<>();
        for (int type = 1; type <= 13; type++) {
            if (type != BufferedImage.TYPE_BYTE_GRAY && type != BufferedImage.TYPE_USHORT_GRAY) {
                images.add(new BufferedImage(21, 9, type));
            }
        }
        for (int type = DataBuffer.TYPE_BYTE; type <= DataBuffer.TYPE_DOUBLE; type++) {
            if (type != DataBuffer.TYPE_INT) {
                images.add(of(components(SRGB, false, false, type)));
                images.add(of(components(SRGB, true, false, type)));
                images.add(of(components(SRGB, true, true, type)));
            }
        }
        ColorModel rgb = components(SRGB, false, false, DataBuffer.TYPE_BYTE);
        images.add(of(rgb, new BandedSampleModel(DataBuffer.TYPE_BYTE, 21, 9, 3)));
        images.add(of(rgb, new PixelInterleavedSampleModel(DataBuffer.TYPE_BYTE, 21, 9, 4, 90, new int[] {0, 1, 2})));
        images.add(of(rgb, new PixelInterleavedSampleModel(DataBuffer.TYPE_BYTE, 21, 9, 4, 90, new int[] {3, 2, 1})));
        images.add(of(new DirectColorModel(32, 0xff000000, 0xff0000, 0xff00, 0xff)));
        images.add(of(new DirectColorModel(32, 0xff, 0xff00, 0xff0000, 0xff000000)));
        images.add(of(new DirectColorModel(32, 0x3ff00000, 0xffc00, 0x3ff, 0xc0000000)));
        images.add(of(new DirectColorModel(8, 0xe0, 0x1c, 3)));
        int[] palette = new SplittableRandom(1).ints(300).toArray();
        images.add(of(new IndexColorModel(2, 4, palette, 0, true, -1, DataBuffer.TYPE_BYTE)));
        images.add(of(new IndexColorModel(12, 300, palette, 0, true, -1, DataBuffer.TYPE_USHORT)));
        for (int space : new int[] {ColorSpace.CS_LINEAR_RGB, ColorSpace.CS_CIEXYZ}) {
            images.add(of(components(ColorSpace.getInstance(space), false, false, DataBuffer.TYPE_USHORT)));
        }
        return images;
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("colourImages")
    void colourImagesAndTheirSubImagesAgreeWithTheJdk(BufferedImage whole) {
        whole.setRGB(0, 0, 21, 9, new SplittableRandom(2).ints(21 * 9).toArray(), 0, 21);
        for (BufferedImage image : List.of(whole, whole.getSubimage(3, 1, 17, 7).getSubimage(2, 2, 13, 4))) {
            PixelReader reader = PixelReader.of(image);
            int count = image.getWidth() - 3;
            byte[] rgb = new byte[3 * count + 5];
            byte[] alpha = new byte[count + 5];
            assertThat(reader.profile()).isNull();
            for (int y = 0; y < image.getHeight(); y++) {
                reader.readRgb(3, y, count, rgb);
                reader.readAlpha(3, y, count, alpha);
                for (int i = 0; i < count; i++) {
                    int expected = image.getRGB(3 + i, y);
                    assertThat(alpha[i] & 255).isEqualTo(expected >>> 24);
                    for (int c = 0; c < 3; c++) {
                        int value = expected >> 16 - 8 * c & 255;
                        assertThat(rgb[3 * i + c] & 255).isBetween(value - 1, value + 1);
                    }
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void greyKeepsItsSampleValues(boolean alpha) {
        ColorSpace grey = ColorSpace.getInstance(ColorSpace.CS_GRAY);
        int[] types = {DataBuffer.TYPE_BYTE, DataBuffer.TYPE_USHORT, DataBuffer.TYPE_INT, DataBuffer.TYPE_FLOAT};
        double[] middles = {128, 128 * 257, 0x80808080, 128 / 255.0};
        for (int i = 0; i < types.length; i++) {
            BufferedImage image = of(components(grey, alpha, false, types[i]));
            image.getRaster().setSample(0, 0, 0, middles[i]);
            assertThat(Pictures.rgb(image)).startsWith(128, 128, 128, 0);
            assertThat(PixelReader.of(image).isGrey()).isTrue();
            assertThat(PixelReader.of(image).profile()).isNull();
        }
    }

    @Test
    void sixteenBitsRoundToTheNearestOfEight() {
        BufferedImage image = new BufferedImage(65536, 1, BufferedImage.TYPE_USHORT_GRAY);
        byte[] expected = new byte[3 * 65536];
        for (int i = 0; i < expected.length; i++) {
            image.getRaster().setSample(i / 3, 0, 0, i / 3);
            expected[i] = (byte) Math.round(i / 3 / 257.0);
        }
        assertThat(Pictures.rgb(image)).isEqualTo(expected);
    }

    @Test
    void premultiplicationIsUndoneToTheNearestValue() {
        for (int alpha = 1; alpha < 256; alpha++) {
            for (int value = 0; value <= alpha; value++) {
                assertThat(BandSamples.unmultiply(value, alpha)).isEqualTo((int) Math.round(255.0 * value / alpha));
            }
        }
        assertThat(BandSamples.unmultiply(200, 100)).isEqualTo(255);
    }

    @Test
    void profiledSamplesAreNotConverted() throws IOException {
        byte[] wide = Pictures.profile("wide");
        BufferedImage image = of(components(Profiles.parse(wide), false, false, DataBuffer.TYPE_BYTE));
        image.getRaster().setPixel(0, 0, new int[] {10, 250, 30});
        assertThat(Pictures.rgb(image)).startsWith(10, 250, 30);
        assertThat(ICC_Profile.getInstance(PixelReader.of(image).profile()).getData(ICC_Profile.icSigRedColorantTag))
                .isEqualTo(ICC_Profile.getInstance(wide).getData(ICC_Profile.icSigRedColorantTag));
    }

    @Test
    void cmykGoesThroughItsProfileOrTheDefault() throws IOException {
        BufferedImage plain = of(Cmyk.model(null));
        plain.getRaster().setPixel(0, 0, new int[] {255, 0, 51, 51});
        assertThat(Pictures.rgb(plain)).startsWith(0, 204, 163, 255, 255, 255);

        byte[] profile = Pictures.profile("inks");
        float[] expected = Profiles.parse(profile).toRGB(new float[] {1, 0, 0.2f, 0.2f});
        BufferedImage profiled = Cmyk.labelled(plain, profile);
        assertThat(PixelReader.of(profiled).profile()).isNull();
        for (int c = 0; c < 3; c++) {
            assertThat((float) (Pictures.rgb(profiled)[c] & 255))
                    .isBetween(255 * expected[c] - 3, 255 * expected[c] + 3);
        }
    }
}
