package io.github.elic4j.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.awt.image.BufferedImage;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.imageio.ImageIO;

/** Folders of pictures for the tests of batch work. */
public final class Folders {
    public static final int WIDTH = 96;

    private Folders() {}

    /** Four small pictures with names that are easy to confuse, three bad files, and a file manager's own. */
    public static Path mixed(Path folder) throws IOException {
        BufferedImage coffee = ImageIO.read(new File("testdata/photos/coffee.png"));
        String[] names = {"a.png", "a.jpg", "A.JPG", "trip/day 1: 50%/b.png"};
        for (int i = 0; i < names.length; i++) {
            Path file = folder.resolve(names[i]);
            assumeFalse(Files.exists(file), "this file system ignores case");
            Files.createDirectories(file.getParent());
            ImageIO.write(
                    coffee.getSubimage(100 * i, 200, WIDTH, 64),
                    names[i].endsWith("png") ? "png" : "jpeg",
                    file.toFile());
        }
        byte[] jpeg = Files.readAllBytes(folder.resolve("a.jpg"));
        Files.write(folder.resolve("cut.jpg"), Arrays.copyOf(jpeg, jpeg.length * 3 / 4));
        Files.createFile(folder.resolve("empty.png"));
        Files.writeString(folder.resolve("notes.txt"), "Not a picture.");
        Files.writeString(folder.resolve(".DS_Store"), "Not a picture.");
        return folder;
    }

    /** Every file's bytes by its path from the folder. */
    public static Map<String, String> contents(Path folder) throws IOException {
        Map<String, String> contents = new TreeMap<>();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                contents.put(folder.relativize(file).toString(), Files.readString(file, ISO_8859_1));
            }
        }
        return contents;
    }
}
