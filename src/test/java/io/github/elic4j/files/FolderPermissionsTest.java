package io.github.elic4j.files;

import static io.github.elic4j.testing.Folders.mode;
import static io.github.elic4j.testing.Folders.stamp;
import static io.github.elic4j.testing.Folders.stamps;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.elic4j.DecodeOptions;
import io.github.elic4j.ElicCodec;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.testing.Pictures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class FolderPermissionsTest {
    private static final ElicCodec CODEC = ElicCodec.builder().threads(2).build();
    private static final FolderConversion ENCODE =
            FolderConversion.of(CODEC, Conversion.encoding(EncodeOptions.defaults()));
    private static final FolderConversion DECODE =
            FolderConversion.of(CODEC, Conversion.decoding(PictureFormat.PNG, DecodeOptions.defaults()));
    private static final long DATE = 1_000_000_000;

    @TempDir
    Path root;

    private Path in;
    private Path out;

    @BeforeEach
    void makeSources() throws IOException {
        in = root.resolve("in");
        out = root.resolve("out");
        Files.createDirectories(in.resolve("trip"));
        stamp(Files.copy(Pictures.readable("alpha.png"), in.resolve("trip/a.png")), "rw-r--r--", DATE);
        stamp(Files.writeString(in.resolve("notes"), "text"), "rw-rw-r--", DATE + 1);
        stamp(in.resolve("trip"), "rwxr-xr-x", DATE + 2);
        stamp(in, "rwxr-xr-x", DATE + 3);
    }

    @Test
    void aReadOnlyTreeComesBackTheSameAndCanBeRunAgain() throws IOException {
        stamp(in.resolve("trip/a.png"), "r--------", DATE);
        stamp(in.resolve("trip"), "r-xr-x---", DATE + 2);
        stamp(in, "r-xr-xr-x", DATE + 3);
        Path back = root.resolve("back");
        assertThat(ENCODE.run(in, out).failed()).isEmpty();
        assertThat(stamps(out)).isEqualTo(stamps(in));

        FolderConversion other = FolderConversion.of(CODEC, Conversion.encoding(EncodeOptions.quality(5)));
        assertThatThrownBy(() -> other.run(in, out)).hasMessageContaining("nothing was written");
        assertThat(stamps(out)).isEqualTo(stamps(in));
        assertThat(other.withOverwrite(true).run(in, out).failed()).isEmpty();
        assertThat(DECODE.run(out, back).failed()).isEmpty();
        assertThat(stamps(back)).isEqualTo(stamps(in));
    }

    @Test
    void singleFilesTakeTheirSourcesStampToo() throws IOException {
        Path source = stamp(in.resolve("trip/a.png"), "rw-------", DATE);
        ElicFiles.encode(CODEC, source, root.resolve("a.elic"), EncodeOptions.defaults());
        ElicFiles.decode(CODEC, root.resolve("a.elic"), root.resolve("a.png"));
        assertThat(stamps(root.resolve("a.elic"))).isEqualTo(stamps(source));
        assertThat(stamps(root.resolve("a.png"))).isEqualTo(stamps(source));
    }

    @Test
    void aRerunClosesWhatHasBecomePrivateBeforeItWrites() throws IOException {
        ENCODE.run(in, out);
        Path manifest = out.resolve(Manifest.FILE_NAME);
        assertThat(mode(manifest)).isEqualTo("rw-r--r--");
        stamp(in.resolve("notes"), "rw-r-----", DATE + 9);
        stamp(in.resolve("trip"), "rwx------", DATE + 9);

        List<String> meanwhile = new ArrayList<>();
        FolderSummary again = ENCODE.withListener((entry, done) -> assertThatCode(
                                () -> meanwhile.add(mode(out.resolve("trip")) + " " + mode(manifest)))
                        .doesNotThrowAnyException())
                .run(in, out);
        assertThat(again.skipped()).isEqualTo(2);
        assertThat(meanwhile).containsOnly("rwx------ rw-------");
        assertThat(stamps(out)).isEqualTo(stamps(in));
    }

    @Test
    void theManifestStaysPrivateWhileItNamesAPrivateFile() throws IOException {
        stamp(in.resolve("notes"), "rw-r-----", DATE);
        ENCODE.run(in, out);
        Files.delete(in.resolve("notes"));
        ENCODE.run(in, out);
        assertThat(mode(out.resolve(Manifest.FILE_NAME))).isEqualTo("rw-r-----");
    }

    @Test
    void aPrivateFolderThatWasMadeForTheOutputsStaysPrivate() throws IOException {
        stamp(Files.createDirectory(out), "rwx------", 5);
        ENCODE.run(in, out);
        assertThat(mode(out)).isEqualTo("rwx------");
        assertThat(Files.getLastModifiedTime(out)).isEqualTo(Files.getLastModifiedTime(in));
    }

    @Test
    void aFolderThatHoldsOtherThingsKeepsItsModeAndExposesNothing() throws IOException {
        stamp(in, "rwx------", DATE);
        Files.createDirectories(out.resolve("Documents"));
        stamp(out, "rwxr-xr-x", 5);
        ENCODE.run(in, out);
        assertThat(mode(out)).isEqualTo("rwxr-xr-x");
        assertThat(mode(out.resolve("trip"))).isEqualTo("rwx------");
        assertThat(mode(out.resolve("notes"))).isEqualTo("rw-------");
        assertThat(mode(out.resolve(Manifest.FILE_NAME))).isEqualTo("rw-------");
    }

    @Test
    void aFolderKeepsItsStickyBitAndAProgramLosesItsSetuid() throws IOException {
        Files.setAttribute(in.resolve("trip"), "unix:mode", 01777);
        Files.setAttribute(in.resolve("notes"), "unix:mode", 04755);
        ENCODE.run(in, out);
        assertThat((int) Files.getAttribute(out.resolve("trip"), "unix:mode") & 07777)
                .isEqualTo(01777);
        assertThat((int) Files.getAttribute(out.resolve("notes"), "unix:mode") & 07777)
                .isEqualTo(0755);
    }

    @Test
    void rootKeepsOwnerAndGroup() throws IOException {
        assumeTrue(Files.getAttribute(root, "unix:uid").equals(0), "only root can give a file away");
        Files.setAttribute(in.resolve("notes"), "unix:uid", 4321);
        Files.setAttribute(in.resolve("notes"), "unix:gid", 8765);
        ENCODE.run(in, out);
        assertThat(Files.readAttributes(out.resolve("notes"), "unix:uid,gid,mode"))
                .isEqualTo(Files.readAttributes(in.resolve("notes"), "unix:uid,gid,mode"));
    }
}
