package io.github.elic4j.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.elic4j.Metadata;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.metadata.Exif;
import io.github.elic4j.internal.metadata.Ifd;
import io.github.elic4j.internal.metadata.Parts;
import io.github.elic4j.internal.metadata.XmpTree;
import io.github.elic4j.internal.metadata.attachments.JpegSegment;
import io.github.elic4j.testing.RichFiles;
import io.github.elic4j.testing.Samples;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TurnedRegionsTest {
    private static final String FACE =
            "><mwg:Regions rdf:parseType='Resource'><mwg:AppliedToDimensions d:w='%d' d:h='%d'/><mwg:RegionList><rdf:Bag>"
                    + "<rdf:li rdf:parseType='Resource'><mwg:Area a:h='0.3' a:unit='normalized' a:w='0.1' a:x='0.25' a:y='0.2'/></rdf:li></rdf:Bag></mwg:RegionList></mwg:Regions>";

    /** Of a picture stored as 48x32. */
    private static Metadata turned(int orientation, String description) throws IOException {
        byte[] jpeg = RichFiles.jpeg(
                Samples.photo(48, 32),
                RichFiles.segment(0xe1, Exif.PREFIX, RichFiles.exif(orientation)),
                RichFiles.segment(0xe1, JpegSegment.XMP, RichFiles.xmp(description)));
        return Picture.read(jpeg, 10_000).metadata();
    }

    private static String xmp(Metadata metadata) {
        return Bytes.text(metadata.xmp().orElseThrow()).replace('"', '\'');
    }

    @ParameterizedTest
    @CsvSource({
        "1,0.25,0.2",
        "2,0.75,0.2",
        "3,0.75,0.8",
        "4,0.25,0.8",
        "5,0.2,0.25",
        "6,0.8,0.25",
        "7,0.8,0.75",
        "8,0.2,0.75"
    })
    void aFaceTurnsWithThePicture(int orientation, String x, String y) throws IOException {
        assertThat(xmp(turned(orientation, FACE.formatted(48, 32))))
                .contains("a:x='" + x + "'", "a:y='" + y + "'")
                .contains(orientation < 5 ? List.of("a:w='0.1'", "d:w='48'") : List.of("a:w='0.3'", "d:w='32'"));
    }

    @Test
    void aFaceMarkedOnTheUprightPictureStays() throws IOException {
        assertThat(xmp(turned(6, FACE.formatted(32, 48)))).contains("a:x='0.25'", "d:w='32'");
    }

    @Test
    void microsoftsAndIptcsRegionsAndExifsSubjectTurnToo() throws IOException {
        Metadata metadata = turned(
                6,
                "><ms:Rectangle>0.1, 0.2, 0.3, 0.4</ms:Rectangle>"
                        + "<ext:RegionBoundary ext:rbUnit='pixel' ext:rbX='4' ext:rbY='2' ext:rbW='10' ext:rbH='6'/>"
                        + "<ext:RegionBoundary rdf:parseType='Resource'><ext:rbUnit>relative</ext:rbUnit>"
                        + "<ext:rbVertices><rdf:Seq><rdf:li ext:rbX='0.1' ext:rbY='0.3'/></rdf:Seq></ext:rbVertices></ext:RegionBoundary>");
        Ifd main = Ifd.first(metadata.exif().orElseThrow());

        assertThat(xmp(metadata))
                .contains(
                        ">0.4, 0.1, 0.4, 0.3<", "rbX='24'", "rbY='4'", "rbW='6'", "rbH='10'", "rbX='0.7'", "rbY='0.1'");
        assertThat(main.at(main.number(Exif.EXIF_IFD, 0)).bytes(0x9214)).containsExactly(0, 24, 0, 12, 0, 4, 0, 6);
    }

    @Test
    void aDepthMapInsideTheXmpIsSetAsideUnturned() throws IOException {
        Metadata metadata = turned(6, "depth:Data='abcd' dc:rights='mine'>");

        assertThat(xmp(metadata)).contains("mine").doesNotContain("abcd");
        assertThat(new Parts(metadata).take(Parts.UNTURNED_XMP)).asString().contains("abcd");
    }

    @Test
    void pathsAndALaterCropAreSetAsideUnturned() throws IOException {
        byte[] jpeg = RichFiles.jpeg(
                Samples.photo(48, 32),
                RichFiles.segment(0xe1, Exif.PREFIX, RichFiles.exif(6)),
                RichFiles.segment(
                        0xe1,
                        JpegSegment.XMP,
                        RichFiles.xmp(
                                "xmlns:r='http://ns.adobe.com/camera-raw-settings/1.0/' r:HasCrop='True' r:CropTop='0.1' r:Tint='3'>")),
                RichFiles.segment(
                        0xed, "Photoshop 3.0\0", Bytes.of("8BIM\7\320\0\0\0\0\0\4path" + "8BIM\4\13\0\0\0\0\0\4link")));
        ByteArrayOutputStream out = new ByteArrayOutputStream();

        assertThat(Picture.read(jpeg, 10_000).write(PictureFormat.JPEG, out))
                .containsExactly("unturned.irb", "unturned.xmp");
        assertThat(Bytes.text(out.toByteArray())).contains("link", "Tint").doesNotContain("path", "Crop");
    }

    @Test
    void xmpReadsNoOtherFile(@TempDir Path folder) throws IOException {
        Path secret = Files.writeString(folder.resolve("secret"), "hidden");
        byte[] packet = RichFiles.join(
                Bytes.of("<!DOCTYPE x [<!ENTITY e SYSTEM '" + secret.toUri() + "'>]>"),
                RichFiles.xmp("><dc:title>&e;</dc:title>"));

        assertThat(XmpTree.of(packet)).isNull();
    }
}
