package io.github.elic4j;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadmeTest {
    private static final String PROGRAM = """
            import io.github.elic4j.*;
            import io.github.elic4j.files.*;
            import io.github.elic4j.rate.*;
            import java.awt.image.BufferedImage;
            import java.io.File;
            import java.nio.file.*;
            import javax.imageio.ImageIO;

            class Readme {
                public static void main(String[] args) throws Exception {
            %s
                }
            }
            """;

    /** The examples run in order as one program, in a folder that holds the pictures they name. */
    @Test
    void theJavaExamplesCompileAndRun(@TempDir Path folder) throws Exception {
        List<String> examples = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(Path.of("README.md")))
                .results()
                .map(example -> example.group(1))
                .toList();
        Files.writeString(folder.resolve("Readme.java"), PROGRAM.formatted(String.join("\n", examples)));
        Files.copy(Path.of("testdata/photos/coffee.png"), folder.resolve("coffee.png"));
        Files.copy(Path.of("testdata/photos/rocket.jpg"), folder.resolve("rocket.jpg"));
        String java = System.getProperty("java.home") + "/bin/java";
        Process process = new ProcessBuilder(java, "-cp", System.getProperty("java.class.path"), "Readme.java")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = String.join("\n", process.inputReader().lines().toList());

        assertThat(process.waitFor()).as(output).isZero();
        assertThat(Elic.info(folder.resolve("coffee.elic")).width()).isEqualTo(600);
        assertThat(Elic.info(folder.resolve("rocket.elic")).fileBytes()).isBetween(19_000L, 20_000L);
    }
}
