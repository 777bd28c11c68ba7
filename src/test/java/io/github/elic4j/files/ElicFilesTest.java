package io.github.elic4j.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.elic4j.DecodeOptions;
import io.github.elic4j.Elic;
import io.github.elic4j.ElicCodec;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.Metadata;
import io.github.elic4j.internal.formats.SourceFormat;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.testing.Fixtures;
import io.github.elic4j.testing.Pictures;
import io.github.elic4j.testing.Samples;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class ElicFilesTest {
    private static final ElicCodec CODEC = ElicCodec.defaults();
    private static final EncodeOptions BEST = EncodeOptions.quality(100);

    @TempDir
    Path folder;

    @ParameterizedTest
    @MethodSource("io.github.elic4j.testing.Pictures#readable()")
    void everyKindComesBackAsImageMagickShowsIt(Path file) throws IOException {
        Path misnamed = Files.copy(file, folder.resolve("PICTURE.JPG"));
        Path elic = folder.resolve("picture.elic");
        Path png = folder.resolve("back.PNG");
        ElicFiles.encode(CODEC, misnamed, elic, BEST);
        ElicFiles.decode(CODEC, elic, png);

        BufferedImage expected = Pictures.expected(file);
        Picture back = Picture.read(png, CODEC.maxPixels());
        // Codec and wide gamut together leave about 10; a profile left unapplied gives over 20.
        for (BufferedImage image : List.of(back.image(), CODEC.decode(elic))) {
            assertThat(Pictures.distance(image, expected)).isLessThan(12);
            assertThat(Pictures.alpha(image)).isEqualTo(Pictures.alpha(expected));
        }
        assertThat(back.metadata().withParts(List.of()))
                .isEqualTo(Picture.read(file, CODEC.maxPixels()).metadata().withParts(List.of()));
    }

    @Test
    void greyPixelsUnderAnRgbProfileKeepIt() throws IOException {
        Metadata wide = Metadata.none().withIccProfile(Pictures.profile("wide"));
        byte[] elic = Elic.encode(Pictures.photo(20, 20, BufferedImage.TYPE_BYTE_BINARY), BEST.withMetadata(wide));
        for (PictureFormat format : PictureFormat.values()) {
            byte[] file = ElicFiles.decode(CODEC, elic, format, DecodeOptions.defaults());
            assertThat(Picture.read(file, 400).metadata()).isEqualTo(wide);
        }
    }

    @Test
    void metadataInTheOptionsReplacesOnlyThatPart() throws IOException {
        byte[] xmp = Bytes.of("<x/>");
        Picture picture = Picture.read(Pictures.readable("camera.jpg"), CODEC.maxPixels());
        byte[] elic = ElicFiles.encode(
                CODEC, picture, BEST.withMetadata(Metadata.none().withXmp(xmp)));
        assertThat(Elic.metadata(elic)).isEqualTo(picture.metadata().withXmp(xmp));
    }

    @Test
    void aCropDoesNotKeepTheThumbnailOfTheWhole() throws IOException {

        byte[] jpeg = Files.readAllBytes(Pictures.readable("camera.jpg"));
        byte[] exif = SourceFormat.JPEG
                .read(jpeg, CODEC.maxPixels())
                .metadata()
                .exif()
                .orElseThrow();
        byte[] elic = Elic.encode(
                Pictures.photo(20, 20, BufferedImage.TYPE_INT_RGB),
                BEST.withMetadata(
                        Metadata.none().withExif(exif).withXmp(Bytes.of("<xmpGImg:image>/9j/</xmpGImg:image>"))));

        DecodeOptions all = DecodeOptions.defaults();
        Picture whole = ElicFiles.decode(CODEC, new ByteArrayInputStream(elic), all);
        Picture crop = ElicFiles.decode(CODEC, new ByteArrayInputStream(elic), all.withRegion(1, 1, 5, 5));
        assertThat(whole.metadata().exif().orElseThrow()).asHexString().contains("FFD8FF");
        assertThat(crop.metadata().exif().orElseThrow()).asHexString().doesNotContain("FFD8FF");
        assertThat(whole.metadata().xmp()).isPresent();
        assertThat(crop.metadata().xmp()).isEmpty();
    }

    @Test
    void theSourceIsNeverReplaced() throws IOException {
        Path file = Files.copy(Pictures.readable("rgb.bmp"), folder.resolve("a.bmp"));
        assertThatThrownBy(() -> ElicFiles.encode(CODEC, file, folder.resolve("./a.bmp"), BEST))
                .hasMessageContaining("is the input itself");
        assertThat(file).hasSameBinaryContentAs(Pictures.readable("rgb.bmp"));
    }

    @Test
    void theEightOrientationsOfARealPhotographAgree() throws IOException {
        Path exif = Fixtures.outsideImages("exif");
        BufferedImage upright =
                Picture.read(exif.resolve("Landscape_1.jpg"), CODEC.maxPixels()).image();
        for (int code = 2; code <= 8; code++) {
            Picture picture = Picture.read(exif.resolve("Landscape_" + code + ".jpg"), CODEC.maxPixels());
            // Each shows its own digit.
            assertThat(Pictures.distance(picture.image(), upright)).isLessThan(15);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"PNG", "TIFF"})
    void aFileOfSeveralStripsIsTheSameOnAnyThreads(PictureFormat format) throws IOException {
        ElicCodec three = ElicCodec.builder().threads(3).build();
        byte[] elic = three.encode(Samples.photo(700, 300));
        byte[] file = ElicFiles.decode(three, elic, format, DecodeOptions.defaults());

        assertThat(ElicFiles.decode(three.toBuilder().threads(1).build(), elic, format, DecodeOptions.defaults()))
                .isEqualTo(file);
        assertThat(Pictures.rgb(ImageIO.read(new ByteArrayInputStream(file))))
                .isEqualTo(Pictures.rgb(three.decode(elic)));
    }

    @ParameterizedTest
    @EnumSource(names = {"PNG", "TIFF"})
    void aDistantRepeatTakesNextToNoRoomBelowStripsOfGrain(PictureFormat format) throws IOException {
        Random random = new Random(0);
        BufferedImage image = new BufferedImage(2048, 252, BufferedImage.TYPE_3BYTE_BGR);
        for (int y = 0; y < image.getHeight(); y++) {
            for (int x = 0; x < image.getWidth(); x++) {
                image.setRGB(x, y, y < 84 || x < 1024 ? random.nextInt() : image.getRGB(x - 1024, y));
            }
        }
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        Picture.of(image).write(format, file);

        int grainBytes = 3 * (2048 * 84 + 1024 * 168);
        assertThat(file.size()).isBetween(grainBytes, grainBytes * 11 / 10);
        assertThat(Pictures.rgb(ImageIO.read(new ByteArrayInputStream(file.toByteArray()))))
                .isEqualTo(Pictures.rgb(image));
    }
}
