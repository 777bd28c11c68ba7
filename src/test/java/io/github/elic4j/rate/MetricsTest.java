package io.github.elic4j.rate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import io.github.elic4j.internal.pixels.PixelWriter;
import java.awt.color.ColorSpace;
import java.awt.color.ICC_Profile;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferByte;
import java.io.File;
import java.io.IOException;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MetricsTest {
    /** PSNR is ImageMagick's. MS-SSIM is pytorch-msssim's algorithm in PyTorch, in float64; chelsea's sides are odd. */
    @ParameterizedTest
    @CsvSource({
        "coffee, 240, 29.4582812, 0.97760358",
        "chelsea, 224, 22.9602511, 0.93177369",
        "astronaut, 252, 43.2115597, 0.99914499",
        "camera, 192, 19.2695823, 0.86507770"
    })
    void matchesIndependentImplementations(String name, int mask, double psnr, double msSsim) throws IOException {
        BufferedImage original = photo(name);
        BufferedImage posterised = photo(name);
        byte[] samples = ((DataBufferByte) posterised.getRaster().getDataBuffer()).getData();
        for (int i = 0; i < samples.length; i++) {
            samples[i] &= (byte) mask;
        }
        assertThat(Metrics.psnr(original, posterised)).isCloseTo(psnr, within(1e-6));
        assertThat(Metrics.msSsim(original, posterised)).isCloseTo(msSsim, within(1e-5));
    }

    @Test
    void equalPicturesArePerfect() throws IOException {
        BufferedImage corner = photo("coffee").getSubimage(7, 9, 161, 161);
        assertThat(Metrics.psnr(corner, corner)).isInfinite();
        assertThat(Metrics.msSsim(corner, corner)).isEqualTo(1);
    }

    @Test
    void smallPicturesHaveNoMsSsim() throws IOException {
        BufferedImage strip = photo("coffee").getSubimage(0, 0, 600, 160);
        assertThat(Metrics.msSsim(strip, strip)).isNaN();
    }

    @Test
    void invisiblePixelsDoNotCount() {
        BufferedImage original = new BufferedImage(2, 1, BufferedImage.TYPE_INT_ARGB);
        BufferedImage decoded = new BufferedImage(2, 1, BufferedImage.TYPE_INT_ARGB);
        original.setRGB(0, 0, 0x00ffffff);
        original.setRGB(1, 0, 0xff101010);
        decoded.setRGB(1, 0, 0xff111111);
        assertThat(Metrics.psnr(original, decoded)).isCloseTo(20 * Math.log10(255), within(1e-9));
    }

    @Test
    void refusesWhatCannotBeCompared() throws IOException {
        BufferedImage plain = new PixelWriter(4, 4, false, false).image();
        BufferedImage linear = new PixelWriter(4, 4, false, false)
                .withProfile(ICC_Profile.getInstance(ColorSpace.CS_LINEAR_RGB).getData());
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Metrics.psnr(plain, plain.getSubimage(0, 0, 4, 3)))
                .withMessageContaining("4x3");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Metrics.psnr(linear, plain))
                .withMessageContaining("withStoredProfile");
    }

    private static BufferedImage photo(String name) throws IOException {
        return ImageIO.read(new File("testdata/photos", name + ".png"));
    }
}
