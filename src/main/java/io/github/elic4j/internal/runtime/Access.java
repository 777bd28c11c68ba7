package io.github.elic4j.internal.runtime;

import java.io.Serializable;

/**
 * Who may use a file or folder.
 *
 * @param mode as {@code chmod} takes it
 * @param owner empty to leave the file to whoever writes it
 */
public record Access(int mode, String owner, String group) implements Serializable {
    public static final int READ = 4;
    public static final int ENTER = 1;
    public static final int STICKY = 01000;

    private static final int GROUP_AND_OTHERS = 077;

    public Access withMode(int other) {
        return new Access(other, owner, group);
    }

    /** Takes from the group and from others whatever {@code limit} does not give the same people. */
    public Access limitedTo(Access limit) {
        int allowed = limit.group.equals(group) ? limit.mode : limit.modeForAnyGroup();
        return withMode(mode & (allowed | ~GROUP_AND_OTHERS));
    }

    /** Under another group people move between the two classes, so each keeps only what both had. */
    public int modeForAnyGroup() {
        int both = (mode >> 3) & mode & 7;
        return (mode & ~GROUP_AND_OTHERS) | (both << 3) | both;
    }

    /** As a limit: everything for a class that has all of {@code rights}, and nothing for the other. */
    public Access forThoseWho(int rights) {
        return withMode((((mode >> 3) & rights) == rights ? 070 : 0) | ((mode & rights) == rights ? 07 : 0));
    }
}
