package io.github.elic4j.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.elic4j.DecodeOptions;
import io.github.elic4j.ElicCodec;
import io.github.elic4j.ElicModel;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.Metadata;
import io.github.elic4j.Quantiser;
import io.github.elic4j.testing.Pictures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ManifestTest {
    private static final Path RELEASED = Path.of("testdata/released/0.1.0");

    @TempDir
    Path out;

    static Stream<Arguments> archives() throws IOException {
        ElicCodec codec = ElicCodec.defaults();
        ElicCodec own = ElicCodec.builder()
                .model(ElicModel.load(RELEASED.resolve("model.safetensors")))
                .build();
        EncodeOptions options = EncodeOptions.quality(82.5)
                .withNetworkOnly(true)
                .withMetadata(Metadata.none().withXmp("<x/>".getBytes(UTF_8)));
        DecodeOptions part = DecodeOptions.defaults().withRegion(1, 2, 8, 9).withSubsampling(2);
        return Stream.of(
                Arguments.of(
                        "defaults",
                        codec,
                        Conversion.encoding(EncodeOptions.defaults()),
                        "model=45a377a5 quantiser=rounding release=0.1.0"),
                Arguments.of(
                        "defaults",
                        codec,
                        Conversion.encoding(EncodeOptions.quality(60)),
                        "model=45a377a5 quantiser=rounding release=0.1.0"),
                Arguments.of(
                        "options",
                        codec,
                        Conversion.encoding(options).withStrip(true),
                        "model=45a377a5 network-only quality=82.5 quantiser=rounding release=0.1.0 strip xmp=4#2b262c"),
                Arguments.of(
                        "psnr",
                        codec,
                        Conversion.encoding(EncodeOptions.targetPsnr(30)),
                        "model=45a377a5 quantiser=rounding release=0.1.0 target-psnr=30"),
                Arguments.of(
                        "own-model",
                        own,
                        Conversion.encoding(EncodeOptions.targetBytes(5000)),
                        "model=63936fc0/e2ea6d953884290f8f1c05a73964865e quantiser=rounding release=0.1.0 target-bytes=5000"),
                Arguments.of(
                        "decoded",
                        codec,
                        Conversion.decoding(PictureFormat.PNG, part).withSrgb(true),
                        "format=png region=8x9+1+2 srgb subsample=2x2"));
    }

    @ParameterizedTest
    @MethodSource("archives")
    void aRerunIntoAnArchiveOfTheFirstReleaseConvertsNothing(
            String archive, ElicCodec codec, Conversion conversion, String settings) throws IOException {
        copy(archive);
        Path sources = RELEASED.resolve(conversion.isEncoding() ? "sources" : "defaults");
        // The second run reads the manifest that the first one wrote anew.
        for (int run = 0; run < 2; run++) {
            FolderSummary summary = FolderConversion.of(codec, conversion).run(sources, out);
            assertThat(summary.skipped()).isEqualTo(2);
            assertThat(summary.entries()).extracting(Manifest.Entry::settings).containsExactly(settings, settings);
        }
    }

    @Test
    void anOldLineStillTellsOtherSettingsApart() throws IOException {
        copy("psnr");
        FolderConversion other =
                FolderConversion.of(ElicCodec.defaults(), Conversion.encoding(EncodeOptions.targetPsnr(30.5)));
        assertThatThrownBy(() -> other.run(RELEASED.resolve("sources"), out)).hasMessageContaining("target-psnr=30\"");
    }

    @Test
    void overwritingBringsAnOldArchiveUpToTheNewDefaults() throws IOException {
        copy("defaults");
        FolderSummary summary = FolderConversion.of(ElicCodec.defaults(), Conversion.encoding(EncodeOptions.defaults()))
                .withOverwrite(true)
                .run(RELEASED.resolve("sources"), out);
        assertThat(summary.entries())
                .extracting(Manifest.Entry::settings)
                .containsOnly("model=" + ElicModel.perceptual().hash());
    }

    @Test
    void roundingThatWasAskedForIsNotTakenForTheFirstReleasesDefault() throws IOException {
        ElicCodec codec = ElicCodec.builder().model(ElicModel.bundled()).build();
        Path sources = RELEASED.resolve("sources");
        FolderConversion.of(codec, Conversion.encoding(EncodeOptions.defaults().withQuantiser(Quantiser.ROUNDING)))
                .run(sources, out);
        FolderConversion bare = FolderConversion.of(codec, Conversion.encoding(EncodeOptions.defaults()));
        assertThatThrownBy(() -> bare.run(sources, out)).hasMessageContaining("quantiser=rounding");
    }

    @Test
    void alwaysConvertingIsWhatTheFirstReleaseDid() throws IOException {
        copy("defaults");
        FolderSummary summary = FolderConversion.of(ElicCodec.defaults(), Conversion.encoding(EncodeOptions.defaults()))
                .withAlwaysConvert(true)
                .run(RELEASED.resolve("sources"), out);
        assertThat(summary.skipped()).isEqualTo(2);
    }

    private void copy(String archive) throws IOException {
        for (Path file : Pictures.filesIn(RELEASED.resolve(archive))) {
            Files.copy(file, out.resolve(file.getFileName()));
        }
    }
}
