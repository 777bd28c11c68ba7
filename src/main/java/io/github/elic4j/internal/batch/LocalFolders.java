package io.github.elic4j.internal.batch;

import io.github.elic4j.internal.runtime.AtomicFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A folder of sources and one of outputs, which may lie inside each other. It never writes among the sources. */
final class LocalFolders implements FileTask.Storage {
    private final Path sources;
    private final Path outputs;

    /** Creates the folder of outputs. */
    LocalFolders(Path sources, Path outputs) throws IOException {
        this.sources = sources.toRealPath();
        if (Files.exists(outputs) && !Files.isDirectory(outputs)) {
            throw new FileSystemException(outputs.toString(), null, "is not a folder");
        }
        this.outputs = Files.exists(outputs)
                ? outputs.toRealPath()
                : Files.createDirectories(outputs).toRealPath();
        if (this.outputs.equals(this.sources)) {
            throw new FileSystemException(outputs.toString(), null, "is the input folder itself");
        }
    }

    @Override
    public InputStream openSource(String name) throws IOException {
        return Files.newInputStream(regular(resolve(sources, name)));
    }

    @Override
    public byte @Nullable [] readOutput(String name) throws IOException {
        Path file = resolve(outputs, name);
        return Files.exists(file) ? Files.readAllBytes(regular(file)) : null;
    }

    @Override
    public void writeOutput(String name, byte[] bytes, boolean replace) throws IOException {
        Path file = resolve(outputs, name);
        Path known = file;
        while (!Files.exists(known)) {
            known = Objects.requireNonNull(known.getParent());
        }
        Path real = known.toRealPath();
        if (real.startsWith(sources) && !(outputs.startsWith(sources) && real.startsWith(outputs))) {
            throw new FileSystemException(file.toString(), null, "would lie among the originals");
        }
        Path folder = Objects.requireNonNull(file.getParent());
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        AtomicFile.write(file, replace, bytes);
    }

    /** Opening a pipe would wait for ever. */
    private static Path regular(Path file) throws IOException {
        if (!Files.readAttributes(file, BasicFileAttributes.class).isRegularFile()) {
            throw new IOException(file + (Files.isReadable(file) ? " is not a regular file" : ": permission denied"));
        }
        return file;
    }

    private static Path resolve(Path folder, String name) throws IOException {
        try {
            return folder.resolve(name);
        } catch (InvalidPathException e) {
            throw new IOException("the name does not fit this locale's character set; set LC_ALL=C.UTF-8", e);
        }
    }
}
