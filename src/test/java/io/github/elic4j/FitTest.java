package io.github.elic4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.elic4j.internal.evaluation.PlainPicture;
import io.github.elic4j.internal.model.BuiltIn;
import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.picture.CodingModel;
import io.github.elic4j.internal.pixels.PixelReader;
import io.github.elic4j.internal.preview.PreviewFit;
import io.github.elic4j.internal.runtime.AtomicFile;
import io.github.elic4j.internal.runtime.Workers;
import io.github.elic4j.rate.Metrics;
import io.github.elic4j.testing.Fixtures;
import io.github.elic4j.testing.HardPictures;
import io.github.elic4j.testing.Pictures;
import io.github.elic4j.testing.Samples;
import io.github.elic4j.testing.TinyModel;
import java.awt.Dimension;
import java.awt.Point;
import java.awt.Rectangle;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Decoding into a box, by the full synthesis and by the preview head. */
class FitTest {
    private static DecodeOptions fit(int width, int height) {
        return DecodeOptions.defaults().withFit(width, height);
    }

    /** The definition, pixel by pixel: the mean over the area covered, with colour weighted by alpha. */
    private static BufferedImage averaged(BufferedImage full, int width, int height) {
        byte[] rgb = Pictures.rgb(full);
        byte[] alpha = Pictures.alpha(full);
        double across = full.getWidth() / (double) width;
        double down = full.getHeight() / (double) height;
        return Samples.drawn(width, height, BufferedImage.TYPE_INT_ARGB, (u, v) -> {
            double[] sums = new double[4];
            for (int y = (int) (v * down); y < Math.min(full.getHeight(), (v + 1) * down); y++) {
                for (int x = (int) (u * across); x < Math.min(full.getWidth(), (u + 1) * across); x++) {
                    int at = y * full.getWidth() + x;
                    double shown = overlap(x, u, across) * overlap(y, v, down) * (alpha[at] & 255);
                    sums[3] += shown;
                    for (int band = 0; band < 3; band++) {
                        sums[band] += shown * (rgb[3 * at + band] & 255);
                    }
                }
            }
            int pixel = (int) Math.round(sums[3] / across / down);
            for (int band = 0; band < 3; band++) {
                pixel = pixel << 8 | (int) Math.round(sums[band] / sums[3]);
            }
            return pixel;
        });
    }

    private static double overlap(int old, int fresh, double ratio) {
        return Math.min(old + 1, (fresh + 1) * ratio) - Math.max(old, fresh * ratio);
    }

    private static double decibels(BufferedImage full, BufferedImage small) {
        return Metrics.psnr(averaged(full, small.getWidth(), small.getHeight()), small);
    }

    /** A mean that lies halfway between two levels may round either way. */
    private static void assertSameAlpha(BufferedImage actual, BufferedImage expected) {
        byte[] got = Pictures.alpha(actual);
        byte[] wanted = Pictures.alpha(expected);
        assertThat(IntStream.range(0, got.length).map(i -> (got[i] & 255) - (wanted[i] & 255)))
                .isSubsetOf(-1, 0, 1);
    }

    /** Stripes of the photograph, with bright green hidden between them. */
    private static BufferedImage cutOut(int width, int height) {
        return Samples.drawn(
                width,
                height,
                BufferedImage.TYPE_INT_ARGB,
                (x, y) -> (x + y) % 150 < 90 ? Samples.photoPixel(x, y) : 0x00ff00);
    }

    @ParameterizedTest
    @CsvSource({
        "300, 200, 100, 100, 100, 67",
        "200, 300, 170, 50, 33, 50",
        "300, 200, 900, 900, 300, 200",
        "300, 1, 77, 9, 77, 1"
    })
    void aLargerResultIsTheMeanOfTheFullDecode(
            int width, int height, int boxWidth, int boxHeight, int fitWidth, int fitHeight) throws IOException {
        byte[] file = Elic.encode(cutOut(width, height));
        BufferedImage small = Elic.decode(file, fit(boxWidth, boxHeight));
        assertThat(List.of(small.getWidth(), small.getHeight())).containsExactly(fitWidth, fitHeight);
        BufferedImage expected = averaged(Elic.decode(file), fitWidth, fitHeight);
        assertThat(Metrics.psnr(expected, small)).isGreaterThan(54);
        assertSameAlpha(small, expected);
    }

    @Test
    void anExactFileOfManyTilesIsAveragedExactly() throws IOException {
        BufferedImage lines = HardPictures.LINES.picture(1100, 1100, 1);
        byte[] file = Elic.encode(lines);
        assertThat(Elic.info(file).coding()).isEqualTo(ImageInfo.Coding.EXACT);
        assertThat(decibels(lines, Elic.decode(file, fit(97, 97)))).isGreaterThan(60);
    }

    /** The heads are fitted at qualities 0, 25 and so on. The upper limit shows that the slow way was not taken. */
    @ParameterizedTest
    @CsvSource({"COMPACT, ROUNDING, 12", "COMPACT, TRELLIS, 88", "PERCEPTUAL, TRELLIS, 38", "PERCEPTUAL, TRELLIS, 60"})
    void aSmallResultComesFromTheHead(BuiltIn model, Quantiser quantiser, int quality) throws IOException {
        ElicCodec codec =
                ElicCodec.builder().model(CodingModel.of(model).toPublic()).build();
        byte[] file = codec.encode(
                Samples.photo(403, 301), EncodeOptions.quality(quality).withQuantiser(quantiser));
        assertThat(decibels(Elic.decode(file), Elic.decode(file, fit(50, 50)))).isBetween(33.0, 50.0);
    }

