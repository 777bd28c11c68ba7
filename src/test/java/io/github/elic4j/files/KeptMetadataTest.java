package io.github.elic4j.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.github.elic4j.DecodeOptions;
import io.github.elic4j.Elic;
import io.github.elic4j.ElicCodec;
import io.github.elic4j.ElicException;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.Metadata;
import io.github.elic4j.Metadata.Part;
import io.github.elic4j.internal.batch.FileConversion;
import io.github.elic4j.internal.formats.JdkPlugins;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.metadata.Density;
import io.github.elic4j.internal.metadata.Exif;
import io.github.elic4j.internal.metadata.Ifd;
import io.github.elic4j.internal.metadata.Parts;
import io.github.elic4j.internal.metadata.Xmp;
import io.github.elic4j.internal.metadata.XmpTree;
import io.github.elic4j.internal.metadata.attachments.JpegSegment;
import io.github.elic4j.testing.Pictures;
import io.github.elic4j.testing.RichFiles;
import io.github.elic4j.testing.Samples;
import java.awt.image.BufferedImage;
import java.awt.image.Raster;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.plugins.tiff.TIFFDirectory;
import javax.imageio.stream.MemoryCacheImageInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a file holds beside its pixels, through an .elic file and back. */
class KeptMetadataTest {
    private static final ElicCodec CODEC = ElicCodec.defaults();
    private static final long LIMIT = 100_000;

    private static Picture decoded(byte[] file, DecodeOptions options) throws IOException {
        return ElicFiles.decode(
                CODEC, new ByteArrayInputStream(ElicFiles.encode(CODEC, file, EncodeOptions.defaults())), options);
    }

