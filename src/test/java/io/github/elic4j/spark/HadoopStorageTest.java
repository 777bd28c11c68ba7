package io.github.elic4j.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.elic4j.internal.runtime.AtomicFile;
import io.github.elic4j.internal.runtime.Stamp;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two attempts at one output, of which the loser is overtaken at each of its steps in turn, and killed at each later one. */
@DisabledOnOs(OS.WINDOWS)
class HadoopStorageTest {
    private static final int STEPS = 6;

    @TempDir
    java.nio.file.Path root;

    /** Calls a hook before each rename and deletion. */
    public static class Stepped extends StrictFileSystem {
        AtomicFile.Content hook = out -> {};

        void step() throws IOException {
            hook.writeTo(OutputStream.nullOutputStream());
        }

        @Override
        public boolean rename(Path from, Path to) throws IOException {
            step();
            return super.rename(from, to);
        }

        @Override
        public boolean delete(Path path, boolean recursive) throws IOException {
            step();
            return super.delete(path, recursive);
        }
    }

    /** Has a rename that replaces in one step, as HDFS does. */
    public static class Replacing extends Stepped {
        @Override
        @SuppressWarnings("deprecation")
        public void rename(Path from, Path to, Options.Rename... options) throws IOException {
            step();
            Files.move(pathToFile(from).toPath(), pathToFile(to).toPath(), StandardCopyOption.ATOMIC_MOVE);
        }
    }

    @ParameterizedTest
    @CsvSource({"false, false", "false, true", "true, false", "true, true"})
    void theWinnersFileStaysWhole(boolean atomic, boolean replace) throws IOException {
        Configuration hadoop = new Configuration(false);
        int overlaps = 0;
        for (int overtaken = 0; overtaken < STEPS; overtaken++) {
            for (int killed = overtaken; killed <= STEPS; killed++) {
                try (Stepped winner = atomic ? new Replacing() : new Stepped();
                        Stepped loser = atomic ? new Replacing() : new Stepped()) {
                    winner.initialize(winner.getUri(), hadoop);
                    loser.initialize(loser.getUri(), hadoop);
                    overlaps += overlap(winner, loser, replace, overtaken, killed) ? 1 : 0;
                }
            }
        }
        assertThat(overlaps).isGreaterThan(STEPS);
    }

    @Test
    void anExceededQuotaNamesTheFileInOneLineAndLeavesNothing() throws IOException {
        IOException quota = new IOException("quota exceeded\n\tat NameNode.verifyQuota");
        try (StrictFileSystem full = new StrictFileSystem() {
            @Override
            protected OutputStream createOutputStreamWithMode(Path path, boolean append, FsPermission permission)
                    throws IOException {
                super.createOutputStreamWithMode(path, append, permission).close();
                return new OutputStream() {
                    @Override
                    public void write(int value) throws IOException {
                        throw quota;
                    }
                };
            }
        }) {
            full.initialize(full.getUri(), new Configuration(false));
            HadoopStorage storage = new HadoopStorage(full, new Path("strict://" + root), null, "job");
            assertThatThrownBy(() -> storage.write("a.mov", false, Stamp.NONE, out -> {
                        out.write(1);
                        out.flush();
                    }))
                    .hasMessageEndingWith("/a.mov: quota exceeded");
        }
        assertThat(root).isEmptyDirectory();
    }

    /** Returns whether the loser had that many steps. */
    private boolean overlap(Stepped winner, Stepped loser, boolean replace, int overtaken, int killed)
            throws IOException {
        java.nio.file.Path folder = Files.createTempDirectory(root, "out");
        java.nio.file.Path target = folder.resolve("a.elic");
        if (replace) {
            Files.writeString(target, "old");
        }
        AtomicInteger steps = new AtomicInteger();
        AtomicBoolean won = new AtomicBoolean();
        loser.hook = out -> {
            int step = steps.getAndIncrement();
            if (step == overtaken) {
                attempt(winner, folder, replace);
                won.set(true);
            }
            if (won.get()) {
                assertThat(target)
                        .as("at step %d, overtaken at %d", step, overtaken)
                        .hasContent("whole");
            }
            if (step >= killed) {
                throw new CancellationException();
            }
        };
        Throwable end = catchThrowable(() -> attempt(loser, folder, replace));
        if (end != null) {
            assertThat(end).isInstanceOf(CancellationException.class);
        }
        assertThat(target).hasContent("whole");
        return won.get();
    }

    private static void attempt(Stepped system, java.nio.file.Path folder, boolean replace) throws IOException {
        Path path = new Path("strict://" + folder);
        try {
            new HadoopStorage(system, path, new Path(path, "work"), "job")
                    .write("a.elic", replace, Stamp.NONE, out -> out.write("whole".getBytes(UTF_8)));
        } catch (FileAlreadyExistsException e) {
            assertThat(folder.resolve("a.elic")).hasContent("whole");
        }
    }
}
