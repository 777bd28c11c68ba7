package io.github.elic4j.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.elic4j.testing.Folders;
import io.github.elic4j.testing.Pictures;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class AtomicFileTest {
    @TempDir
    Path folder;

    @Test
    void aFailedWriteLeavesTheOldFileAndNothingElse() throws IOException {
        Path file = Files.writeString(folder.resolve("a"), "old");
        assertThatThrownBy(() -> AtomicFile.write(file, true, out -> {
                    out.write(new byte[100_000]);
                    assertThat(Pictures.filesIn(folder)).anyMatch(AtomicFile::isTemporary);
                    throw new IOException("full");
                }))
                .hasMessage("full");
        assertThat(file).hasContent("old");
        assertThat(Pictures.filesIn(folder)).containsExactly(file);
    }

    @Test
    void aFileThatAppearsMeanwhileIsNotOverwritten() throws IOException {
        Path file = folder.resolve("a");
        assertThatThrownBy(() -> AtomicFile.write(file, false, out -> Files.writeString(file, "theirs")))
                .isInstanceOf(FileAlreadyExistsException.class);
        assertThat(file).hasContent("theirs");
        assertThat(Pictures.filesIn(folder)).containsExactly(file);
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aStampedFileIsPrivateWhileItIsWritten() throws IOException {
        Path source = Folders.stamp(Files.createFile(folder.resolve("source")), "rw-r-----", 1_000_000_000);
        Path file = Folders.stamp(Files.createFile(folder.resolve("a")), "rw-rw-rw-", 5);
        List<String> meanwhile = new ArrayList<>();
        AtomicFile.write(file, true, LocalAttributes.ofSource(source), out -> {
            for (Path each : Pictures.filesIn(folder)) {
                if (AtomicFile.isTemporary(each)) {
                    meanwhile.add(Folders.mode(each));
                }
            }
        });
        assertThat(meanwhile).containsExactly("rw-------");
        assertThat(LocalAttributes.ofSource(file)).isEqualTo(LocalAttributes.ofSource(source));
    }

    @Test
    void takesTheLongestNameAndAClosedStream() throws IOException {
        Path file = folder.resolve("n".repeat(255));
        AtomicFile.write(file, false, out -> {
            out.write('x');
            out.close();
        });
        assertThat(file).hasContent("x");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aReplacedFileKeepsItsPermissionsAndLinks() throws IOException {
        Path file = Files.writeString(folder.resolve("private"), "old");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        Path link = Files.createSymbolicLink(folder.resolve("link"), file);
        AtomicFile.write(link, true, "new".getBytes(StandardCharsets.UTF_8));
        assertThat(file).hasContent("new");
        assertThat(link).isSymbolicLink();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
    }
}