    private static byte[] back(byte[] file, PictureFormat format, String... leftOut) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        assertThat(decoded(file, DecodeOptions.defaults()).write(format, out)).containsExactly(leftOut);
        return out.toByteArray();
    }

    private static byte[] part(byte[] file, String name) throws IOException {
        return new Parts(Picture.read(file, LIMIT).metadata()).take(name);
    }

    private static String xmp(byte[] file) throws IOException {
        return new String(Picture.read(file, LIMIT).metadata().xmp().orElseThrow(), UTF_8);
    }

    /** The second picture, by the index alone. */
    private static byte[] indexed(byte[] jpeg) {
        int header = Bytes.text(jpeg).indexOf("MPF\0") + 4;
        ByteBuffer entries = ByteBuffer.wrap(Ifd.first(Bytes.from(jpeg, header)).bytes(0xb002));
        assertThat(entries.getInt(4)).as("the first picture's size").isEqualTo(header + entries.getInt(24));
        return Bytes.slice(jpeg, header + entries.getInt(24), entries.getInt(20));
    }

    @Test
    void aPhonesJpegGetsEverythingBack() throws IOException {
        byte[] source = RichFiles.phone(1);
        byte[] jpeg = back(source, PictureFormat.JPEG);

        assertThat(jpeg).endsWith(RichFiles.join(RichFiles.gainMap(), RichFiles.video()));
        assertThat(indexed(jpeg)).isEqualTo(RichFiles.gainMap());
        assertThat(jpeg).containsSequence(RichFiles.IPTC).containsSequence(RichFiles.exif(1));
        assertThat(Bytes.text(jpeg))
                .contains("\377\346\0\14DroneParis", "8BIM\4\13\0\0\0\0\0\4link", "Zo\303\253 was here");
        assertThat(Arrays.copyOfRange(jpeg, 13, 18)).containsExactly(1, 1, 44, 0, 150);
        assertThat(xmp(jpeg)).isEqualTo(xmp(source));
    }

    @Test
    void aGainMapTurnsWithItsPicture() throws IOException {
        byte[] jpeg = back(RichFiles.phone(6), PictureFormat.JPEG);
        byte[] map = indexed(jpeg);
        Raster turned = ImageIO.read(new ByteArrayInputStream(map)).getRaster();

        assertThat(turned.getWidth()).isEqualTo(RichFiles.HEIGHT / 2);
        assertThat(turned.getSample(12, 4, 0)).isGreaterThan(250);
        assertThat(turned.getSample(3, 4, 0) + turned.getSample(12, 20, 0)).isLessThan(5);
        assertThat(xmp(map)).contains("GainMapMax");
        assertThat(xmp(jpeg)).contains("Length=\"" + map.length + "\"");
        assertThat(jpeg).endsWith(RichFiles.join(map, RichFiles.video()));
        assertThat(part(jpeg, Parts.DENSITY)).asString().isEqualTo("150 300 inch");
    }

    @ParameterizedTest
    @EnumSource(names = {"PNG", "TIFF"})
    void whatAFormatCannotHoldIsNamedAndLeavesTheXmp(PictureFormat format) throws IOException {
        byte[] file = back(RichFiles.phone(1), format, "app6.jpeg-segment", "gain-map.jpg", "video.mp4");

        assertThat(xmp(file))
                .contains("(c) Studio")
                .doesNotContain("MotionPhoto", "GainMap", "Directory", "gm:Version");
        assertThat(part(file, Parts.IPTC)).startsWith(RichFiles.IPTC);
        assertThat(part(file, Parts.PHOTOSHOP)).endsWith(Bytes.of("link"));
        assertThat(Bytes.text(file)).contains("Zo", " was here", "2020:05:06", "Panasonic");
        assertThat(Density.of(part(file, Parts.DENSITY)).in(Density.Unit.INCH).down())
                .isCloseTo(150, within(0.02));
    }

    @Test
    void xmpNamesOnlyTheAttachmentsThatAreThere() throws IOException {
        byte[] source = RichFiles.phone(1);
        byte[] jpeg = back(Arrays.copyOf(source, source.length - RichFiles.video().length), PictureFormat.JPEG);

        assertThat(xmp(jpeg)).contains("GainMap", "gm:Version").doesNotContain("MotionPhoto", "video/mp4");
    }

    @Test
    void aCutOrSmallerPictureKeepsItsCaptionsAndShowsNothingMore() throws IOException {
        for (DecodeOptions options : List.of(
                DecodeOptions.defaults().withFit(24, 24),
                DecodeOptions.defaults().withRegion(0, 0, 8, 8))) {
            byte[] jpeg = PictureTest.written(decoded(RichFiles.phone(1), options), PictureFormat.JPEG);

            assertThat(Bytes.text(jpeg))
                    .contains("Morning cups", "was here")
                    .doesNotContain("ftyp", "GainMap", "MPF", "MotionPhoto");
        }
    }

    @Test
    void aPngsTextsAndDensityComeBackAsTheyWere() throws IOException {
        byte[] png = back(RichFiles.drawing(), PictureFormat.PNG, "caBX.png-chunk");

        assertThat(png)
                .containsSequence(RichFiles.chunk("tEXt", Bytes.of("Copyright\0© Studio")))
                .containsSequence(RichFiles.chunk("iTXt", "Title\0\0\0ja\0題\0朝の一杯".getBytes(UTF_8)))
                .containsSequence(RichFiles.chunk("pHYs", new byte[] {0, 0, 22, 37, 0, 0, 22, 37, 1}))
                .containsSequence(RichFiles.chunk("prVt", Bytes.of("Paris")));
        assertThat(part(png, Parts.IPTC)).isEqualTo(RichFiles.IPTC);
    }

    @Test
    void aPngsTextsBecomeAJpegsCommentsAndATiffsTags() throws IOException {
        byte[] jpeg = back(RichFiles.drawing(), PictureFormat.JPEG, "prVt.png-chunk", "caBX.png-chunk");
        byte[] tiff = back(RichFiles.drawing(), PictureFormat.TIFF, "text.txt", "prVt.png-chunk", "caBX.png-chunk");

        assertThat(jpeg).containsSequence("Title: 朝の一杯".getBytes(UTF_8));
        assertThat(part(jpeg, Parts.DENSITY)).asString().isEqualTo("144 144 inch");
        assertThat(Ifd.first(tiff).bytes(0x8298)).isEqualTo("© Studio\0".getBytes(UTF_8));
    }

    @Test
    void aTiffKeepsItsGeoreferencingForAnotherReader() throws IOException {
        ImageReader reader = JdkPlugins.among(ImageIO.getImageReadersByFormatName("tiff"), "TIFF");
        reader.setInput(
                new MemoryCacheImageInputStream(new ByteArrayInputStream(back(RichFiles.map(), PictureFormat.TIFF))));
        TIFFDirectory tags = TIFFDirectory.createFromMetadata(reader.getImageMetadata(0));

        assertThat(tags.getTIFFField(33922).getAsDoubles()).containsExactly(0, 0, 0, 2.2945, 48.8584, 0);
        assertThat(tags.getTIFFField(34737).getAsString(0)).isEqualTo("Paris|");
        assertThat(tags.getTIFFField(285).getAsString(0)).isEqualTo("Sheet 7");
        assertThat(tags.getTIFFField(282).getAsDouble(0)).isEqualTo(600);
        assertThat(Pictures.rgb(reader.read(0)))
                .isEqualTo(Pictures.rgb(
                        decoded(RichFiles.map(), DecodeOptions.defaults()).image()));
        back(RichFiles.map(), PictureFormat.PNG, "geotiff.tags", "tiff.tags");
    }

    @Test
    void theOtherFormatsKeepWhatTheyHold() throws IOException {
        String gif = Files.readString(Pictures.readable("palette.gif"), StandardCharsets.ISO_8859_1);
        byte[] commented =
                Bytes.of(gif.substring(0, gif.length() - 1) + "!\376\2Hi\6 there\0!\377\13Our app 1.0\1x\0;more");
        byte[] webp = RichFiles.join(Files.readAllBytes(Pictures.readable("lossy.webp")), Bytes.of("note\2\0\0\0Hi"));
        ByteBuffer.wrap(webp).order(ByteOrder.LITTLE_ENDIAN).putInt(4, webp.length - 8);
        byte[] bmp = Files.readAllBytes(Pictures.readable("rgb.bmp"));
        ByteBuffer.wrap(bmp).order(ByteOrder.LITTLE_ENDIAN).putInt(38, 11811).putInt(42, 5669);

        assertThat(part(commented, Parts.COMMENT)).asString().isEqualTo("Hi there");
        assertThat(part(commented, "Our0app0100.gif-extension")).asString().contains("Our app 1.0");
        assertThat(part(commented, Parts.APPENDED)).asString().isEqualTo("more");
        assertThat(part(webp, "note.webp-chunk")).asString().isEqualTo("Hi");
        assertThat(part(bmp, Parts.DENSITY)).asString().isEqualTo("11811 5669 m");
    }

    @Test
    void aPngsSecondExifIsKeptAsASpare() throws IOException {
        byte[] older =
                Bytes.of("Raw profile type exif\0\nexif\n340\n" + HexFormat.of().formatHex(RichFiles.exif(1)));
        byte[] png = RichFiles.png(
                Samples.photo(8, 8), RichFiles.chunk("tEXt", older), RichFiles.chunk("eXIf", Exif.ofOrientation(1)));

        assertThat(part(png, Parts.SPARE_EXIF)).isEqualTo(RichFiles.exif(1));
        assertThat(Picture.read(png, LIMIT).metadata().exif()).contains(Exif.ofOrientation(1));
    }

    @Test
    void anAttachmentOfAnUnknownKindStaysInItsDirectory() throws IOException {
        byte[] xmp = RichFiles.xmp(
                "><c:Directory><rdf:Seq><rdf:li i:Mime='image/png' i:Length='5'/></rdf:Seq></c:Directory>");
        byte[] jpeg = RichFiles.join(
                RichFiles.jpeg(Samples.photo(8, 8), RichFiles.segment(0xe1, JpegSegment.XMP, xmp)), Bytes.of("depth"));

        assertThat(xmp(back(jpeg, PictureFormat.JPEG))).contains("image/png");
        assertThat(xmp(back(jpeg, PictureFormat.PNG, "trailer.bin"))).doesNotContain("Directory");
    }

    @Test
    void anExtensionsPrefixesStayKnown() {
        byte[] extension = Bytes.of("<rdf:RDF xmlns:rdf='r' xmlns:n='new'><rdf:Description n:size='1'/></rdf:RDF>");

        assertThat(XmpTree.of(Xmp.merged(RichFiles.xmp(">"), extension)).properties())
                .extracting(XmpTree::namespace)
                .containsExactly("new");
    }

    @Test
    void aMapOfDeepSamplesIsRefusedAndCmykIsNoted() throws IOException {
        byte[] tiff = RichFiles.map(Pictures.photo(48, 32, BufferedImage.TYPE_USHORT_GRAY));
        byte[] inks = Files.readAllBytes(Pictures.readable("cmyk.jpg"));

        assertThatThrownBy(() -> Picture.read(tiff, LIMIT)).hasMessageContaining("measurements");
        assertThat(FileConversion.encoding(EncodeOptions.defaults())
                        .convert(CODEC, inks)
                        .note())
                .contains("CMYK");
    }

    @ParameterizedTest
    @MethodSource("io.github.elic4j.testing.Pictures#readable()")
    void aWrittenTiffHoldsTheSameSamplesAndProfile(Path file) throws IOException {
        Picture picture = Picture.read(file, LIMIT);
        Picture again = Picture.read(PictureTest.written(picture, PictureFormat.TIFF), LIMIT);

        assertThat(Pictures.rgb(again.samples())).isEqualTo(Pictures.rgb(picture.samples()));
        assertThat(Pictures.alpha(again.samples())).isEqualTo(Pictures.alpha(picture.samples()));
        assertThat(again.stripped().metadata()).isEqualTo(picture.stripped().metadata());
    }

    @Test
    void aLargePacketLeavesItsSmallPropertiesInTheMainSegment() throws IOException {
        String large = "depth:Data='" + "A".repeat(70_000) + "'";
        byte[] packet = RichFiles.xmp("dc:rights='mine' " + large + "><dc:title>Cups</dc:title>");
        byte[] jpeg = back(
                RichFiles.png(
                        Samples.photo(8, 8),
                        RichFiles.chunk("iTXt", RichFiles.join(Bytes.of("XML:com.adobe.xmp\0\0\0\0\0"), packet))),
                PictureFormat.JPEG);

        assertThat(Bytes.text(jpeg, 0, Bytes.text(jpeg).indexOf("xmp/extension")))
                .contains("mine", "Cups", "HasExtendedXMP");
        assertThat(xmp(jpeg)).contains("A".repeat(70_000)).containsOnlyOnce("mine");
    }

    @Test
    void partsLargerThanAChunkAreStoredAndThosePastTheLimitRefused() throws IOException {
        byte[] video = new byte[(16 << 20) + 5];
        video[video.length - 1] = 7;
        Part part = new Part("video.mp4", video);
        Metadata metadata = Metadata.none().withParts(List.of(part, new Part("empty", new byte[0])));
        BufferedImage image = Samples.photo(8, 8);

        assertThat(Elic.metadata(CODEC.encode(image, EncodeOptions.defaults().withMetadata(metadata))))
                .isEqualTo(metadata);
        for (List<Part> parts : List.of(
                Collections.nCopies(4, part),
                Collections.nCopies(10_001, metadata.parts().get(1)))) {
            assertThatThrownBy(
                            () -> CODEC.encode(image, EncodeOptions.defaults().withMetadata(metadata.withParts(parts))))
                    .hasFieldOrPropertyWithValue("reason", ElicException.Reason.TOO_LARGE);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "../up", ".hidden", "-rf", "a/b", "a\nb"})
    void aPartsNameIsSafeAsAFilesName(String name) {
        assertThatThrownBy(() -> new Part(name, new byte[1])).isInstanceOf(IllegalArgumentException.class);
    }
}
