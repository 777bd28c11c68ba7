package io.github.elic4j.internal.runtime;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** Writes a file through a temporary one beside it, so that it is either whole or as it was. */
public final class AtomicFile {
    private static final String PREFIX = ".elic4j-";
    private static final String SUFFIX = ".tmp";
    private static final Set<Path> UNFINISHED = ConcurrentHashMap.newKeySet();

    /** What goes into the file. It may close the stream. */
    @FunctionalInterface
    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    private AtomicFile() {}

    /**
     * Fails now if {@link #write} would refuse {@code target}, so that no work is spent on it first.
     *
     * @throws FileAlreadyExistsException if it exists and {@code overwrite} is false
     */
    public static void checkWritable(Path target, boolean overwrite) throws IOException {
        if (Files.isDirectory(target)) {
            throw new FileSystemException(target.toString(), null, "is a folder");
        }
        if (isDevice(target)) {
            return;
        }
        if (!overwrite && Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
            throw new FileAlreadyExistsException(target.toString());
        }
        Path folder = followed(target).toAbsolutePath().getParent();
        if (folder == null || !Files.isDirectory(folder)) {
            throw new NoSuchFileException(target.toString(), null, "its folder does not exist");
        }
        if (!Files.isWritable(folder)) {
            throw new AccessDeniedException(target.toString(), null, "its folder is not writable");
        }
    }

    /** Fails if {@code target} cannot be written, or is {@code source} under this or another name. */
    public static void checkTarget(Path source, Path target, boolean overwrite) throws IOException {
        if (Files.isRegularFile(target) && Files.exists(source) && Files.isSameFile(source, target)) {
            throw new FileSystemException(target.toString(), null, "is the input itself");
        }
        checkWritable(target, overwrite);
    }

    public static void write(Path target, boolean overwrite, byte[] bytes) throws IOException {
        write(target, overwrite, out -> out.write(bytes));
    }

    /** A replaced file keeps its permissions and the links to its name. A device or a pipe is written to directly. */
    public static void write(Path target, boolean overwrite, Content content) throws IOException {
        checkWritable(target, overwrite);
        if (isDevice(target)) {
            try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(target))) {
                content.writeTo(out);
            }
            return;
        }
        Path file = followed(target);
        Path temporary = file.resolveSibling(
                PREFIX + Long.toHexString(ThreadLocalRandom.current().nextLong()) + SUFFIX);
        UNFINISHED.add(temporary);
        try {
            fill(temporary, file, content);
            if (overwrite) {
                Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE, StandardCopyOption.REPLACE_EXISTING);
            } else {
                Files.move(temporary, file);
            }
        } finally {
            Files.deleteIfExists(temporary);
            UNFINISHED.remove(temporary);
        }
    }

    private static void fill(Path temporary, Path replaced, Content content) throws IOException {
        try (FileChannel channel =
                FileChannel.open(temporary, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            PosixFileAttributeView view = Files.getFileAttributeView(temporary, PosixFileAttributeView.class);
            if (view != null && Files.exists(replaced)) {
                view.setPermissions(Files.getPosixFilePermissions(replaced));
            }
            OutputStream out = new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16) {
                @Override
                public void close() throws IOException {
                    flush();
                }
            };
            content.writeTo(out);
            out.flush();
            // Without this, a power cut can leave the new name on an empty file.
            channel.force(false);
        }
    }

    private static boolean isDevice(Path target) {
        return Files.exists(target) && !Files.isRegularFile(target);
    }

    private static Path followed(Path target) throws IOException {
        return Files.exists(target) ? target.toRealPath() : target;
    }

    /** Whether {@code file} is one of the temporary files, which only a killed process leaves behind. */
    public static boolean isTemporary(Path file) {
        String name = String.valueOf(file.getFileName());
        return name.startsWith(PREFIX) && name.endsWith(SUFFIX);
    }

    /** Deletes the temporary files of all writes under way, which then fail. For a shutdown hook. */
    public static void discardUnfinished() {
        for (Path temporary : UNFINISHED) {
            temporary.toFile().delete();
        }
    }
}
