package io.github.elic4j.internal.batch;

import io.github.elic4j.internal.runtime.AtomicFile;
import io.github.elic4j.internal.runtime.LocalAttributes;
import io.github.elic4j.internal.runtime.Stamp;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A folder on this machine. */
public final class LocalStorage implements Storage {
    /** A few large files may fail where the others fit. After this many in a row, the rest are not worth converting. */
    private static final int FAILED_WRITES = 20;

    private static final long NEARLY_FULL_BYTES = 64L << 20;

    private final Path folder;
    private final @Nullable Path originals;
    private final AtomicInteger failedWrites = new AtomicInteger();

    public LocalStorage(Path folder) {
        this(folder, null);
    }

    private LocalStorage(Path folder, @Nullable Path originals) {
        this.folder = folder;
        this.originals = originals;
    }

    /** The two folders may lie inside each other, and nothing among the sources is ever changed. */
    public static LocalStorage forOutputs(Path outputs, Path sources) throws IOException {
        if (Files.exists(outputs) && Files.isSameFile(outputs, sources)) {
            throw new FileSystemException(outputs.toString(), null, "is the input folder itself");
        }
        return new LocalStorage(outputs, sources.toRealPath());
    }

    Path path(String name) {
        return FileNames.resolve(folder, name);
    }

    private Path changeable(String name) throws IOException {
        Path file = path(name);
        if (originals == null || name.isEmpty()) {
            return file;
        }
        Path known = file.toAbsolutePath();
        while (!Files.exists(known)) {
            known = Objects.requireNonNull(known.getParent());
        }
        Path real = known.toRealPath();
        Path outputs = folder.toRealPath();
        if (real.startsWith(originals) && !(outputs.startsWith(originals) && real.startsWith(outputs))) {
            throw new FileSystemException(file.toString(), null, "would lie among the originals");
        }
        return file;
    }

    @Override
    public @Nullable Status status(String name) throws IOException {
        Path file = path(name);
        try {
            BasicFileAttributes basic = Files.readAttributes(file, BasicFileAttributes.class);
            return new Status(basic.isDirectory(), basic.size(), new LocalAttributes(file).stamp());
        } catch (NoSuchFileException e) {
            return null;
        }
    }

    @Override
    public List<String> children(String name) throws IOException {
        Path inner = path(name);
        try (Stream<Path> children = Files.list(inner)) {
            return children.map(child -> FileNames.of(inner, child)).toList();
        }
    }

    @Override
    public InputStream open(String name) throws IOException {
        Path file = path(name);
        // Opening a pipe would wait for ever.
        if (!Files.readAttributes(file, BasicFileAttributes.class).isRegularFile()) {
            throw new IOException(file + (Files.isReadable(file) ? " is not a regular file" : ": permission denied"));
        }
        return Files.newInputStream(file);
    }

    @Override
    public void write(String name, boolean replace, Stamp stamp, AtomicFile.Content content) throws IOException {
        Path file = changeable(name);
        try {
            AtomicFile.write(file, replace, stamp, content);
            failedWrites.set(0);
        } catch (FileSystemException e) {
            // Denied access and the like have types of their own, and a full disk has none.
            if (e.getClass() == FileSystemException.class) {
                failedWrites.incrementAndGet();
            }
            throw e;
        }
    }

    @Override
    public void checkRoom() throws IOException {
        if (failedWrites.get() >= FAILED_WRITES && Files.getFileStore(folder).getUsableSpace() < NEARLY_FULL_BYTES) {
            throw new FileSystemException(folder.toString(), null, "the disk is full, so this file was not tried");
        }
    }

    @Override
    public void makeFolder(String name, Stamp stamp) throws IOException {
        Path made = changeable(name);
        Path parent = made.toAbsolutePath().getParent();
        if (name.isEmpty() && parent != null && !Files.isDirectory(parent)) {
            Files.createDirectories(parent);
        }
        try {
            Files.createDirectory(
                    made, LocalAttributes.createdAs(made, stamp.access() == null ? "rwxrwxrwx" : "rwx------"));
        } catch (FileAlreadyExistsException e) {
            if (!Files.isDirectory(made)) {
                throw e;
            }
        }
        stamp.applyTo(new LocalAttributes(made));
    }

    @Override
    public void stamp(String name, Stamp stamp) throws IOException {
        stamp.applyTo(new LocalAttributes(changeable(name)));
    }

    @Override
    public void delete(String name) throws IOException {
        Files.deleteIfExists(changeable(name));
    }

    @Override
    public String toString() {
        return folder.toString();
    }

    /** Deletes the temporary files of a run that was killed. */
    public void deleteLeftovers() throws IOException {
        Files.walkFileTree(folder.toRealPath(), new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path inner, BasicFileAttributes attributes) {
                return inner.equals(originals) ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
                if (AtomicFile.isTemporary(file) && Files.isWritable(Objects.requireNonNull(file.getParent()))) {
                    Files.deleteIfExists(file);
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException failure) {
                return FileVisitResult.CONTINUE;
            }
        });
    }
}
