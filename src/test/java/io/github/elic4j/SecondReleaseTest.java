package io.github.elic4j;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.elic4j.files.Conversion;
import io.github.elic4j.files.FolderConversion;
import io.github.elic4j.files.FolderSummary;
import io.github.elic4j.files.Manifest;
import io.github.elic4j.files.Picture;
import io.github.elic4j.files.PictureFormat;
import io.github.elic4j.internal.metadata.Parts;
import io.github.elic4j.internal.picture.CodingModel;
import io.github.elic4j.testing.Pictures;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What 0.2.0 stored. If this test fails, change the code, never the files. */
class SecondReleaseTest {
    private static final Path RELEASED = Path.of("testdata/released/0.2.0");
    private static final Path SOURCES = RELEASED.resolve("sources");
    private static final ElicCodec CODEC = ElicCodec.defaults();

    @TempDir
    Path out;

    private Path copy(String archive) throws IOException {
        Path copy = Files.createDirectory(out.resolve(archive));
        for (Path file : Pictures.filesIn(RELEASED.resolve(archive))) {
            Files.copy(file, copy.resolve(file.getFileName()));
        }
        return copy;
    }

    @Test
    void aRerunIntoItsArchivesConvertsNothing() throws IOException {
        FolderSummary defaults = FolderConversion.of(CODEC, Conversion.encoding(EncodeOptions.defaults()))
                .run(SOURCES, copy("defaults"));
        FolderSummary options = FolderConversion.of(
                        CODEC, Conversion.encoding(EncodeOptions.quality(80)).withStripLocation(true))
                .withAlwaysConvert(true)
                .run(SOURCES, copy("options"));

        assertThat(defaults.skipped()).isEqualTo(5);
        assertThat(defaults.kept()).extracting(Manifest.Entry::source).containsExactly("notes.txt", "old.elic");
        assertThat(options.skipped()).isEqualTo(3);
    }

    @Test
    void itsArchiveGivesBackCopiesAndParts() throws IOException {
        FolderSummary summary = FolderConversion.of(
                        CODEC, Conversion.decoding(PictureFormat.JPEG, DecodeOptions.defaults()))
                .run(RELEASED.resolve("defaults"), out);
        Parts phone = new Parts(Picture.read(out.resolve("phone.jpg"), 10_000).metadata());
        Parts source =
                new Parts(Picture.read(SOURCES.resolve("phone.jpg"), 10_000).metadata());

        assertThat(summary.failed()).isEmpty();
        assertThat(out.resolve("old.elic")).hasSameBinaryContentAs(SOURCES.resolve("old.elic"));
        assertThat(phone.take(Parts.VIDEO)).isEqualTo(source.take(Parts.VIDEO)).isNotEmpty();
        assertThat(Picture.read(phone.take(Parts.GAIN_MAP), 10_000).samples().getWidth())
                .isEqualTo(16);
        assertThat(out.resolve("drawing.png.jpg"))
                .content(StandardCharsets.ISO_8859_1)
                .contains("Title: ", "Morning cups");
        assertThat(new Parts(Elic.metadata(RELEASED.resolve("defaults/map.tif.elic"))).names())
                .containsExactly("density.txt", "geotiff.tags", "tiff.tags");
    }

    @Test
    void aModelWithAPreviewHeadOpensItsFile() throws IOException {
        ElicModel model = ElicModel.load(RELEASED.resolve("model.safetensors"));
        ElicCodec codec = ElicCodec.builder().model(model).build();

        assertThat(CodingModel.of(model).previewHead()).isNotNull();
        assertThat(codec.verify(RELEASED.resolve("own-model.elic")).width()).isEqualTo(451);
        assertThat(codec.decode(
                                RELEASED.resolve("own-model.elic"),
                                DecodeOptions.defaults().withFit(40, 40))
                        .getWidth())
                .isEqualTo(40);
    }
}
