package io.github.elic4j.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.elic4j.internal.batch.FileNames;
import io.github.elic4j.internal.batch.FolderListing;
import io.github.elic4j.internal.batch.LocalStorage;
import io.github.elic4j.internal.batch.SourceTree;
import io.github.elic4j.internal.batch.Storage;
import io.github.elic4j.internal.runtime.Access;
import io.github.elic4j.internal.runtime.AtomicFile;
import io.github.elic4j.internal.runtime.Failures;
import io.github.elic4j.internal.runtime.Sha256;
import io.github.elic4j.internal.runtime.Stamp;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonPathCapabilities;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.security.AccessControlException;
import org.jspecify.annotations.Nullable;

/**
 * A folder on one of Hadoop's file systems.
 *
 * @param work a folder for temporary files, which the job deletes at its end; with null they lie beside the outputs
 * @param job tells this job's files there from those of one that died
 */
record HadoopStorage(
        FileSystem system, Path folder, @Nullable Path work, String job) implements Storage {
    private static final int BUFFER_BYTES = 1 << 16;

    /**
     * A {@code file:} folder goes through the JDK. Hadoop would drop the names that it cannot spell from a listing, open
     * each file to all before it narrows it, and throw an {@code Error} on a full disk.
     */
    static Storage of(Path folder, @Nullable Path work, String job, Configuration hadoop) throws IOException {
        FileSystem system = folder.getFileSystem(hadoop);
        java.nio.file.Path local = local(system.makeQualified(folder));
        return local == null ? new HadoopStorage(system, folder, work, job) : new LocalStorage(local);
    }

    /** The same folder for the JDK, or null if it is not on this machine. */
    static java.nio.file.@Nullable Path local(Path qualified) {
        URI uri = qualified.toUri();
        return "file".equals(uri.getScheme()) ? new File(uri.getPath()).toPath() : null;
    }

    private Path path(String name) throws IOException {
        if (name.codePoints().anyMatch(FileNames::isStray)) {
            throw new IOException("the name is not UTF-8, which " + system.getUri() + " needs");
        }
        // Hadoop would read a plain name with a colon as a URI.
        return name.isEmpty() ? folder : new Path(folder, new Path(null, null, name));
    }

    /** @param except a folder to leave out */
    SourceTree tree(Path except) throws IOException {
        SourceTree tree = new SourceTree(stamp(system.getFileStatus(folder)));
        list(folder, "", except, tree);
        return tree;
    }

    private void list(Path inner, String prefix, Path except, SourceTree tree) throws IOException {
        for (FileStatus status : system.listStatus(inner)) {
            String name = status.getPath().getName();
            if (!status.isDirectory()) {
                if (!FolderListing.isHousekeeping(name)) {
                    tree.addFile(prefix + name, status.getLen(), stamp(status));
                }
            } else if (!status.getPath().equals(except)) {
                tree.addFolder(prefix + name, stamp(status));
                list(status.getPath(), prefix + name + "/", except, tree);
            }
        }
    }

    /** An object store makes up permissions that let everyone write, and has no date for a folder. */
    private Stamp stamp(FileStatus status) throws IOException {
        return new Stamp(
                status.getModificationTime() > 0 ? FileTime.fromMillis(status.getModificationTime()) : null,
                system.hasPathCapability(status.getPath(), CommonPathCapabilities.FS_PERMISSIONS)
                        ? new Access(status.getPermission().toShort() & 01777, status.getOwner(), status.getGroup())
                        : null);
    }

    @Override
    public @Nullable Status status(String name) throws IOException {
        try {
            FileStatus status = system.getFileStatus(path(name));
            return new Status(status.isDirectory(), status.getLen(), stamp(status));
        } catch (FileNotFoundException e) {
            return null;
        }
    }

    @Override
    public List<String> children(String name) throws IOException {
        return Arrays.stream(system.listStatus(path(name)))
                .map(child -> child.getPath().getName())
                .toList();
    }

    @Override
    public InputStream open(String name) throws IOException {
        return system.open(path(name));
    }

    @Override
    public void write(String name, boolean replace, Stamp stamp, AtomicFile.Content content) throws IOException {
        Path target = path(name);
        Path temporary = temporary(target, UUID.randomUUID().toString());
        boolean placed = false;
        try {
            OutputStream out = system.create(
                    temporary,
                    permission(stamp, 0600, FsPermission.getFileDefault()),
                    false,
                    BUFFER_BYTES,
                    system.getDefaultReplication(temporary),
                    system.getDefaultBlockSize(temporary),
                    null);
            try {
                content.writeTo(out);
                out.close();
            } finally {
                // After a failure HDFS throws the very same exception again, which try-with-resources cannot suppress.
                IOUtils.closeStream(out);
            }
            stamp.applyTo(new Attributes(temporary));
            placed = place(temporary, target, replace);
        } catch (IOException e) {
            throw Failures.of(target.toString(), e);
        } finally {
            if (!placed) {
                system.delete(temporary, false);
            }
        }
        if (!placed) {
            throw system.exists(target)
                    ? new FileAlreadyExistsException(target.toString())
                    : new IOException("cannot put " + target + " in its place");
        }
    }

    private Path temporary(Path target, String unique) {
        return new Path(work == null ? target.getParent() : work, AtomicFile.temporaryName(unique));
    }

    private FsPermission permission(Stamp stamp, int guarded, FsPermission usual) {
        return stamp.access() == null
                ? usual.applyUMask(FsPermission.getUMask(system.getConf()))
                : new FsPermission((short) guarded);
    }

    private boolean place(Path temporary, Path target, boolean replace) throws IOException {
        // A rename onto a folder would put the file inside it.
        if (isFolder(target)) {
            throw new IOException("is a folder");
        }
        if (replace && overwritesAtomically()) {
            FileUtil.rename(system, temporary, target, Options.Rename.OVERWRITE);
            return true;
        }
        return rename(temporary, target) || (replace && swap(temporary, target));
    }

    private boolean isFolder(Path path) throws IOException {
        try {
            return system.getFileStatus(path).isDirectory();
        } catch (FileNotFoundException e) {
            return false;
        }
    }

    /** The rename with options that {@link FileSystem} gives to all deletes the target first. HDFS makes its own public. */
    private boolean overwritesAtomically() {
        try {
            system.getClass().getMethod("rename", Path.class, Path.class, Options.Rename[].class);
            return true;
        } catch (NoSuchMethodException e) {
            return false;
        }
    }

    /**
     * For a file system whose rename never replaces. The old file steps aside to a name that all attempts of this job
     * share. Once that is taken nothing else can be moved there, so a late attempt cannot move the winner's file away.
     */
    private boolean swap(Path temporary, Path target) throws IOException {
        Path aside = temporary(target, Sha256.shortHex((job + target).getBytes(UTF_8)));
        boolean movedAside = rename(target, aside);
        boolean placed = false;
        try {
            placed = rename(temporary, target);
            return placed;
        } finally {
            if (movedAside && !placed) {
                rename(aside, target);
            }
            if (movedAside && work == null && system.exists(target)) {
                system.delete(aside, false);
            }
        }
    }

    /** Where HDFS returns false, S3A throws. */
    private boolean rename(Path from, Path to) throws IOException {
        try {
            return system.rename(from, to);
        } catch (org.apache.hadoop.fs.FileAlreadyExistsException | FileNotFoundException e) {
            return false;
        }
    }

    @Override
    public void makeFolder(String name, Stamp stamp) throws IOException {
        Path made = path(name);
        // The folders above it are not this job's to close.
        if ((name.isEmpty() && !made.isRoot() && !system.mkdirs(made.getParent()))
                || !system.mkdirs(made, permission(stamp, 0700, FsPermission.getDirDefault()))) {
            throw new IOException("cannot make the folder " + made);
        }
        stamp.applyTo(new Attributes(made));
    }

    @Override
    public void stamp(String name, Stamp stamp) throws IOException {
        stamp.applyTo(new Attributes(path(name)));
    }

    @Override
    public void delete(String name) throws IOException {
        Path file = path(name);
        if (!system.delete(file, false) && system.exists(file)) {
            throw new IOException("cannot delete " + file);
        }
    }

    @Override
    public String toString() {
        return folder.toString();
    }

    private final class Attributes implements Stamp.Target {
        private final Path path;

        Attributes(Path path) {
            this.path = path;
        }

        @Override
        public Stamp stamp() throws IOException {
            return HadoopStorage.this.stamp(system.getFileStatus(path));
        }

        @Override
        public void setMode(int mode) throws IOException {
            system.setPermission(path, new FsPermission((short) (mode & 01777)));
        }

        @Override
        public void setGroup(String group) throws IOException {
            system.setOwner(path, null, group);
        }

        @Override
        public void setOwner(String owner) throws IOException {
            system.setOwner(path, owner, null);
        }

        @Override
        public void setModified(FileTime modified) throws IOException {
            system.setTimes(path, modified.toMillis(), -1);
        }

        /** Only HDFS has a type for it. The others report a refused change of owner in ways of their own. */
        @Override
        public boolean isRefusal(IOException failure) {
            return failure instanceof AccessControlException
                    || !(system.getUri().getScheme().contains("hdfs") || failure instanceof FileNotFoundException);
        }
    }
}
