package io.github.elic4j.internal.runtime;

import java.io.IOException;
import java.nio.file.attribute.FileTime;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The date and the permissions that an output takes from its source. A null part is left as the file system makes it.
 *
 * @param access null also where a file system has no permissions
 */
public record Stamp(@Nullable FileTime modified, @Nullable Access access) {
    public static final Stamp NONE = new Stamp(null, null);

    private static final int OWNER = 0700;

    /** A file or folder on some file system. */
    public interface Target {
        Stamp stamp() throws IOException;

        void setMode(int mode) throws IOException;

        void setGroup(String group) throws IOException;

        void setOwner(String owner) throws IOException;

        void setModified(FileTime modified) throws IOException;

        /** Whether a setter failed because this user or this file system cannot do it, and not by a fault. */
        boolean isRefusal(IOException failure);
    }

    private interface Change {
        void make() throws IOException;
    }

    /** For a folder while it is being filled. */
    public Stamp writable() {
        return new Stamp(null, access == null ? null : access.withMode(access.mode() | OWNER));
    }

    public Stamp limitedTo(@Nullable Access limit) {
        return access == null || limit == null ? this : new Stamp(modified, access.limitedTo(limit));
    }

    /** Sets what differs, as far as this user and the file system allow. No step opens the target to anyone new. */
    public void applyTo(Target target) throws IOException {
        Stamp present = target.stamp();
        if (modified != null && !modified.equals(present.modified)) {
            attempt(target, () -> target.setModified(modified));
        }
        Access now = present.access;
        if (access == null || now == null) {
            return;
        }
        if (!now.group().equals(access.group())) {
            if ((now.mode() & ~OWNER) != 0) {
                attempt(target, () -> target.setMode(now.mode() & OWNER));
            }
            boolean kept = attempt(target, () -> target.setGroup(access.group()));
            attempt(target, () -> target.setMode(kept ? access.mode() : access.modeForAnyGroup()));
        } else if (now.mode() != access.mode()) {
            attempt(target, () -> target.setMode(access.mode()));
        }
        if (!access.owner().isEmpty() && !now.owner().equals(access.owner())) {
            attempt(target, () -> target.setOwner(access.owner()));
        }
    }

    private static boolean attempt(Target target, Change change) throws IOException {
        try {
            change.make();
            return true;
        } catch (IOException e) {
            if (!target.isRefusal(e)) {
                throw e;
            }
            LoggerFactory.getLogger(Stamp.class).debug("an attribute cannot be set", e);
            return false;
        }
    }
}
