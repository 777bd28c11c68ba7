package io.github.elic4j.internal.batch;

import io.github.elic4j.files.Manifest;
import io.github.elic4j.files.Manifest.Entry;
import io.github.elic4j.internal.batch.FileTask.Outcome;
import io.github.elic4j.internal.runtime.Access;
import io.github.elic4j.internal.runtime.Stamp;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a run's folders, and gives them their sources' dates and permissions. They are closed to others before they get a
 * file, writable for their owner during the run, and finished last, since every write changes a folder's date.
 */
public final class OutputFolders implements Closeable {
    /** Where a Spark job keeps its unfinished work. */
    public static final String WORK = "_elic-work";

    private final Storage outputs;
    private final SourceTree sources;

    /** Null if this run made the top folder. */
    private final @Nullable Stamp found;

    /** What each folder gets in the end, innermost first. */
    private final Map<String, Stamp> finished = new TreeMap<>(Comparator.reverseOrder());

    private @Nullable Access topLimit;

    /** Makes the top folder, or lets a run write to it again. */
    public OutputFolders(Storage outputs, SourceTree sources) throws IOException {
        this.outputs = outputs;
        this.sources = sources;
        Storage.Status status = outputs.status("");
        found = status == null ? null : status.stamp();
        if (status == null) {
            outputs.makeFolder("", sources.top().writable());
        } else if (!status.isFolder()) {
            throw new FileSystemException(outputs.toString(), null, "is not a folder");
        } else if (outputs.status(Manifest.FILE_NAME) != null) {
            outputs.stamp("", status.stamp().writable());
            finished.put("", status.stamp());
        }
    }

    /** Makes all the others, empty ones too, and returns the failures. */
    public List<Outcome> open(List<FileTask> tasks, ManifestLines manifest) throws IOException {
        openTop(tasks, manifest);
        List<Outcome> failures = new ArrayList<>();
        sources.folders().forEach((name, source) -> {
            Stamp stamp = source.limitedTo(name.contains("/") ? null : topLimit);
            try {
                Storage.Status status = outputs.status(name);
                if (status != null && status.isFolder()) {
                    outputs.stamp(name, stamp.writable());
                } else {
                    outputs.makeFolder(name, stamp.writable());
                }
                finished.put(name, stamp);
            } catch (IOException | IllegalArgumentException e) {
                failures.add(Outcome.failed(name + "/", name + "/", e));
            }
        });
        return failures;
    }

    private void openTop(List<FileTask> tasks, ManifestLines manifest) throws IOException {
        Stamp source = sources.top();
        if (found == null || !isShared(found, tasks, manifest)) {
            // Whoever made a private folder for the outputs meant it.
            Stamp stamp = found == null ? source : source.limitedTo(found.access());
            outputs.stamp("", stamp.writable());
            finished.put("", stamp);
        } else {
            finished.computeIfPresent("", (name, stamp) -> new Stamp(null, stamp.access()));
        }
        Storage.Status status = outputs.status("");
        Access now = status == null ? null : status.stamp().access();
        if (now != null && source.access() != null) {
            Access entering = now.forThoseWho(Access.ENTER);
            Access allowed = source.access().forThoseWho(Access.ENTER);
            topLimit = entering.limitedTo(allowed).equals(entering) ? null : allowed;
        }
    }

    /** Whether the top folder serves other things too, as a home folder or {@code /tmp} does. */
    private boolean isShared(Stamp top, List<FileTask> tasks, ManifestLines manifest) throws IOException {
        if (isSticky(top) && !isSticky(sources.top())) {
            return true;
        }
        Set<String> own = Stream.of(
                        Stream.of(WORK),
                        sources.folders().keySet().stream(),
                        manifest.entries().stream().map(Entry::output),
                        tasks.stream().flatMap(task -> Stream.of(task.output(), task.copy())))
                .flatMap(names -> names)
                .filter(Objects::nonNull)
                .map(name -> name.split("/", 2)[0])
                .collect(Collectors.toSet());
        try {
            return !outputs.children("").stream()
                    .allMatch(name -> own.contains(name) || FolderListing.isHousekeeping(name));
        } catch (AccessDeniedException e) {
            // A drop box takes files and shows none.
            return true;
        }
    }

    private static boolean isSticky(Stamp folder) {
        return folder.access() != null && (folder.access().mode() & Access.STICKY) != 0;
    }

    /**
     * Null, unless the top folder lets in people whom the sources' top folder keeps out. Then this must keep them from what
     * lies directly in it.
     */
    public @Nullable Access topLimit() {
        return topLimit;
    }

    /** The manifest names every file, so only those may read it who could read them all, in earlier runs too. */
    public Stamp manifestStamp() throws IOException {
        Storage.Status earlier = outputs.status(Manifest.FILE_NAME);
        return new Stamp(null, sources.readers())
                .limitedTo(earlier == null ? null : earlier.stamp().access());
    }

    @Override
    public void close() throws IOException {
        for (Map.Entry<String, Stamp> folder : finished.entrySet()) {
            outputs.stamp(folder.getKey(), folder.getValue());
        }
    }
}
