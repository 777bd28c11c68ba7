package io.github.elic4j.internal.latent;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.elic4j.DecodeOptions;
import io.github.elic4j.Elic;
import io.github.elic4j.ImageInfo;
import io.github.elic4j.Metadata;
import io.github.elic4j.internal.container.ContainerReader;
import io.github.elic4j.internal.container.Header;
import io.github.elic4j.internal.container.TileGrid;
import io.github.elic4j.internal.container.TileStreams;
import io.github.elic4j.internal.engine.FeatureMap;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.model.BuiltIn;
import io.github.elic4j.internal.picture.CodingModel;
import io.github.elic4j.internal.pixels.Rect;
import io.github.elic4j.internal.runtime.Workers;
import io.github.elic4j.testing.Pictures;
import io.github.elic4j.testing.Samples;
import java.awt.image.BufferedImage;
import java.awt.image.Raster;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/** Users keep their files for ever. If this test fails, change the code, never the files. */
class StoredFilesTest {
    private static final Path FOLDER = Path.of("testdata/format");

    @ParameterizedTest
    @CsvFileSource(files = "testdata/format/files.tsv", delimiter = '\t', numLinesToSkip = 1)
    void versionOneStillOpens(String name, ImageInfo.Coding coding, int tiles, String latentsSha256) throws Exception {
        assertOpens(FOLDER, 1, name, coding, tiles, latentsSha256);
    }

    @ParameterizedTest
    @CsvFileSource(files = "testdata/format/2/files.tsv", delimiter = '\t', numLinesToSkip = 1)
    void versionTwoStillOpens(String name, ImageInfo.Coding coding, int tiles, String latentsSha256) throws Exception {
        assertOpens(FOLDER.resolve("2"), 2, name, coding, tiles, latentsSha256);
    }

    private static void assertOpens(
            Path folder, int version, String name, ImageInfo.Coding coding, int tiles, String latentsSha256)
            throws Exception {
        byte[] file = Files.readAllBytes(folder.resolve(name + ".elic"));
        ImageInfo info = Elic.info(file);
        assertThat(info.version()).isEqualTo(version);
        assertThat(info.coding()).isEqualTo(coding);
        assertThat(info.tiles()).isEqualTo(tiles);
        if (coding != ImageInfo.Coding.EXACT) {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(latents(file));
            assertThat(HexFormat.of().formatHex(digest)).isEqualTo(latentsSha256);
        }

        BufferedImage decoded = Elic.decode(file, DecodeOptions.defaults().withStoredProfile(true));
        Raster actual = decoded.getRaster();
        Raster expected = Samples.read(folder.resolve(name + ".png")).getRaster();
        assertThat(actual.getBounds()).isEqualTo(expected.getBounds());
        assertThat(actual.getNumBands()).isEqualTo(expected.getNumBands());
        for (int band = 0; band < expected.getNumBands(); band++) {
            boolean isAlpha = info.alpha() && band == expected.getNumBands() - 1;
            assertThat(largestDifference(actual, expected, band))
                    .as("band %d", band)
                    .isLessThanOrEqualTo(isAlpha || coding == ImageInfo.Coding.EXACT ? 0 : 1);
        }
    }

    @Test
    void itsMetadataStillOpens() throws IOException {
        assertThat(Elic.metadata(FOLDER.resolve("profile.elic")))
                .isEqualTo(Metadata.none()
                        .withIccProfile(Pictures.profile("wide"))
                        .withExif(HexFormat.of().parseHex("49492a0008000000000000000000"))
                        .withXmp("<x:xmpmeta xmlns:x='adobe:ns:meta/'/>".getBytes(StandardCharsets.UTF_8)));
    }

    @Test
    void aListOfPartsInTwoChunksStillOpens() throws IOException {
        byte[] video = new byte[(16 << 20) + 1];
        video[16 << 20] = 7;

        assertThat(Elic.metadata(FOLDER.resolve("2/parts.elic")).parts())
                .containsExactly(
                        new Metadata.Part("comment.txt", Bytes.of("one")),
                        new Metadata.Part("video.mp4", video),
                        new Metadata.Part("comment.txt", Bytes.of("two")));
    }

    private static int largestDifference(Raster one, Raster other, int band) {
        int largest = 0;
        for (int y = 0; y < one.getHeight(); y++) {
            for (int x = 0; x < one.getWidth(); x++) {
                largest = Math.max(largest, Math.abs(one.getSample(x, y, band) - other.getSample(x, y, band)));
            }
        }
        return largest;
    }

    /** The whole picture's ŷ as big-endian floats: rows, then columns, then channels. */
    static byte[] latents(byte[] file) throws IOException {
        ContainerReader reader = new ContainerReader(new ByteArrayInputStream(file), Long.MAX_VALUE);
        TileStreams tiles = reader.readTiles();
        TileGrid grid = reader.header().grid();
        CodingModel model =
                reader.header().modelHash() == BuiltIn.COMPACT.hash() ? CodingModel.COMPACT : CodingModel.PERCEPTUAL;
        int channels = model.network().architecture().latentChannels();
        int width = grid.latents().width();
        ByteBuffer out = ByteBuffer.allocate(width * grid.latents().height() * channels * Float.BYTES);

        try (Workers workers = new Workers(Runnable::run, 1)) {
            for (int index = 0; index < grid.count(); index++) {
                Rect tile = grid.latents(index);
                FeatureMap yHat = model.coder()
                        .latents(reader.header(), index, tiles.stream(index, Header.COLOUR_STREAM), workers);
                for (int y = 0; y < tile.height(); y++) {
                    out.position(((tile.y() + y) * width + tile.x()) * channels * Float.BYTES);
                    for (int i = 0; i < tile.width() * channels; i++) {
                        out.putFloat(yHat.get(i / channels, y, i % channels));
                    }
                }
            }
        }
        return out.array();
    }
}
