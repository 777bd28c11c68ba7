package io.github.elic4j.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.internal.formats.SourceFormat;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.metadata.Ifd;
import io.github.elic4j.internal.metadata.Orientation;
import io.github.elic4j.internal.pixels.PixelReader;
import io.github.elic4j.internal.pixels.PixelWriter;
import io.github.elic4j.testing.Pictures;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class PictureTest {
    private static final String READABLE = "io.github.elic4j.testing.Pictures#readable()";
    private static final long LIMIT = 100_000;

    private static ElicException refusal(byte[] file, long maxPixels) {
        return catchThrowableOfType(ElicException.class, () -> Picture.read(file, maxPixels));
    }

    static byte[] written(Picture picture, PictureFormat format) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        picture.write(format, out);
        return out.toByteArray();
    }

    @ParameterizedTest
    @MethodSource(READABLE)
    void looksAsImageMagickShowsIt(Path file) throws IOException {
        BufferedImage image = Picture.read(file, LIMIT).image();
        BufferedImage expected = Pictures.expected(file);
        assertThat(Pictures.distance(image, expected)).isLessThan(1);
        assertThat(Pictures.alpha(image)).isEqualTo(Pictures.alpha(expected));
    }

    @ParameterizedTest
    @MethodSource(READABLE)
    void aWrittenPngHoldsTheSameSamplesAndMetadata(Path file) throws IOException {
        Picture picture = Picture.read(file, LIMIT);
        Picture again = Picture.read(written(picture, PictureFormat.PNG), LIMIT);
        assertThat(Pictures.rgb(again.samples())).isEqualTo(Pictures.rgb(picture.samples()));
        assertThat(Pictures.alpha(again.samples())).isEqualTo(Pictures.alpha(picture.samples()));
        assertThat(again.metadata().withParts(List.of()))
                .isEqualTo(picture.metadata().withParts(List.of()));
    }

    @ParameterizedTest
    @MethodSource(READABLE)
    void thePixelLimitHolds(Path file) throws IOException {
        BufferedImage expected = Pictures.expected(file);
        long pixels = (long) expected.getWidth() * expected.getHeight();
        assertThat(refusal(Files.readAllBytes(file), pixels - 1).reason()).isEqualTo(Reason.TOO_LARGE);
        assertThat(refusal(Files.readAllBytes(file), pixels)).isNull();
        assertThat(SourceFormat.pixels(file)).isEqualTo(36 * 24);
    }

    /** A cut that spares the picture, in a phone's second picture say, may pass. */
    @ParameterizedTest
    @MethodSource(READABLE)
    void noTruncationLosesPixelsInSilence(Path file) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        byte[] whole = Pictures.rgb(Picture.read(bytes, LIMIT).image());
        for (int length = 18; length < bytes.length; length += bytes.length - length < 40 ? 1 : 23) {
            byte[] cut = Arrays.copyOf(bytes, length);
            try {
                assertThat(Pictures.rgb(Picture.read(cut, LIMIT).image()))
                        .as("%d bytes", length)
                        .isEqualTo(whole);
            } catch (ElicException e) {
                assertThat(e.reason()).as("%d bytes: %s", length, e).isEqualTo(Reason.TRUNCATED);
            }
        }
    }

    @ParameterizedTest
    @MethodSource(READABLE)
    void damageGivesAPictureOrAnElicException(Path file) throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        for (int trial = 0; trial < Integer.getInteger("trials", 20); trial++) {
            byte[] bytes = Files.readAllBytes(file);
            int at = random.nextInt(Math.min(bytes.length, trial % 2 == 0 ? 200 : 1 << 20));
            bytes[at] = (byte) random.nextInt();
            try {
                assertThat(Pictures.rgb(Picture.read(bytes, LIMIT).image())).isNotEmpty();
            } catch (ElicException e) {
                assertThat(e.getMessage()).isNotBlank().doesNotContain("null");
            }
        }
    }

    @Test
    void aJpegCutShortAndClosedIsRefused() throws IOException {
        byte[] jpeg = Files.readAllBytes(Pictures.readable("orientation1.jpg"));
        byte[] closed = Bytes.join(Arrays.copyOf(jpeg, jpeg.length - 200), Bytes.of("\377\331"));
        assertThat(refusal(closed, LIMIT)).hasMessageContaining("premature end");
    }

    @Test
    void aWebcamFrameWithoutHuffmanTablesIsRead() throws IOException {
        // ImageIO writes the standard tables, which are the ones that such a frame leaves out.
        ByteArrayOutputStream standard = new ByteArrayOutputStream();
        ImageIO.write(Picture.read(Pictures.readable("rgb.bmp"), LIMIT).image(), "jpeg", standard);
        byte[] jpeg = standard.toByteArray();
        String text = Bytes.text(jpeg, 0, jpeg.length);
        byte[] frame = Bytes.of(text.substring(0, text.indexOf("\377\304")) + text.substring(text.indexOf("\377\332")));
        assertThat(Pictures.rgb(Picture.read(frame, LIMIT).image()))
                .isEqualTo(Pictures.rgb(Picture.read(jpeg, LIMIT).image()));
    }

    @Test
    void severalFramesOrPagesAreRefused() throws IOException {
        List<Path> files = Pictures.filesIn(Pictures.FOLDER.resolve("refused"));
        assertThat(files).hasSize(5);
        for (Path file : files) {
            ElicException refusal = refusal(Files.readAllBytes(file), LIMIT);
            assertThat(refusal).as("%s", file).hasMessageContaining("has 2 ");
            assertThat(refusal.reason()).isEqualTo(Reason.UNSUPPORTED);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "'',empty",
        "BMW service notes of 2019,not a PNG",
        "....ftypheic,HEIC",
        "....ftypavif,AVIF",
        "....ftypcrx ....,raw",
        "FUJIFILMCCD-RAW 0201,raw",
        "IIRO....,raw",
        "'\377\n..',JPEG XL",
        "'....JXL \r\n.',JPEG XL",
        "'....jP  \r\n.',JPEG 2000",
        "8BPS,Photoshop",
        "'#?RADIANCE',HDR",
        "P6 640 480 255,Netpbm"
    })
    void otherFilesAreNamedForWhatTheyAre(String content, String message) {
        ElicException refusal = refusal(Bytes.of(content), LIMIT);
        assertThat(refusal).hasMessageContaining(message);
        assertThat(refusal.reason()).isEqualTo(Reason.UNSUPPORTED);
    }

    @ParameterizedTest
    @CsvSource({"262,8", "339,2", "258,4"})
    void tiffSamplesThatWouldComeOutWrongAreRefused(int tag, int value) throws IOException {
        byte[] tiff = Files.readAllBytes(Pictures.readable(tag == 339 ? "float.tif" : "premultiplied.tif"));
        Ifd.first(tiff).entry(tag).set(value);
        assertThat(refusal(tiff, LIMIT).reason()).isEqualTo(Reason.UNSUPPORTED);
    }

    /** A DNG's version, a preview as the only page, and a sensor's mosaic. */
    @ParameterizedTest
    @CsvSource({"50706,1", "254,1", "262,32803"})
    void cameraRawIsRefusedAndNotTakenForItsPreview(int tag, int value) throws IOException {
        byte[] tiff = Files.readAllBytes(Pictures.readable("premultiplied.tif"));
        ByteBuffer fields = ByteBuffer.wrap(tiff).order(Ifd.first(tiff).order());
        int at = fields.getInt(4) + 2;
        while (fields.getShort(at) != 262) {
            at += 12;
        }
        fields.putShort(at, (short) tag).putShort(at + 8, (short) value);
        assertThat(refusal(tiff, LIMIT)).hasMessageContaining("camera's raw file");
    }

    @Test
    void aStreamThatIsNoPictureIsNotReadToItsEnd() {
        InputStream endless = new InputStream() {
            @Override
            public int read() {
                return 'x';
            }
        };
        assertThatThrownBy(() -> Picture.read(endless, LIMIT)).hasMessageContaining("not a PNG");
    }

    @ParameterizedTest
    @EnumSource(Orientation.class)
    void orientationsHoldAcrossStrips(Orientation orientation) {
        int width = 5;
        int height = 131;
        BufferedImage stored = new BufferedImage(width, height, BufferedImage.TYPE_INT_ARGB);
        stored.setRGB(
                0,
                0,
                width,
                height,
                new SplittableRandom(3).ints(width * height).toArray(),
                0,
                width);
        BufferedImage upright = orientation.copy(PixelReader.of(stored)).image();
        for (int y = 0; y < height; y++) {
            for (int x = 0; x < width; x++) {
                int right = width - 1 - x;
                int bottom = height - 1 - y;
                int[][] places = {
                    {x, y}, {right, y}, {right, bottom}, {x, bottom}, {y, x}, {bottom, x}, {bottom, right}, {y, right}
                };
                int[] place = places[orientation.ordinal()];
                assertThat(upright.getRGB(place[0], place[1])).isEqualTo(stored.getRGB(x, y));
            }
        }
    }

    @Test
    void aWrittenJpegOpensElsewhereInTheRightColours() throws IOException {
        Path file = Pictures.readable("camera.jpg");
        ByteArrayOutputStream jpeg = new ByteArrayOutputStream();
        Picture.read(file, LIMIT).writeJpeg(JpegOptions.defaults().withQuality(95), jpeg);
        BufferedImage elsewhere = ImageIO.read(new ByteArrayInputStream(jpeg.toByteArray()));
        assertThat(Pictures.distance(elsewhere, Pictures.expected(file))).isLessThan(7);
    }

    @Test
    void anImageInMemoryKeepsTheProfileOfItsColourSpace() throws IOException {
        PixelWriter pixel = new PixelWriter(1, 1, false, false);
        pixel.writeRgb(0, 0, 1, new byte[] {120, 100, 60});
        Picture picture = Picture.of(pixel.withProfile(Pictures.profile("wide")));
        Picture back = Picture.read(written(picture, PictureFormat.PNG), LIMIT);
        assertThat(Pictures.distance(back.image(), pixel.toSrgb(Pictures.profile("wide"))))
                .isZero();
    }

    @Test
    void transparencyIsNotWrittenToJpeg() throws IOException {
        Picture picture = Picture.read(Pictures.readable("alpha.png"), LIMIT);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        assertThatThrownBy(() -> picture.write(PictureFormat.JPEG, out)).hasMessageContaining("transparency");
        assertThat(out.size()).isZero();
    }
}
