package io.github.elic4j.internal.batch;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.files.Manifest.Entry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Refuses a run whose settings are not those of the folder that it goes into. That is nearly always a forgotten option, so
 * it stops before a file is written: new files with the wrong settings would make the right command fail in its turn.
 */
public final class Rerun {
    private Rerun() {}

    /** Whether an output may stay as it is. A better default is no reason to encode an archive again. */
    static boolean accepts(Entry entry, FileConversion conversion, ManifestSettings.Wanted wanted) {
        return entry.settings().equals(wanted.settings())
                || entry.settings().equals(wanted.ofFirstRelease())
                || (entry.kept() && !conversion.isEncoding() && conversion.strip() == Strip.NOTHING);
    }

    public static void check(List<FileTask> tasks, ManifestLines manifest, FileTask.Run run) throws IOException {
        if (run.overwrite()) {
            return;
        }
        List<Entry> other = tasks.stream()
                .map(FileTask::earlier)
                .filter(entry -> entry != null && !accepts(entry, run.conversion(), run.wanted()))
                .toList();
        refuse(other, run, "replaces them");
        // Their sources may be long gone, and the folder is still one that somebody takes to be free of locations.
        if (tasks.stream().anyMatch(task -> task.earlier() == null)) {
            List<Entry> stripped = manifest.entries().stream()
                    .filter(entry -> Strip.in(entry.settings())
                                    .compareTo(run.conversion().strip())
                            > 0)
                    .toList();
            refuse(stripped, run, "adds files that are stripped less");
        }
    }

    private static void refuse(List<Entry> entries, FileTask.Run run, String forced) throws IOException {
        Map<String, List<String>> found = new TreeMap<>();
        for (Entry entry : entries) {
            if (run.outputs().status(entry.output()) != null) {
                found.computeIfAbsent(entry.settings(), settings -> new ArrayList<>())
                        .add(entry.output());
            }
        }
        if (found.isEmpty()) {
            return;
        }
        String kinds = found.entrySet().stream()
                .map(kind -> some(kind.getValue()) + " made with \"" + kind.getKey() + "\"")
                .collect(Collectors.joining(", and "));
        throw new ElicException(
                Reason.UNSUPPORTED,
                "nothing was written: the output folder holds " + kinds + ", but this run asks for \""
                        + run.wanted().settings() + "\". Give the same options again; --force " + forced);
    }

    private static String some(List<String> names) {
        return names.get(0) + (names.size() == 1 ? "" : String.format(Locale.ROOT, " and %,d more", names.size() - 1));
    }
}
