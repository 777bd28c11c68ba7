package io.github.elic4j.spark;

import io.github.elic4j.internal.runtime.Access;
import io.github.elic4j.internal.runtime.LocalAttributes;
import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** Local files under the scheme {@code strict:}, with the rename of Hadoop's specification, which never replaces. */
public class StrictFileSystem extends RawLocalFileSystem {
    @Override
    public URI getUri() {
        return URI.create("strict:///");
    }

    @Override
    public String getScheme() {
        return "strict";
    }

    @Override
    public boolean rename(Path from, Path to) throws IOException {
        synchronized (StrictFileSystem.class) {
            return pathToFile(from).exists()
                    && !pathToFile(to).exists()
                    && pathToFile(from).renameTo(pathToFile(to));
        }
    }

    /** Hadoop's own reads the permissions only of a {@code file:} path. */
    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        FileStatus status = super.getFileStatus(path);
        Access access = new LocalAttributes(pathToFile(path).toPath()).stamp().access();
        return new FileStatus(
                status.getLen(),
                status.isDirectory(),
                1,
                status.getBlockSize(),
                status.getModificationTime(),
                0,
                new FsPermission((short) access.mode()),
                access.owner(),
                access.group(),
                makeQualified(path));
    }

    /** And starts a process for this. */
    @Override
    public void setPermission(Path path, FsPermission permission) throws IOException {
        new LocalAttributes(pathToFile(path).toPath()).setMode(permission.toShort());
    }
}
