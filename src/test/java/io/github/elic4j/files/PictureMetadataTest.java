package io.github.elic4j.files;

import static org.assertj.core.api.Assertions.assertThat;

import com.twelvemonkeys.imageio.metadata.CompoundDirectory;
import com.twelvemonkeys.imageio.metadata.Directory;
import com.twelvemonkeys.imageio.metadata.tiff.TIFF;
import com.twelvemonkeys.imageio.metadata.tiff.TIFFReader;
import io.github.elic4j.Metadata;
import io.github.elic4j.internal.formats.StoredPicture;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.metadata.Exif;
import io.github.elic4j.testing.Pictures;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.SplittableRandom;
import javax.imageio.stream.MemoryCacheImageInputStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PictureMetadataTest {
    private static final long LIMIT = 100_000;

    private static Picture read(String name) throws IOException {
        return Picture.read(Pictures.readable(name), LIMIT);
    }

    private static Picture through(PictureFormat format, Metadata metadata) throws IOException {
        Picture picture = new Picture(new StoredPicture(new BufferedImage(3, 2, BufferedImage.TYPE_INT_RGB), metadata));
        return Picture.read(PictureTest.written(picture, format), LIMIT);
    }

    /** By another's parser. */
    private static CompoundDirectory exif(Picture picture) throws IOException {
        byte[] exif = picture.metadata().exif().orElseThrow();
        return (CompoundDirectory)
                new TIFFReader().read(new MemoryCacheImageInputStream(new ByteArrayInputStream(exif)));
    }

    private static String xmp(Picture picture) {
        return new String(picture.metadata().xmp().orElseThrow(), StandardCharsets.UTF_8);
    }

    private static byte[] packet(String description) {
        return ("<x:xmpmeta xmlns:x='adobe:ns:meta/'><rdf:RDF xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'>"
                        + "<rdf:Description xmlns:t='http://ns.adobe.com/tiff/1.0/' " + description
                        + "</rdf:Description></rdf:RDF></x:xmpmeta>")
                .getBytes(StandardCharsets.UTF_8);
    }

    @ParameterizedTest
    @ValueSource(strings = {"camera.jpg", "converted.png", "turned.png", "turned.tif", "turned.webp"})
    void theOrientationIsResetAndTheRestKept(String name) throws IOException {
        Picture picture = read(name);
        Directory exif = exif(picture).getDirectory(0);
        assertThat(exif.getEntryById(TIFF.TAG_ORIENTATION).getValue()).isEqualTo(1);
        assertThat(exif.getEntryById(TIFF.TAG_ARTIST).getValue()).isEqualTo("Someone");
        Directory gps = (Directory) exif.getEntryById(TIFF.TAG_GPS_IFD).getValue();
        assertThat(gps.getEntryById(2).getValueAsString()).contains("48", "51");
        assertThat(exif.getEntryById(TIFF.TAG_STRIP_OFFSETS)).isNull();
        assertThat(xmp(picture)).contains("Coffee");
    }

    @Test
    void aTurnedPictureLosesItsThumbnailAndSwapsItsSides() throws IOException {
        Picture picture = read("camera.jpg");
        assertThat(exif(picture).directoryCount()).isOne();
        assertThat(picture.metadata().exif().orElseThrow()).asHexString().doesNotContain("FFD8FF");
        Directory details =
                (Directory) exif(picture).getEntryById(TIFF.TAG_EXIF_IFD).getValue();
        assertThat(details.getEntryById(0xa002).getValue()).isEqualTo(36);
        assertThat(details.getEntryById(0xa003).getValue()).isEqualTo(24);
        assertThat(xmp(picture)).contains("<tiff:Orientation>1<");
    }

    @ParameterizedTest
    @ValueSource(strings = {"camera.jpg", "profile.png", "profile.bmp", "profile.webp", "turned.tif"})
    void theProfileIsKeptByteForByteEvenWhenStripped(String name) throws IOException {
        assertThat(read(name).stripped().metadata())
                .isEqualTo(Metadata.none().withIccProfile(Pictures.profile("wide")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"t:Orientation=\"%d\" t:Artist='Zoë'>", "><t:Orientation>%d</t:Orientation>"})
    void xmpOrientsAPictureUnlessExifDoes(String description) throws IOException {
        Metadata sideways = Metadata.none().withXmp(packet(description.formatted(6)));
        Picture turned = through(PictureFormat.PNG, sideways);
        Picture overruled = through(PictureFormat.JPEG, sideways.withExif(Exif.ofOrientation(1)));
        assertThat(turned.samples().getWidth()).isEqualTo(2);
        assertThat(overruled.samples().getWidth()).isEqualTo(3);
        assertThat(turned.metadata().xmp()).contains(packet(description.formatted(1)));
        assertThat(overruled.metadata().xmp()).contains(packet(description.formatted(1)));
    }

    @Test
    void aGifsXmpIsKept() throws IOException {
        String gif = Files.readString(Pictures.readable("palette.gif"), StandardCharsets.ISO_8859_1);
        StringBuilder ramp = new StringBuilder("\1");
        for (int value = 255; value >= 0; value--) {
            ramp.append((char) value);
        }
        byte[] start = Bytes.of(gif.substring(0, gif.length() - 1) + "!\377\13XMP DataXMP");
        byte[] packet = packet("t:Artist='Someone'>");
        byte[] file = Bytes.join(Bytes.join(start, packet), Bytes.of(ramp + "\0;"));
        assertThat(Picture.read(file, LIMIT).metadata().xmp()).contains(packet);
    }

    @Test
    void metadataLargerThanASegmentSurvivesJpeg() throws Exception {
        byte[] noise = new byte[150_000];
        new SplittableRandom(1).nextBytes(noise);
        byte[] exif = Bytes.join(Exif.ofOrientation(1), noise);
        byte[] profile = Bytes.join(Pictures.profile("wide"), noise);
        String story = "<t:ImageDescription>" + "long ".repeat(30_000) + "</t:ImageDescription>";
        Picture back = through(
                PictureFormat.JPEG,
                Metadata.none().withExif(exif).withIccProfile(profile).withXmp(packet(">" + story)));
        assertThat(back.metadata().exif()).contains(exif);
        assertThat(back.metadata().iccProfile()).contains(profile);
        assertThat(xmp(back)).contains(story).doesNotContain("HasExtendedXMP");
        assertThat(DocumentBuilderFactory.newDefaultNSInstance()
                        .newDocumentBuilder()
                        .parse(new ByteArrayInputStream(back.metadata().xmp().orElseThrow()))
                        .getElementsByTagName("rdf:RDF")
                        .getLength())
                .isOne();
    }

    @Test
    void brokenOrUnsuitableMetadataDoesNotStopThePicture() throws IOException {
        byte[] cutExif = Arrays.copyOf(Exif.ofOrientation(6), 12);
        for (byte[] profile : new byte[][] {Arrays.copyOf(Pictures.profile("wide"), 200), Pictures.profile("grey")}) {
            Picture back = through(
                    PictureFormat.JPEG, Metadata.none().withIccProfile(profile).withExif(cutExif));
            assertThat(back.metadata()).isEqualTo(Metadata.none().withExif(cutExif));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"linear.png", "chromaticities.png"})
    void gammaComesBackAsTheChunksThatItWas(String name) throws IOException {
        byte[] source = Files.readAllBytes(Pictures.readable(name));
        byte[] png = PictureTest.written(read(name), PictureFormat.PNG);
        int chunksEnd = Bytes.text(source, 0, source.length).indexOf("IDAT") - 4;
        assertThat(png).startsWith(Arrays.copyOf(source, chunksEnd));
        assertThat(Bytes.text(png, 0, png.length)).doesNotContain("iCCP");
    }
}
