package io.github.elic4j.internal.runtime;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.nio.file.attribute.UserPrincipalNotFoundException;

/** The date and permissions of a file or folder on this machine. Links are followed. */
public record LocalAttributes(Path path) implements Stamp.Target {
    /** The POSIX view lacks the sticky bit, without which a copy of a shared folder would be open to all. */
    private static final String MODE = "unix:mode";

    /** What an output takes from this source: nothing, if that is a pipe or a device. */
    public static Stamp ofSource(Path source) throws IOException {
        return Files.isRegularFile(source) ? new LocalAttributes(source).stamp() : Stamp.NONE;
    }

    /** For creating a file with these permissions, where there are any. */
    public static FileAttribute<?>[] createdAs(Path path, String permissions) {
        return hasModes(path)
                ? new FileAttribute<?>[] {
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions))
                }
                : new FileAttribute<?>[0];
    }

    private static boolean hasModes(Path path) {
        return path.getFileSystem().supportedFileAttributeViews().contains("unix");
    }

    @Override
    public Stamp stamp() throws IOException {
        if (!hasModes(path)) {
            return new Stamp(Files.getLastModifiedTime(path), null);
        }
        PosixFileAttributes posix = Files.readAttributes(path, PosixFileAttributes.class);
        // A copy of a program must not run with the rights of whoever made the copy.
        int mode = (int) Files.getAttribute(path, MODE) & (posix.isDirectory() ? 03777 : 0777);
        return new Stamp(
                posix.lastModifiedTime(),
                new Access(mode, posix.owner().getName(), posix.group().getName()));
    }

    @Override
    public void setMode(int mode) throws IOException {
        Files.setAttribute(path, MODE, mode);
    }

    @Override
    public void setGroup(String group) throws IOException {
        Files.setAttribute(path, "posix:group", users().lookupPrincipalByGroupName(group));
    }

    @Override
    public void setOwner(String owner) throws IOException {
        Files.setOwner(path, users().lookupPrincipalByName(owner));
    }

    private UserPrincipalLookupService users() {
        return path.getFileSystem().getUserPrincipalLookupService();
    }

    @Override
    public void setModified(FileTime modified) throws IOException {
        Files.setLastModifiedTime(path, modified);
    }

    /** FAT and many network shares refuse as a missing privilege does, and the JDK gives no error number. */
    @Override
    public boolean isRefusal(IOException failure) {
        return failure instanceof UserPrincipalNotFoundException
                || (failure instanceof FileSystemException && !(failure instanceof NoSuchFileException));
    }
}
