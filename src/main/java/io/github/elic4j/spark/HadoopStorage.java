package io.github.elic4j.spark;

import io.github.elic4j.internal.batch.FileTask;
import io.github.elic4j.internal.runtime.AtomicFile;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.UUID;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Sources and outputs on Hadoop's file systems.
 *
 * @param scratch gives the folder for an output's temporary file
 */
record HadoopStorage(
        Configuration hadoop,
        Function<String, Path> sources,
        Function<String, Path> outputs,
        Function<Path, Path> scratch)
        implements FileTask.Storage {

    /** A path below a folder. Hadoop would read a plain name with a colon as a URI. */
    static Path child(Path folder, String name) {
        return new Path(folder, new Path(null, null, name));
    }

    /** Without the local file system's wrapper, which would put a .crc file beside each output. */
    static FileSystem fileSystem(Path path, Configuration hadoop) throws IOException {
        FileSystem system = path.getFileSystem(hadoop);
        return system instanceof LocalFileSystem local ? local.getRawFileSystem() : system;
    }

    @Override
    public InputStream openSource(String name) throws IOException {
        Path path = sources.apply(name);
        return fileSystem(path, hadoop).open(path);
    }

    @Override
    public byte @Nullable [] readOutput(String name) throws IOException {
        Path path = outputs.apply(name);
        try (InputStream in = fileSystem(path, hadoop).open(path)) {
            return in.readAllBytes();
        } catch (FileNotFoundException e) {
            // The local file system says the same of a file that it may not read.
            if (fileSystem(path, hadoop).exists(path)) {
                throw e;
            }
            return null;
        }
    }

    @Override
    public void writeOutput(String name, byte[] bytes, boolean replace) throws IOException {
        // A retried or speculative twin of this task may have been quicker, with the very same bytes.
        if (!write(outputs.apply(name), replace, out -> out.write(bytes)) && !Arrays.equals(bytes, readOutput(name))) {
            throw new IOException("cannot put " + name + " in its place");
        }
    }

    /** Writes through a temporary file, and returns whether that could take the target's name. */
    boolean write(Path target, boolean replace, AtomicFile.Content content) throws IOException {
        FileSystem system = fileSystem(target, hadoop);
        Path temporary = new Path(scratch.apply(target), ".elic4j-" + UUID.randomUUID() + ".tmp");
        boolean renamed = false;
        try {
            try (OutputStream out = system.create(temporary, false)) {
                content.writeTo(out);
            }
            system.mkdirs(target.getParent());
            if (replace) {
                system.delete(target, false);
            }
            renamed = system.rename(temporary, target);
            return renamed;
        } catch (FileAlreadyExistsException e) {
            return false;
        } finally {
            if (!renamed) {
                system.delete(temporary, false);
            }
        }
    }
}
