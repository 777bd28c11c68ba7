package io.github.elic4j.internal.batch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.elic4j.DecodeOptions;
import io.github.elic4j.ElicCodec;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.files.Conversion;
import io.github.elic4j.files.FolderConversion;
import io.github.elic4j.files.FolderSummary;
import io.github.elic4j.files.Manifest;
import io.github.elic4j.files.Manifest.Entry;
import io.github.elic4j.files.PictureFormat;
import io.github.elic4j.internal.batch.FileTask.Outcome;
import io.github.elic4j.testing.Folders;
import io.github.elic4j.testing.Jvms;
import io.github.elic4j.testing.Pictures;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class StorageFaultsTest {
    private static final ElicCodec CODEC = ElicCodec.builder().threads(1).build();
    private static final FolderConversion ENCODE =
            FolderConversion.of(CODEC, Conversion.encoding(EncodeOptions.defaults()));

    @TempDir
    Path root;

    private Path in;
    private Path out;

    @BeforeEach
    void makeSources() throws IOException {
        in = Files.createDirectory(root.resolve("in"));
        out = root.resolve("out");
    }

    /** Prints whether another process can take a folder's lock. */
    static final class Rival {
        private Rival() {}

        public static void main(String[] args) {
            try {
                FolderLock.take(Path.of(args[0])).close();
                System.out.println("free");
            } catch (IOException e) {
                System.out.println(e.getMessage());
            }
        }
    }

    @Test
    void theLockSurvivesASecondRunAndAReaderOfTheManifest() throws Exception {
        Files.writeString(in.resolve("notes"), "text");
        List<String> rival = new ArrayList<>();
        ENCODE.withListener((entry, done) -> assertThatCode(() -> {
                            assertThatThrownBy(() -> ENCODE.run(in, out)).hasMessageContaining("another conversion");
                            assertThat(out.resolve(Manifest.FILE_NAME))
                                    .content()
                                    .contains("notes");
                            rival.add(Jvms.run("", Rival.class, out.toString()));
                        })
                        .doesNotThrowAnyException())
                .run(in, out);
        assertThat(rival).singleElement().asString().contains("another conversion");
        assertThat(Jvms.run("", Rival.class, out.toString())).isEqualTo("free");
        assertThat(Folders.contents(out)).containsOnlyKeys("notes", Manifest.FILE_NAME);
    }

    @Test
    void aManifestThatCannotBeWrittenIsAFailureInTheSummaryAndStillUnderTheLock() throws IOException {
        Files.writeString(in.resolve("a"), "text");
        Files.writeString(in.resolve("b"), "text");
        Path manifest = out.resolve(Manifest.FILE_NAME);
        List<String> heard = new ArrayList<>();
        FolderSummary summary = ENCODE.withListener((entry, done) -> assertThatCode(() -> {
                            Files.delete(manifest);
                            Files.createDirectory(manifest);
                            assertThatThrownBy(() -> FolderLock.take(out)).hasMessageContaining("another conversion");
                            heard.add(entry.source());
                        })
                        .doesNotThrowAnyException())
                .run(in, out);
        assertThat(heard).containsExactly("a", "b", Manifest.FILE_NAME);
        assertThat(summary.kept()).hasSize(2);
        assertThat(summary.failed()).extracting(Entry::error).containsExactly(manifest + ": is a folder");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aWriteThatTheDiskRefusesNamesItsFileAndSparesTheRest() throws Exception {
        Files.write(in.resolve("clip.mov"), new byte[4 << 20]);
        Files.writeString(in.resolve("notes"), "text");
        // A limit on a file's size fails a write as a full disk does, and needs no privilege.
        Process process = new ProcessBuilder(
                        "sh",
                        "-c",
                        "ulimit -f 1000; exec \"$@\"",
                        "sh",
                        System.getProperty("java.home") + "/bin/java",
                        "-cp",
                        System.getProperty("java.class.path"),
                        "io.github.elic4j.cli.Main",
                        "encode",
                        in.toString(),
                        out.toString())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).isOne();
        assertThat(output)
                .contains("clip.mov: " + out.resolve("clip.mov") + ": ", "1 kept, 0 finished earlier, 1 failed");
        assertThat(Folders.contents(out)).containsOnlyKeys("notes", Manifest.FILE_NAME);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void namesThatAreNotUtf8KeepTheirBytes() throws IOException {
        List<String> names = List.of("caf%E9/a+b%20%25%FF.png", "caf%E9/a+b%20%25%FE.png", "caf%E9/%C3%A9%E9.txt");
        Files.createDirectory(raw(in, "caf%E9"));
        Files.copy(Pictures.readable("alpha.png"), raw(in, names.get(0)));
        Files.copy(Pictures.readable("alpha.png"), raw(in, names.get(1)));
        Files.writeString(raw(in, names.get(2)), "text");
        assertThat(ENCODE.run(in, out).failed()).isEmpty();
        assertThat(out.resolve(Manifest.FILE_NAME)).content(UTF_8).contains("caf\\udce9/é\\udce9.txt");
        assertThat(ENCODE.run(in, out).skipped()).isEqualTo(3);

        Path back = root.resolve("back");
        FolderConversion.of(CODEC, Conversion.decoding(PictureFormat.PNG, DecodeOptions.defaults()))
                .run(out, back);
        assertThat(names).allMatch(name -> Files.isRegularFile(raw(back, name)));
    }

    private static Path raw(Path folder, String escaped) {
        return Path.of(URI.create(folder.toUri() + escaped));
    }

    @Test
    void overlappingAttemptsAtOneFileAllSucceed() throws Exception {
        Files.copy(Pictures.readable("alpha.png"), in.resolve("a.png"));
        FileConversion conversion = FileConversion.encoding(EncodeOptions.defaults());
        byte[] whole = conversion.apply(CODEC, Files.readAllBytes(in.resolve("a.png")));
        FileTask task = new FileTask("a.png", "a.png.elic", "a.png", null);
        ExecutorService threads = Executors.newFixedThreadPool(3);
        try {
            for (int round = 0; round < 10; round++) {
                Path folder = Files.createTempDirectory(root, "out");
                boolean replace = round % 2 == 1;
                if (replace) {
                    Files.writeString(folder.resolve("a.png.elic"), "old");
                }
                FileTask.Run run = new FileTask.Run(
                        new LocalStorage(in),
                        new LocalStorage(folder),
                        conversion,
                        ManifestSettings.of(conversion, CODEC),
                        replace,
                        null);
                Callable<Outcome> attempt = () -> task.run(run, CODEC);
                for (Future<Outcome> outcome : threads.invokeAll(List.of(attempt, attempt, attempt))) {
                    assertThat(outcome.get().entry().error()).isNull();
                }
                assertThat(Pictures.filesIn(folder)).hasSize(1);
                assertThat(folder.resolve("a.png.elic")).hasBinaryContent(whole);
            }
        } finally {
            threads.shutdown();
        }
    }
}
