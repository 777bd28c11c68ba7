package io.github.elic4j.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.metadata.Exif;
import io.github.elic4j.internal.metadata.Ifd;
import io.github.elic4j.internal.metadata.Parts;
import io.github.elic4j.internal.metadata.Tags;
import io.github.elic4j.internal.metadata.attachments.JpegSegment;
import io.github.elic4j.testing.Pictures;
import io.github.elic4j.testing.RichFiles;
import io.github.elic4j.testing.Samples;
import java.awt.Transparency;
import java.awt.color.ColorSpace;
import java.awt.color.ICC_Profile;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.DeflaterOutputStream;
import javax.imageio.plugins.tiff.TIFFTag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** JPEG and PNG files as people really have them. */
class UntidyFilesTest {
    private static final long LIMIT = 100_000;
    private static final BufferedImage PHOTO = Samples.photo(72, 40);

    private static byte[] rgb(byte[] file) throws IOException {
        return Pictures.rgb(Picture.read(file, LIMIT).image());
    }

    static Stream<byte[]> jpegs() throws IOException {
        return Stream.of(
                RichFiles.jpeg(PHOTO),
                RichFiles.jpeg(Pictures.photo(35, 21, BufferedImage.TYPE_BYTE_GRAY)),
                Files.readAllBytes(Pictures.readable("cmyk.jpg")),
                Files.readAllBytes(Pictures.readable("progressive.jpg")));
    }

    @ParameterizedTest
    @MethodSource("jpegs")
    void aJpegWithoutItsEndMarkerIsReadWithItsTrailer(byte[] jpeg) throws IOException {
        for (byte[] trailer :
                List.of(new byte[0], new byte[500], RichFiles.samsung(), RichFiles.video(), RichFiles.gainMap())) {
            byte[] file = RichFiles.join(Arrays.copyOf(jpeg, jpeg.length - 2), trailer);

            assertThat(rgb(file)).isEqualTo(rgb(jpeg));
            assertThat(Picture.read(file, LIMIT).metadata())
                    .isEqualTo(
                            Picture.read(RichFiles.join(jpeg, trailer), LIMIT).metadata());
        }
    }

    @Test
    void aTrailerOfAnUnknownKindIsToldFromTheScan() throws IOException {
        byte[] jpeg = RichFiles.jpeg(PHOTO);
        byte[] trailer = Bytes.of("A maker's own \377\300 data".repeat(9));
        byte[] file = RichFiles.join(Arrays.copyOf(jpeg, jpeg.length - 2), trailer);

        assertThat(rgb(file)).isEqualTo(rgb(jpeg));
        assertThat(new Parts(Picture.read(file, LIMIT).metadata()).take(Parts.TRAILER))
                .isEqualTo(trailer);
    }

    @ParameterizedTest
    @MethodSource("jpegs")
    void noTrailerStandsInForMissingPixels(byte[] jpeg) {
        for (byte[] trailer : List.of(new byte[5000], RichFiles.samsung(), RichFiles.video())) {
            for (int missing = 6; missing < 200; missing += 7) {
                byte[] file = RichFiles.join(Arrays.copyOf(jpeg, jpeg.length - missing), trailer);

                assertThatThrownBy(() -> rgb(file), "%d bytes missing", missing).isInstanceOf(ElicException.class);
            }
        }
    }

    @Test
    void exifAloneNamesAdobeRgbUntilThePictureIsConverted() throws IOException {
        Tags rules = new Tags(ByteOrder.BIG_ENDIAN);
        rules.put(1, Ifd.ASCII, 4, Bytes.of("R03\0"));
        Tags details = new Tags(ByteOrder.BIG_ENDIAN);
        details.putNumbers(0xa001, Ifd.SHORT, 0xffff);
        details.putNumbers(0xa005, Ifd.LONG, 56);
        Tags main = new Tags(ByteOrder.BIG_ENDIAN);
        main.putNumbers(Exif.EXIF_IFD, Ifd.LONG, 26);
        byte[] exif = RichFiles.join(main.block(), details.directory(26), rules.directory(56));
        // sRGB's red is 219, 0, 0 in Adobe RGB.
        BufferedImage red = Samples.drawn(8, 8, BufferedImage.TYPE_INT_RGB, (x, y) -> 0xdb0000);
        Picture picture = Picture.read(RichFiles.jpeg(red, RichFiles.segment(0xe1, Exif.PREFIX, exif)), LIMIT);
        Picture converted = Picture.read(PictureTest.written(picture.inSrgb(), PictureFormat.JPEG), LIMIT);

        assertThat(Pictures.rgb(picture.image())[0] & 255).isCloseTo(255, within(1));
        assertThat(converted.metadata().iccProfile()).isEmpty();
        assertThat(Bytes.text(converted.metadata().exif().orElseThrow())).contains("R98");
    }

