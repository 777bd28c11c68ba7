package io.github.elic4j.cli;

import io.github.elic4j.internal.runtime.AtomicFile;
import io.github.elic4j.internal.runtime.LocalAttributes;
import io.github.elic4j.internal.runtime.Stamp;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;

/** A command's input and output: a file, or with {@code -} a standard stream. A failure names which it was. */
final class Streams {
    /** What a command makes of its input. */
    interface Reader<T> {
        T read(InputStream in) throws IOException;
    }

    private static final AtomicBoolean CLEANS_UP = new AtomicBoolean();

    private Streams() {}

    static boolean isStandard(Path path) {
        return path.toString().equals("-");
    }

    static <T> T read(Path input, Reader<T> reader) throws IOException {
        boolean standard = isStandard(input);
        if (!standard && Files.isDirectory(input)) {
            throw new FileSystemException(input.toString(), null, "is a folder");
        }
        try (InputStream file = standard ? InputStream.nullInputStream() : Files.newInputStream(input)) {
            return reader.read(standard ? System.in : file);
        } catch (IOException e) {
            throw named(standard ? "standard input" : input.toString(), e);
        }
    }

    /** Fails before any work is done if {@link #write} would. */
    static void checkOutput(Path input, Path output, boolean force) throws IOException {
        if (!isStandard(output)) {
            AtomicFile.checkTarget(input, output, force);
        }
    }

    /** The date and permissions that an output takes from this input. */
    static Stamp stamp(Path input) throws IOException {
        return isStandard(input) ? Stamp.NONE : LocalAttributes.ofSource(input);
    }

    static void write(Path output, boolean force, AtomicFile.Content content) throws IOException {
        write(output, force, Stamp.NONE, content);
    }

    static void write(Path output, boolean force, Stamp stamp, AtomicFile.Content content) throws IOException {
        if (isStandard(output)) {
            content.writeTo(System.out);
            checkStandardOutput();
            return;
        }
        cleanUpOnInterrupt();
        try {
            AtomicFile.write(output, force, stamp, content);
        } catch (IOException e) {
            throw named(output.toString(), e);
        }
    }

    /** Makes Ctrl-C leave no temporary file. */
    static void cleanUpOnInterrupt() {
        if (!CLEANS_UP.getAndSet(true)) {
            Runtime.getRuntime().addShutdownHook(new Thread(AtomicFile::discardUnfinished));
        }
    }

    /** {@code System.out} keeps its failures to itself. */
    static void checkStandardOutput() throws IOException {
        if (System.out.checkError()) {
            throw new IOException("standard output: the write failed");
        }
    }

    private static IOException named(String name, IOException failure) {
        return failure instanceof FileSystemException
                ? failure
                : new IOException(name + ": " + Messages.describe(failure), failure);
    }
}
