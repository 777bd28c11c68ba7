package io.github.elic4j.internal.batch;

import io.github.elic4j.ElicException;
import io.github.elic4j.files.Manifest;
import io.github.elic4j.internal.formats.SourceFormat;
import io.github.elic4j.internal.runtime.AtomicFile;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The files in and below a folder. */
public final class FolderListing {
    /** What operating systems, Hadoop and elic4j itself keep among users' files. */
    private static final Pattern HOUSEKEEPING = Pattern.compile(
            "(?is)\\._.*|\\.DS_Store|Thumbs\\.db|desktop\\.ini|_SUCCESS|" + Pattern.quote(Manifest.FILE_NAME));

    private static final Pattern PICTURE_NAME =
            Pattern.compile("(?is).*\\.(png|jpe?g|tiff?|webp|bmp|gif|hei[cf]|avif)");

    /** @param name the path from the folder, with {@code /} between its parts */
    public record Item(String name, Path path, long size) {
        /** By its content, or by its extension if the content is no picture that can be read. */
        public boolean seemsPicture() {
            try {
                if (Files.isRegularFile(path)) {
                    SourceFormat.pixels(path);
                    return true;
                }
                return Files.isDirectory(path) || isPictureName(name);
            } catch (ElicException e) {
                return isPictureName(name);
            } catch (IOException e) {
                return true;
            }
        }
    }

    private FolderListing() {}

    public static boolean isHousekeeping(String fileName) {
        return HOUSEKEEPING.matcher(fileName).matches()
                || fileName.equals(FolderLock.FILE_NAME)
                || AtomicFile.isTemporaryName(fileName);
    }

    static boolean isPictureName(String name) {
        return PICTURE_NAME.matcher(name).matches();
    }

    /**
     * Sorted by name. Links are followed. What cannot be opened is listed all the same, so that reading it names it.
     *
     * @param except a folder to leave out
     */
    public static List<Item> of(Path folder, @Nullable Path except) throws IOException {
        return of(folder, except, new ArrayList<>());
    }

    /** Also adds the folders below it to {@code folders}. */
    static List<Item> of(Path folder, @Nullable Path except, List<Item> folders) throws IOException {
        if (!Files.readAttributes(folder, BasicFileAttributes.class).isDirectory()) {
            throw new FileSystemException(folder.toString(), null, "is not a folder");
        }
        List<Item> items = new ArrayList<>();
        Files.walkFileTree(folder, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path inner, BasicFileAttributes attributes) throws IOException {
                if (except != null && Files.isSameFile(inner, except)) {
                    return FileVisitResult.SKIP_SUBTREE;
                }
                if (!inner.equals(folder)) {
                    folders.add(new Item(FileNames.of(folder, inner), inner, 0));
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                return add(file, attributes.size());
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
                if (file.equals(folder)) {
                    throw failure;
                }
                // A link back up leads only to files that are listed already.
                return failure instanceof FileSystemLoopException ? FileVisitResult.CONTINUE : add(file, 0);
            }

            private FileVisitResult add(Path file, long size) {
                if (!isHousekeeping(String.valueOf(file.getFileName()))) {
                    items.add(new Item(FileNames.of(folder, file), file, size));
                }
                return FileVisitResult.CONTINUE;
            }
        });
        items.sort(Comparator.comparing(Item::name));
        return items;
    }
}
