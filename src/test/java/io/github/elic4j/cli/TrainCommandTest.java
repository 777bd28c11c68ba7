package io.github.elic4j.cli;

import static io.github.elic4j.cli.Terminal.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.elic4j.ElicModel;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrainCommandTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "2, --crop 100, --crop must be a multiple of 64",
        "2, --steps 0, --steps must be above 0",
        "2, --lambda NaN, --lambda must be above 0",
        "2, --preset tiny --from bundled, cannot be used together",
        "2, --loop open --open-share 0.5, cannot be used together",
        "1, --encoder-only, needs a trained model",
        "1, --from absent.safetensors, no such file",
        "1, --batch 1000, at most",
        "1, --resume, no checkpoint"
    })
    void refusesBeforeWritingAnything(int status, String options, String message) {
        Terminal result = run(Stream.concat(
                        Stream.of("train", "testdata/photos", folder.resolve("m.safetensors")),
                        Stream.of(options.split(" ")))
                .toArray());
        assertThat(result.status()).isEqualTo(status);
        assertThat(result.err()).contains(message);
        assertThat(folder).isEmptyDirectory();
    }

    /** SIGTERM runs the same shutdown hook as Ctrl-C. */
    @Test
    @Timeout(300)
    @DisabledOnOs(OS.WINDOWS)
    void aSignalSavesACheckpointToResumeFrom() throws IOException, InterruptedException {
        Path pictures = Files.createDirectory(folder.resolve("pictures"));
        Files.copy(Path.of("testdata/photos/chelsea.png"), pictures.resolve("cat.png"));
        Path model = pictures.resolve("m.safetensors");
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "train",
                        pictures.toString(),
                        model.toString(),
                        "--crop=64",
                        "--lambda=0.01",
                        "--steps=1000000",
                        "--threads=1")
                .start();
        try (BufferedReader err = process.errorReader()) {
            assertThat(err.lines().filter(line -> line.contains(" bpp, ")).findFirst())
                    .isPresent();
            process.toHandle().destroy();
            assertThat(err.lines().collect(Collectors.joining("\n")))
                    .contains("--resume goes on from")
                    .doesNotContain("cannot draw");
            assertThat(process.waitFor()).isNotZero();
        } finally {
            process.destroyForcibly();
        }
        Terminal resumed = run("train", pictures, model, "--resume", "--steps=1", "--threads=1");
        assertThat(resumed.status()).as(resumed.err()).isZero();
        assertThat(resumed.err()).doesNotContain("from step 0 ", "skipped");
        assertThat(ElicModel.load(model).hasQualitySetting()).isFalse();
    }
}
