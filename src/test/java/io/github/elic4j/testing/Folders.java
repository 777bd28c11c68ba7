package io.github.elic4j.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.github.elic4j.files.Manifest;
import java.awt.image.BufferedImage;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.imageio.ImageIO;

/** Folders of pictures for the tests of batch work. */
public final class Folders {
    public static final int WIDTH = 96;

    private Folders() {}

    /** Four small pictures with names that are easy to confuse, two bad files, a text, and a file manager's own. */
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

    /** Gives a file or folder a mode such as {@code rw-r-----}, and a date long past. */
    public static Path stamp(Path path, String mode, long seconds) throws IOException {
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(mode));
        return Files.setLastModifiedTime(path, FileTime.fromMillis(1000 * seconds));
    }

    public static String mode(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }

    /** The mode and date of everything but the manifest, by its path from the folder without {@code .elic}. */
    public static Map<String, String> stamps(Path folder) throws IOException {
        Map<String, String> stamps = new TreeMap<>();
        try (Stream<Path> all = Files.walk(folder)) {
            for (Path path :
                    all.filter(each -> !each.endsWith(Manifest.FILE_NAME)).toList()) {
                stamps.put(
                        folder.relativize(path).toString().replace(".elic", ""),
                        mode(path) + " " + Files.getLastModifiedTime(path).toMillis());
            }
        }
        return stamps;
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
