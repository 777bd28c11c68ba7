package io.github.elic4j.internal.pixels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.elic4j.ElicException;
import io.github.elic4j.testing.Pictures;
import java.awt.AlphaComposite;
import java.awt.Graphics2D;
import java.awt.color.ColorSpace;
import java.awt.color.ICC_Profile;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PixelWriterTest {
    private static PixelWriter pixel(boolean grey, boolean alpha, int red, int green, int blue) {
        PixelWriter writer = new PixelWriter(3, 2, grey, alpha);
        writer.writeRgb(2, 1, 1, new byte[] {(byte) red, (byte) green, (byte) blue});
        if (alpha) {
            writer.writeAlpha(2, 1, 1, new byte[] {77});
        }
        return writer;
    }

    @ParameterizedTest
    @CsvSource({"false,false,3,ff7f8081", "false,true,4,4d7f8081", "true,false,1,ff808080", "true,true,2,4d808080"})
    void drawsWhatWasWritten(boolean grey, boolean alpha, int bands, String argb) {
        BufferedImage image = pixel(grey, alpha, 127, 128, 129).image();
        BufferedImage screen = new BufferedImage(3, 2, BufferedImage.TYPE_INT_ARGB);
        Graphics2D graphics = screen.createGraphics();
        graphics.setComposite(AlphaComposite.Src);
        graphics.drawImage(image, 0, 0, null);
        assertThat(image.getRaster().getNumBands()).isEqualTo(bands);
        assertThat(Integer.toHexString(screen.getRGB(2, 1))).isEqualTo(argb);
    }

    @Test
    void convertsToSrgbAndLeavesAlpha() throws IOException {
        byte[] wide = Pictures.profile("wide");
        BufferedImage labelled = pixel(false, true, 120, 100, 60).withProfile(wide);
        BufferedImage converted = pixel(false, true, 120, 100, 60).toSrgb(wide);
        assertThat(labelled.getRaster().getPixel(2, 1, (int[]) null)).containsExactly(120, 100, 60, 77);
        for (int shift = 0; shift < 32; shift += 8) {
            int expected = labelled.getRGB(2, 1) >> shift & 255;
            assertThat(converted.getRGB(2, 1) >> shift & 255).isBetween(expected - 1, expected + 1);
        }
        assertThat(converted.getRGB(2, 1) >> 16 & 255).isGreaterThan(140);
    }

    @Test
    void greyStaysOneBandThroughItsProfile() throws IOException {
        BufferedImage image = pixel(true, false, 128, 128, 128).toSrgb(Pictures.profile("grey"));
        // (128 / 255) ^ 1.4 is 0.381 of white, which sRGB writes as 166.
        assertThat(image.getRaster().getPixel(2, 1, (int[]) null)).containsExactly(166);
    }

    @Test
    void anSrgbProfileChangesNothing() throws IOException {
        byte[] srgb = ICC_Profile.getInstance(ColorSpace.CS_sRGB).getData();
        assertThat(pixel(false, false, 1, 254, 3).toSrgb(srgb).getRGB(2, 1)).isEqualTo(0xff01fe03);
    }

    @Test
    void refusesBrokenAndUnsuitableProfiles() {
        byte[] cut = Arrays.copyOf(Pictures.profile("wide"), 200);
        for (byte[] profile : new byte[][] {{}, cut, Pictures.profile("grey"), Pictures.profile("inks")}) {
            assertThatThrownBy(() -> pixel(false, false, 0, 0, 0).toSrgb(profile))
                    .isInstanceOf(ElicException.class);
            assertThatThrownBy(() -> pixel(false, false, 0, 0, 0).withProfile(profile))
                    .isInstanceOf(ElicException.class);
        }
    }
}
