package io.github.elic4j.internal.batch;

import io.github.elic4j.internal.runtime.Access;
import io.github.elic4j.internal.runtime.LocalAttributes;
import io.github.elic4j.internal.runtime.Stamp;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The files and folders that a run found, by their names in a {@link Storage}. */
public final class SourceTree {
    private final Stamp top;
    private final SortedMap<String, Long> files = new TreeMap<>();
    private final NavigableMap<String, Stamp> folders = new TreeMap<>();
    private @Nullable Access readers;

    public SourceTree(Stamp top) {
        this.top = top;
        Access access = top.access();
        readers = access == null ? null : access.withMode(0644);
        narrow(access, Access.READ | Access.ENTER);
    }

    /** @param except a folder to leave out */
    public static SourceTree of(Path folder, @Nullable Path except) throws IOException {
        List<FolderListing.Item> folders = new ArrayList<>();
        List<FolderListing.Item> files = FolderListing.of(folder, except, folders);
        SourceTree tree = new SourceTree(new LocalAttributes(folder).stamp());
        for (FolderListing.Item item : folders) {
            tree.addFolder(item.name(), new LocalAttributes(item.path()).stamp());
        }
        for (FolderListing.Item item : files) {
            tree.addFile(item.name(), item.size(), stampIfAny(item.path()));
        }
        return tree;
    }

    private static Stamp stampIfAny(Path file) {
        try {
            return new LocalAttributes(file).stamp();
        } catch (IOException e) {
            // Converting the file says what is wrong with it.
            return Stamp.NONE;
        }
    }

    public void addFile(String name, long size, Stamp stamp) {
        files.put(name, size);
        narrow(stamp.access(), Access.READ);
    }

    public void addFolder(String name, Stamp stamp) {
        folders.put(name, stamp);
        narrow(stamp.access(), Access.READ | Access.ENTER);
    }

    private void narrow(@Nullable Access access, int rights) {
        if (readers != null && access != null) {
            int mode = readers.limitedTo(access.forThoseWho(rights)).mode();
            readers = new Access(mode, access.owner().equals(readers.owner()) ? access.owner() : "", readers.group());
        }
    }

    public Stamp top() {
        return top;
    }

    /** With their sizes. */
    SortedMap<String, Long> files() {
        return files;
    }

    /** Those below the top. Each comes before the folders inside it. */
    NavigableMap<String, Stamp> folders() {
        return folders;
    }

    public boolean holds(String name) {
        return files.containsKey(name) || folders.containsKey(name);
    }

    /** For a file that only those may read who can read every source. */
    @Nullable
    Access readers() {
        return readers;
    }
}