    @Test
    void aPreviewHasNoSeamsAndTheSamePixelsOnAnyThreads() throws IOException {
        byte[] file = Elic.encode(Samples.photo(3100, 48));
        BufferedImage full = Elic.decode(file);
        BufferedImage small = ElicCodec.builder().threads(2).build().decode(file, fit(300, 300));
        assertThat(decibels(full, small)).isGreaterThan(33);
        assertThat(Pictures.rgb(ElicCodec.builder().threads(3).build().decode(file, fit(300, 300))))
                .isEqualTo(Pictures.rgb(small));

        BufferedImage seam = Elic.decode(file, fit(4, 4).withRegion(1007, 5, 35, 38));
        assertThat(decibels(full.getSubimage(1007, 5, 35, 38), seam)).isGreaterThan(32);
    }

    @Test
    void transparencyAndDitherTakeTheSlowWayButOpaqueAlphaDoesNot() throws IOException {
        BufferedImage dithered = Samples.drawn(
                200,
                160,
                BufferedImage.TYPE_INT_RGB,
                (x, y) -> x < 100 ? Samples.photoPixel(x, y) : (x + y) % 2 * 0xffffff);
        for (BufferedImage image : List.of(cutOut(200, 160), dithered)) {
            byte[] file = Elic.encode(image);
            assertThat(Elic.info(file).coding()).isNotEqualTo(ImageInfo.Coding.EXACT);
            assertThat(decibels(Elic.decode(file), Elic.decode(file, fit(19, 19))))
                    .isGreaterThan(54);
        }
        byte[] opaque = Elic.encode(Samples.drawn(200, 160, BufferedImage.TYPE_INT_ARGB, Samples::photoPixel));
        BufferedImage small = Elic.decode(opaque, fit(19, 19));
        assertThat(Pictures.alpha(small)).containsOnly(-1);
        assertThat(Pictures.rgb(small))
                .isEqualTo(Pictures.rgb(Elic.decode(Elic.encode(Samples.photo(200, 160)), fit(19, 19))));
    }

    @Test
    void aPreviewKeepsGreyAndConvertsAProfile() throws IOException {
        byte[] grey = Elic.encode(Pictures.photo(200, 160, BufferedImage.TYPE_BYTE_GRAY));
        BufferedImage small = Elic.decode(grey, fit(20, 20));
        assertThat(small.getType()).isEqualTo(BufferedImage.TYPE_BYTE_GRAY);
        assertThat(decibels(Elic.decode(grey), small)).isGreaterThan(33);

        byte[] wide = Elic.encode(
                Samples.photo(200, 160),
                EncodeOptions.defaults().withMetadata(Metadata.none().withIccProfile(Pictures.profile("wide"))));
        BufferedImage full = Elic.decode(wide);
        BufferedImage stored = Elic.decode(wide, fit(20, 20).withStoredProfile(true));
        assertThat(PixelReader.of(stored).profile()).isNotNull();
        double unconverted = decibels(full, PlainPicture.of(stored));
        assertThat(decibels(full, Elic.decode(wide, fit(20, 20)))).isGreaterThan(unconverted + 3);
    }

    @Test
    void aModelTakesTheSlowWayUntilItIsGivenAHead(@TempDir Path folder) throws IOException {
        Network network = TinyModel.create(true);
        ElicCodec plain = ElicCodec.builder().model(Fixtures.model(network)).build();
        byte[] file =
                plain.encode(Samples.photo(256, 256), EncodeOptions.defaults().withNetworkOnly(true));
        BufferedImage full = plain.decode(file);
        assertThat(decibels(full, plain.decode(file, fit(16, 16)))).isGreaterThan(60);

        PreviewFit fit = new PreviewFit(CodingModel.of(network).coder());
        Workers workers = new Workers(Runnable::run, 1);
        assertThatThrownBy(() -> fit.head(workers)).hasMessageContaining("too few pictures");
        fit.add(PixelReader.of(Samples.photo(512, 512)), workers);
        Path saved = folder.resolve("model.safetensors");
        AtomicFile.write(saved, true, fit.head(workers).addedTo(network)::write);
        ElicCodec headed = ElicCodec.builder().model(ElicModel.load(saved)).build();
        assertThat(headed.model().hash()).isEqualTo(plain.model().hash());
        assertThat(Pictures.rgb(headed.decode(file))).isEqualTo(Pictures.rgb(full));
        assertThat(decibels(full, headed.decode(file, fit(16, 16)))).isLessThan(60);
    }

    @Test
    void imageIosRenderSizeIsAFit() throws IOException {
        byte[] file = Elic.encode(Samples.photo(200, 160));
        ImageReader reader = ImageIO.getImageReadersByFormatName("elic").next();
        reader.setInput(ImageIO.createImageInputStream(new ByteArrayInputStream(file)));
        ImageReadParam param = reader.getDefaultReadParam();
        param.setSourceRenderSize(new Dimension(30, 30));
        param.setSourceRegion(new Rectangle(50, 60, 500, 75));
        BufferedImage expected = Elic.decode(file, fit(30, 30).withRegion(50, 60, 150, 75));
        assertThat(Pictures.rgb(reader.read(0, param))).isEqualTo(Pictures.rgb(expected));

        param.setDestination(new BufferedImage(20, 40, BufferedImage.TYPE_INT_RGB));
        param.setDestinationOffset(new Point(-4, 3));
        assertThat(Pictures.rgb(reader.read(0, param).getSubimage(0, 3, 20, 15)))
                .isEqualTo(Pictures.rgb(expected.getSubimage(4, 0, 20, 15)));
    }
}