    @ParameterizedTest
    @CsvSource({
        "iCCP,70000078",
        "iCCP,70",
        "tEXt,6e6f6e65",
        "zTXt,6b0000ffff",
        "iTXt,6b00",
        "pHYs,00",
        "tRNS,00",
        "gAMA,00",
        "bKGD,00"
    })
    void aMalformedAncillaryChunkIsPassedOver(String type, String data) throws IOException {
        for (BufferedImage image : List.of(PHOTO, Pictures.photo(9, 9, BufferedImage.TYPE_BYTE_INDEXED))) {
            byte[] plain = RichFiles.png(image);
            int end = plain.length - 12;
            byte[] file = RichFiles.join(
                    Arrays.copyOf(plain, end),
                    RichFiles.chunk(type, HexFormat.of().parseHex(data)),
                    Bytes.from(plain, end));

            assertThat(rgb(file)).isEqualTo(rgb(plain));
        }
    }

    @Test
    void aPngWithoutItsEndIsRead() throws IOException {
        byte[] png = RichFiles.png(PHOTO);
        for (int missing : new int[] {1, 4, 12, 16}) {
            assertThat(rgb(Arrays.copyOf(png, png.length - missing))).isEqualTo(Pictures.rgb(PHOTO));
        }
    }

    private static byte[] withProfile(byte... codePoints) throws IOException {
        ByteArrayOutputStream profile = new ByteArrayOutputStream();
        profile.write(Bytes.of("p\0\0"));
        try (OutputStream out = new DeflaterOutputStream(profile)) {
            out.write(ICC_Profile.getInstance(ColorSpace.CS_sRGB).getData());
        }
        return RichFiles.png(
                Samples.drawn(2, 2, BufferedImage.TYPE_INT_RGB, (x, y) -> 0xc82828),
                RichFiles.chunk("iCCP", profile.toByteArray()),
                RichFiles.chunk("cICP", codePoints));
    }

    @Test
    void codePointsOutrankAProfileUnlessTheyAreUnknown() throws IOException {
        assertThat(Picture.read(withProfile(new byte[] {12, 13, 0, 1}), LIMIT)
                        .image()
                        .getRGB(0, 0))
                .isEqualTo(0xffda001a);
        assertThat(Picture.read(withProfile(new byte[] {22, 13, 0, 1}), LIMIT)
                        .image()
                        .getRGB(0, 0))
                .isEqualTo(0xffc82828);
        assertThatThrownBy(() -> rgb(withProfile(new byte[] {9, 16, 0, 1})))
                .hasMessageContaining("HDR")
                .hasFieldOrPropertyWithValue("reason", Reason.UNSUPPORTED);
    }

    /** Rounded as they are, these would be 0, 1 and 1 of 255, which show as 0, 13 and 13. */
    @ParameterizedTest
    @CsvSource({"1,119", "1,199", "1,339", "4,199"})
    void deepShadowsUnderALinearProfileSurviveEightBits(int dataType, int sample) throws IOException {
        ICC_Profile linear = ICC_Profile.getInstance(ColorSpace.CS_LINEAR_RGB);
        ColorModel model = new ComponentColorModel(
                ColorSpace.getInstance(ColorSpace.CS_sRGB), false, false, Transparency.OPAQUE, dataType);
        BufferedImage image = new BufferedImage(model, model.createCompatibleWritableRaster(1, 1), false, null);
        image.getRaster().setDataElements(0, 0, model.getDataElements(new float[] {sample / 65535f, 0.5f, 1}, 0, null));
        byte[] tiff = RichFiles.tiff(
                image, RichFiles.field(34675, TIFFTag.TIFF_UNDEFINED, linear.getData().length, linear.getData()));

        Picture picture = Picture.read(tiff, LIMIT);
        byte[] shown = Pictures.rgb(Picture.read(PictureTest.written(picture, PictureFormat.PNG), LIMIT)
                .image());

        assertThat(shown[0] & 255).isCloseTo(Math.round(sample / 65535f * 12.92f * 255), within(1));
        assertThat(shown[1] & 255).isCloseTo(188, within(1));
        assertThat(new Parts(picture.metadata()).take(Parts.LINEAR_PROFILE)).isEqualTo(linear.getData());
    }

    @Test
    void aProfileWithAnEmptyCurveDoesNotStopThePicture() throws IOException {
        byte[] profile = Pictures.profile("wide");
        ByteBuffer.wrap(profile).putInt(Bytes.text(profile).indexOf("rTRC") + 8, 0);

        assertThat(rgb(RichFiles.jpeg(PHOTO, RichFiles.segment(0xe2, JpegSegment.ICC + "\1\1", profile))))
                .isEqualTo(rgb(RichFiles.jpeg(PHOTO)));
    }
}
