package io.github.elic4j.internal.batch;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a second run out of a folder, from this JVM or any other process. It locks a file of its own, which is there only
 * during a run, because a process loses its lock when it closes any channel of that file, and anyone may read the manifest.
 */
final class FolderLock implements Closeable {
    static final String FILE_NAME = ".elic4j-lock";

    /** The lock files that this class holds, which it must not open again. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    /** Channels of files that a copy of this class in another loader has locked. The collector would close them. */
    private static final Set<FileChannel> NEVER_CLOSED = ConcurrentHashMap.newKeySet();

    private final Path file;
    private final FileChannel channel;

    private FolderLock(Path file, FileChannel channel) {
        this.file = file;
        this.channel = channel;
    }

    static FolderLock take(Path folder) throws IOException {
        Path file = folder.toRealPath().resolve(FILE_NAME);
        FileChannel channel = null;
        if (HELD.add(file)) {
            try {
                channel = tryLock(file);
            } finally {
                if (channel == null) {
                    HELD.remove(file);
                }
            }
        }
        if (channel == null) {
            throw new FileSystemException(folder.toString(), null, "another conversion is writing to this folder");
        }
        return new FolderLock(file, channel);
    }

    private static @Nullable FileChannel tryLock(Path file) throws IOException {
        Object before = identity(file);
        FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        boolean keptOpen = false;
        try {
            Object opened = before == null ? identity(file) : before;
            // A run that ended just now has deleted the file that was opened, and a lock on that keeps nobody out.
            keptOpen = channel.tryLock() != null && opened != null && opened.equals(identity(file));
            return keptOpen ? channel : null;
        } catch (OverlappingFileLockException e) {
            keptOpen = NEVER_CLOSED.add(channel);
            return null;
        } finally {
            if (!keptOpen) {
                channel.close();
            }
        }
    }

    /** Null if there is no such file. */
    private static @Nullable Object identity(Path file) throws IOException {
        try {
            return Objects.requireNonNullElse(
                    Files.readAttributes(file, BasicFileAttributes.class).fileKey(), file);
        } catch (NoSuchFileException e) {
            return null;
        }
    }

    @Override
    public void close() throws IOException {
        try (channel) {
            Files.deleteIfExists(file);
        } finally {
            HELD.remove(file);
        }
    }
}
