package io.github.elic4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** bin/elic in a copy of the project, where Maven and Java are scripts that say what they were asked. */
@DisabledOnOs(OS.WINDOWS)
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LauncherTest {
    @TempDir
    Path root;

    private final List<Process> started = new ArrayList<>();

    @BeforeEach
    void copyTheLauncher() throws IOException {
        for (String folder : List.of("bin", "src/main", "models", "tools")) {
            Files.createDirectories(root.resolve(folder));
        }
        Files.writeString(root.resolve("pom.xml"), "");
        Files.copy(Path.of("bin/elic"), root.resolve("bin/elic"));
        tool("mvn", "echo built >>builds; touch target/elic4j-0-cli.jar");
        tool("java", "echo \"java ${*: -1}\"");
        // As in Git Bash.
        tool("ln", "exit 1");
    }

    @AfterEach
    void stopWhatStillRuns() {
        started.forEach(Process::destroyForcibly);
    }

    @Test
    void twoLaunchesBuildOnceWhereLinksCannotBeMade() throws Exception {
        for (Process launch : List.of(launch(), launch())) {
            assertThat(launch.inputReader().lines()).endsWith("java info");
            assertThat(launch.waitFor()).isZero();
        }
        assertThat(root.resolve("builds")).hasContent("built");
    }

    @Test
    void theLockOfAKilledBuildIsTakenOver() throws Exception {
        Process gone = new ProcessBuilder("true").start();
        gone.waitFor();
        Files.writeString(Files.createDirectory(root.resolve("target")).resolve("cli.lock"), gone.pid() + "\n");
        assertThat(launch().inputReader().lines()).endsWith("java info");
    }

    @Test
    void aLockThatCannotBeMadeEndsTheLaunch() throws Exception {
        Files.createDirectories(root.resolve("target/cli.lock/in-the-way"));
        Process launch = launch();
        assertThat(launch.inputReader().lines()).anyMatch(line -> line.contains("cannot lock"));
        assertThat(launch.waitFor()).isEqualTo(1);
    }

    private Process launch() throws IOException {
        ProcessBuilder builder =
                new ProcessBuilder("bash", root.resolve("bin/elic").toString(), "info");
        builder.environment().remove("JAVA_HOME");
        builder.environment().merge("PATH", root.resolve("tools").toString(), (path, tools) -> tools + ":" + path);
        started.add(builder.redirectErrorStream(true).start());
        return started.getLast();
    }

    private void tool(String name, String script) throws IOException {
        Path file = Files.writeString(root.resolve("tools").resolve(name), "#!/usr/bin/env bash\n" + script + "\n");
        assertThat(file.toFile().setExecutable(true)).isTrue();
    }
}
