package io.github.elic4j;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.elic4j.ImageInfo.Coding;
import io.github.elic4j.internal.pixels.PixelReader;
import io.github.elic4j.internal.pixels.PixelSource;
import io.github.elic4j.internal.pixels.VisibleColours;
import io.github.elic4j.testing.Pictures;
import io.github.elic4j.testing.Samples;
import java.awt.image.BufferedImage;
import java.awt.image.DataBuffer;
import java.awt.image.IndexColorModel;
import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntBinaryOperator;
import org.junit.jupiter.api.Test;

/** Colour under alpha 0 leaves no trace in a file. */
class HiddenColourTest {
    private static final ElicCodec CODEC = ElicCodec.defaults();
    private static final int WIDTH = 101;
    private static final int HEIGHT = 75;
    private static final IntBinaryOperator NOISE = (x, y) -> new SplittableRandom(x + 1000L * y).nextInt();

    private static boolean isHidden(int x, int y) {
        return Math.hypot(x - 55, y - 35) > 33 || (y > 30 && y < 36);
    }

    private static BufferedImage cutOut(IntBinaryOperator visible, IntBinaryOperator hidden) {
        return Samples.drawn(
                WIDTH,
                HEIGHT,
                BufferedImage.TYPE_INT_ARGB,
                (x, y) -> isHidden(x, y) ? hidden.applyAsInt(x, y) & 0xffffff : visible.applyAsInt(x, y) | 0xff000000);
    }

    /** At alpha 1 the flat colour stays, and the alpha costs about the same. */
    private static BufferedImage onFlat(IntBinaryOperator visible, int flat) {
        return Samples.drawn(
                WIDTH,
                HEIGHT,
                BufferedImage.TYPE_INT_ARGB,
                (x, y) -> isHidden(x, y) ? 1 << 24 | flat : visible.applyAsInt(x, y) | 0xff000000);
    }

    private static byte[] sameWhateverIsHidden(IntBinaryOperator visible, EncodeOptions options) throws IOException {
        byte[] file = CODEC.encode(cutOut(visible, NOISE), options);
        assertThat(file).isEqualTo(CODEC.encode(cutOut(visible, (x, y) -> 0), options));
        assertThat(Pictures.alpha(CODEC.decode(file))).isEqualTo(Pictures.alpha(cutOut(visible, NOISE)));
        return file;
    }

    @Test
    void throughTheNetworkAndForEveryTarget() throws IOException {
        for (EncodeOptions options : List.of(
                EncodeOptions.defaults().withNetworkOnly(true),
                EncodeOptions.targetBytes(900),
                EncodeOptions.targetPsnr(33),
                EncodeOptions.targetSsimulacra2(70))) {
            byte[] file = sameWhateverIsHidden(Samples::photoPixel, options);
            assertThat(CODEC.verify(file).coding()).isNotEqualTo(Coding.EXACT);
        }
    }

    @Test
    void withCorrections() throws IOException {
        assertThat(CODEC.verify(sameWhateverIsHidden(NOISE, EncodeOptions.defaults()))
                        .coding())
                .isEqualTo(Coding.CORRECTED);
    }

    @Test
    void inAnExactFileWhoseFillCostsLessThanBlack() throws IOException {
        IntBinaryOperator stripes = (x, y) -> x % 3 == 0 ? 0xff2000 : 0x0040ff;
        byte[] file = sameWhateverIsHidden(stripes, EncodeOptions.defaults());
        assertThat(CODEC.verify(file).coding()).isEqualTo(Coding.EXACT);
        assertThat(Pictures.distance(CODEC.decode(file), cutOut(stripes, NOISE)))
                .isZero();
        assertThat(file.length).isLessThan(CODEC.encode(onFlat(stripes, 0)).length);
    }

    @Test
    void hiddenColourDoesNotMakeAGreyPictureColoured() throws IOException {
        byte[] file =
                sameWhateverIsHidden((x, y) -> (Samples.photoPixel(x, y) & 255) * 0x010101, EncodeOptions.defaults());
        byte[] rgb = Pictures.rgb(CODEC.decode(file));
        for (int i = 0; i < rgb.length; i += 3) {
            assertThat(rgb[i]).isEqualTo(rgb[i + 1]).isEqualTo(rgb[i + 2]);
        }
    }

    @Test
    void norDoesAPalettesTransparentEntry() throws IOException {
        assertThat(CODEC.encode(keyed(0xff00ff))).isEqualTo(CODEC.encode(keyed(0)));
    }

    private static BufferedImage keyed(int key) {
        int[] colours = {key, 0x404040, 0xc0c0c0};
        IndexColorModel palette = new IndexColorModel(8, 3, colours, 0, false, 0, DataBuffer.TYPE_BYTE);
        BufferedImage image = new BufferedImage(3, 1, BufferedImage.TYPE_BYTE_INDEXED, palette);
        image.getRaster().setSamples(0, 0, 3, 1, 0, new int[] {0, 1, 2});
        return image;
    }

    @Test
    void theFillCostsLessThanAFlatOne() throws IOException {
        IntBinaryOperator photo = (x, y) -> Samples.photoPixel(x + 200, y + 100);
        EncodeOptions options = EncodeOptions.quality(80).withNetworkOnly(true);
        int filled = CODEC.encode(cutOut(photo, NOISE), options).length;
        for (int flat : new int[] {0, 0x808080, 0xffffff}) {
            assertThat(filled).isLessThan(CODEC.encode(onFlat(photo, flat), options).length);
        }
    }

    @Test
    void onlyTheRimShapesTheFill() {
        BufferedImage icon = cutOut((x, y) -> Math.hypot(x - 55, y - 50) < 8 ? 0xffffff : 0x204060, NOISE);
        PixelSource visible = VisibleColours.of(PixelReader.of(icon));
        byte[] rgb = new byte[3 * WIDTH];
        visible.readRgb(0, HEIGHT - 1, WIDTH, rgb);
        assertThat(rgb).containsOnly(0x20, 0x40, 0x60);
    }

    @Test
    void aPictureThatHidesEverythingIsBlack() throws IOException {
        for (int width : new int[] {1, 70}) {
            BufferedImage gone =
                    Samples.drawn(width, 9, BufferedImage.TYPE_INT_ARGB, (x, y) -> NOISE.applyAsInt(x, y) >>> 8);
            assertThat(Pictures.rgb(CODEC.decode(CODEC.encode(gone)))).containsOnly(0);
        }
    }
}
