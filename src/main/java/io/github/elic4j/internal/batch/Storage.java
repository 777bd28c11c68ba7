package io.github.elic4j.internal.batch;

import io.github.elic4j.internal.runtime.AtomicFile;
import io.github.elic4j.internal.runtime.Stamp;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A folder of sources or of outputs, on any file system. Names are paths from it with {@code /}, and its own is empty. */
public interface Storage {
    /** What is known of a file or folder without opening it. */
    record Status(boolean isFolder, long size, Stamp stamp) {}

    /** Null if there is nothing of that name. */
    @Nullable
    Status status(String name) throws IOException;

    /** The names directly in a folder. */
    List<String> children(String folder) throws IOException;

    InputStream open(String name) throws IOException;

    /**
     * Writes into a folder that exists. The file is whole or as it was, and is never more open than the stamp says.
     *
     * @throws java.nio.file.FileAlreadyExistsException if the name is taken and may not be replaced
     */
    void write(String name, boolean replace, Stamp stamp, AtomicFile.Content content) throws IOException;

    /** Fails if there is no hope of writing another file, so that no work is spent on it. */
    default void checkRoom() throws IOException {}

    /** Makes a folder that nobody but its owner can enter until it has its stamp. */
    void makeFolder(String name, Stamp stamp) throws IOException;

    void stamp(String name, Stamp stamp) throws IOException;

    /** Does nothing if the file is gone already. */
    void delete(String name) throws IOException;
}
