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
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.LoggerFactory;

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

    public static void write(Path target, boolean overwrite, Content content) throws IOException {
        write(target, overwrite, Stamp.NONE, content);
    }

    /**
     * A replaced file keeps the links to its name, and its permissions unless the stamp has some. A device or a pipe is
     * written to directly. A failure of the storage names the target.
     */
    public static void write(Path target, boolean overwrite, Stamp stamp, Content content) throws IOException {
        checkWritable(target, overwrite);
        if (isDevice(target)) {
            try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(target))) {
                content.writeTo(out);
            }
            return;
        }
        Path file = followed(target);
        Path temporary = file.resolveSibling(
                temporaryName(Long.toHexString(ThreadLocalRandom.current().nextLong())));
        UNFINISHED.add(temporary);
        try {
            Stamp wanted = stamp.access() == null && Files.exists(file)
                    ? new Stamp(stamp.modified(), LocalAttributes.ofSource(file).access())
                    : stamp;
            fill(temporary, wanted.access() != null, content);
            if (!wanted.equals(Stamp.NONE)) {
                wanted.applyTo(new LocalAttributes(temporary));
            }
            if (overwrite) {
                Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE, StandardCopyOption.REPLACE_EXISTING);
            } else {
                Files.move(temporary, file);
            }
        } catch (FileSystemException e) {
            throw temporary.toString().equals(e.getFile()) ? Failures.of(target.toString(), e) : e;
        } finally {
            Files.deleteIfExists(temporary);
            UNFINISHED.remove(temporary);
        }
    }

    /** Whoever opens a file keeps it open whatever its permissions become, so a guarded one is private from the start. */
    private static void fill(Path temporary, boolean guarded, Content content) throws IOException {
        try (FileChannel channel = FileChannel.open(
                temporary,
                Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
                LocalAttributes.createdAs(temporary, guarded ? "rw-------" : "rw-rw-rw-"))) {
            OutputStream out = new BufferedOutputStream(new Unclosed(channel, temporary), 1 << 16);
            content.writeTo(out);
            out.flush();
            try {
                // Without this, a power cut can leave the new name on an empty file.
                channel.force(false);
            } catch (IOException e) {
                throw Failures.of(temporary.toString(), e);
            }
        }
    }

    /** Leaves its channel open, and tells the channel's failures from those of the content by naming the file. */
    private static final class Unclosed extends OutputStream {
        private final OutputStream out;
        private final Path file;

        Unclosed(FileChannel channel, Path file) {
            this.out = Channels.newOutputStream(channel);
            this.file = file;
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            try {
                out.write(bytes, offset, length);
            } catch (IOException e) {
                throw Failures.of(file.toString(), e);
            }
        }
    }

    private static boolean isDevice(Path target) {
        return Files.exists(target) && !Files.isRegularFile(target);
    }

    private static Path followed(Path target) throws IOException {
        return Files.exists(target) ? target.toRealPath() : target;
    }

    public static String temporaryName(String unique) {
        return PREFIX + unique + SUFFIX;
    }

    /** Whether {@code file} is one of the temporary files, which only a killed process leaves behind. */
    public static boolean isTemporary(Path file) {
        return isTemporaryName(String.valueOf(file.getFileName()));
    }

    public static boolean isTemporaryName(String name) {
        return name.startsWith(PREFIX) && name.endsWith(SUFFIX);
    }

    /** Deletes the temporary files of all writes under way, which then fail. For a shutdown hook. */
    public static void discardUnfinished() {
        for (Path temporary : UNFINISHED) {
            try {
                Files.deleteIfExists(temporary);
            } catch (IOException e) {
                LoggerFactory.getLogger(AtomicFile.class).debug("a temporary file stays", e);
            }
        }
    }
}
