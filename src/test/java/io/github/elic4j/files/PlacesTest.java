package io.github.elic4j.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.elic4j.Metadata;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.metadata.Exif;
import io.github.elic4j.internal.metadata.Ifd;
import io.github.elic4j.internal.metadata.Parts;
import io.github.elic4j.internal.metadata.Tags;
import io.github.elic4j.internal.metadata.attachments.JpegSegment;
import io.github.elic4j.testing.RichFiles;
import io.github.elic4j.testing.Samples;
import java.io.IOException;
import java.nio.ByteOrder;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlacesTest {
    private static final long LIMIT = 100_000;

    /** All the metadata as text, with IPTC's too, which a PNG would deflate. */
    private static String text(Metadata metadata) {
        return Bytes.text(Bytes.join(
                Parts.everything(metadata).stream().map(Metadata.Part::content).toList()));
    }

    private static Picture without(byte[] file) throws IOException {
        Picture picture = Picture.read(file, LIMIT);
        assertThat(text(picture.metadata())).containsAnyOf("Paris", "48.8584");
        Picture clean = picture.withoutLocation();
        assertThat(text(clean.metadata())).doesNotContain("Paris", "48.8584");
        return clean;
    }

    @Test
    void aPhonesJpegLosesThePlaceAndKeepsTheRest() throws IOException {
        Picture clean = without(RichFiles.phone(1));
        Parts parts = new Parts(Picture.read(PictureTest.written(clean, PictureFormat.JPEG), LIMIT)
                .metadata());

        assertThat(text(clean.metadata()))
                .contains(
                        "2020:05:06 07:08:09",
                        "rights=\"(c) Studio",
                        "(c) Studio\0",
                        "Morning cups",
                        "was here",
                        "link");
        assertThat(Ifd.first(clean.metadata().exif().orElseThrow()).entry(Exif.GPS_IFD))
                .isNull();
        assertThat(Bytes.text(parts.take(Parts.VIDEO)))
                .hasSize(RichFiles.video().length)
                .contains("frames", "vide", "(c) Film");
        assertThat(Bytes.text(parts.take(Parts.GAIN_MAP)))
                .hasSize(RichFiles.gainMap().length)
                .contains("GainMapMax");
    }

    @Test
    void aPngAndATiffLoseThePlaceAndKeepTheRest() throws IOException {
        assertThat(text(without(RichFiles.drawing()).metadata()))
                .contains("Copyright", "Title", "Morning cups", "5669");
        assertThat(without(RichFiles.map()).metadata().parts())
                .extracting(Metadata.Part::name)
                .containsExactly("density.txt", "tiff.tags");
    }

    @Test
    void samsungsTrailerKeepsItsTimeAndItsShape() throws IOException {
        byte[] trailer = new Parts(without(RichFiles.join(RichFiles.jpeg(Samples.photo(8, 8)), RichFiles.samsung()))
                        .metadata())
                .take(Parts.TRAILER);

        assertThat(Bytes.text(trailer))
                .isEqualTo(Bytes.text(RichFiles.samsung()).replace("Paris", "\0".repeat(5)));
    }

    @Test
    void picturesInsideExifAndXmpAreLookedInto() throws IOException {
        byte[] inner = RichFiles.jpeg(Samples.photo(8, 8), RichFiles.segment(0xe1, Exif.PREFIX, RichFiles.exif(1)));
        Tags exif = new Tags(ByteOrder.LITTLE_ENDIAN);
        Tags second = new Tags(ByteOrder.LITTLE_ENDIAN);
        second.putNumbers(Exif.THUMBNAIL_BYTES, Ifd.LONG, inner.length);
        exif.putThumbnail(second, inner);
        byte[] xmp = RichFiles.xmp("depth:Data='" + Base64.getEncoder().encodeToString(inner) + "'>");

        Metadata clean = without(RichFiles.jpeg(
                        Samples.photo(8, 8),
                        RichFiles.segment(0xe1, Exif.PREFIX, exif.block()),
                        RichFiles.segment(0xe1, JpegSegment.XMP, xmp)))
                .metadata();
        String base64 = Bytes.text(clean.xmp().orElseThrow()).replaceAll(".*Data=\"([^\"]*).*", "$1");

        assertThat(clean.exif().orElseThrow()).containsSequence(Bytes.from(inner, inner.length - 100));
        assertThat(Bytes.text(Base64.getDecoder().decode(base64)))
                .hasSize(inner.length)
                .contains("2020:05:06")
                .doesNotContain("Paris");
    }

    @Test
    void whatCannotBeReadGoesWhole() throws IOException {
        byte[] video = Bytes.of(Bytes.text(RichFiles.video()).replace("stco", "what"));
        byte[] jpeg = RichFiles.jpeg(
                Samples.photo(8, 8),
                RichFiles.segment(0xe1, Exif.PREFIX, Bytes.of("MM\0*\0\0\1\0Paris")),
                RichFiles.segment(0xe1, JpegSegment.XMP, Bytes.of("<unclosed>Paris")));

        assertThat(without(RichFiles.join(jpeg, video, Bytes.of("Paris"))).metadata())
                .isEqualTo(Metadata.none());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "Comment|GPS: 48.85 2.29|false",
                "Comment|Eiffel Tower, 48.8584, 2.2945|false",
                "Comment|maps/@48.8584,2.2945,17z|false",
                "Comment|N48.8584 E2.2945|false",
                "Comment|-0.1807;-78.4678|false",
                "Comment|48.8584Â° N, 2.2945Â° E|false",
                "Comment|(c) Geo 24 Media|true",
                "Comment|Lon, 42 today|true",
                "Comment|1.000000, 2.500000, 3.000000, 4.000000|true",
                "Comment|48°51'30 N|false",
                "Comment|+48.8584+002.2945/|false",
                "photoshop:State|Texas|false",
                "drone_gps_lat|1|false",
                "Comment|latent 4, seed 1.23456|true",
                "HDRCapacityMax|2|true",
                "Comment|0.640000, 0.330000, 0.300000|true",
                "SubjectLocation|3 4|true",
                "Comment|f/2.8 at 1/250, 20° warm|true"
            })
    void aTextStaysUnlessItGivesAPlace(String keyword, String value, boolean stays) throws IOException {
        byte[] png = RichFiles.png(Samples.photo(8, 8), RichFiles.chunk("tEXt", Bytes.of(keyword + "\0" + value)));

        assertThat(Picture.read(png, LIMIT).withoutLocation().metadata().parts())
                .hasSize(stays ? 1 : 0);
    }

    @Test
    void strippingLeavesNothing() throws IOException {
        assertThat(Picture.read(RichFiles.phone(6), LIMIT).stripped().metadata())
                .isEqualTo(Metadata.none());
    }
}
