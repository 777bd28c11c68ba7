package io.github.elic4j.internal.batch;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.files.FolderSummary;
import io.github.elic4j.files.Manifest.Entry;
import io.github.elic4j.internal.runtime.Claim;
import io.github.elic4j.internal.runtime.Failures;
import io.github.elic4j.internal.runtime.Sha256;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.Serializable;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One file of a folder, on any file system. It is safe to run again after any interruption, because the same source
 * and settings always give the same bytes. The folder command and Spark share it.
 *
 * @param earlier what an earlier run made of this source
 */
public record FileTask(
        String source, String output, @Nullable Entry earlier) implements Serializable {
    /** Where the names lead. */
    public interface Storage {
        InputStream openSource(String name) throws IOException;

        /** Null if there is none. */
        byte @Nullable [] readOutput(String name) throws IOException;

        /** Whole or not at all. */
        void writeOutput(String name, byte[] bytes, boolean replace) throws IOException;
    }

    /** What all the files of a run share.  */
    public record Run(Storage storage, FileConversion conversion, ManifestSettings.Wanted wanted, boolean overwrite) {}

    /** How a file ended. */
    public enum Status {
        CONVERTED,
        /** An earlier run had finished it. */
        SKIPPED,
        /** The file itself is at fault. */
        REFUSED,
        /** Storage or memory failed, so another try may succeed. */
        FAULT
    }

    /** A file's entry, and how it came about. */
    public record Outcome(Entry entry, Status status) implements Serializable {
        public boolean skipped() {
            return status == Status.SKIPPED;
        }

        /** Of outcomes in any order. */
        public static FolderSummary summary(Collection<Outcome> outcomes) {
            return new FolderSummary(
                    outcomes.stream()
                            .map(Outcome::entry)
                            .sorted(Comparator.comparing(Entry::source))
                            .toList(),
                    (int) outcomes.stream().filter(Outcome::skipped).count());
        }
    }

    /**
     * Names the outputs, in the order of the sorted sources. No two differ only in case or in Unicode form, so they
     * survive a copy to any file system, and a source keeps the name that an earlier run gave it.
     */
    public static List<FileTask> plan(List<String> sources, FileConversion conversion, ManifestLines earlier) {
        Set<String> taken = new HashSet<>();
        earlier.entries().forEach(entry -> taken.add(folded(entry.output())));
        @Nullable FileTask[] tasks = new FileTask[sources.size()];
        for (int i = 0; i < tasks.length; i++) {
            String wanted = conversion.outputName(sources.get(i));
            Entry entry = earlier.get(sources.get(i));
            if (entry != null && unnumbered(entry.output()).equals(unnumbered(wanted))) {
                tasks[i] = new FileTask(sources.get(i), entry.output(), entry);
            } else if (taken.add(folded(wanted))) {
                tasks[i] = new FileTask(sources.get(i), wanted, null);
            }
        }
        List<FileTask> plan = new ArrayList<>();
        for (int i = 0; i < tasks.length; i++) {
            FileTask task = tasks[i];
            for (int number = 2; task == null; number++) {
                String name = numbered(conversion.outputName(sources.get(i)), number);
                task = taken.add(folded(name)) ? new FileTask(sources.get(i), name, null) : null;
            }
            plan.add(task);
        }
        return plan;
    }

    private static String folded(String name) {
        return Normalizer.normalize(name, Normalizer.Form.NFC).toUpperCase(Locale.ROOT);
    }

    /** {@code a.jpg.elic} becomes {@code a~2.jpg.elic}. */
    private static String numbered(String name, int number) {
        int dot = name.indexOf('.', name.lastIndexOf('/') + 1);
        return name.substring(0, dot) + "~" + number + name.substring(dot);
    }

    private static String unnumbered(String name) {
        return name.replaceFirst("(~[0-9]+)+(?=\\.[^/]*$)", "");
    }

    /** Every failure but an interruption becomes the entry's error. */
    public Outcome run(Run run, ElicCodec codec) throws InterruptedIOException {
        try {
            return Claim.during(() -> convert(run, codec));
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            if (Thread.currentThread().isInterrupted()) {
                throw (InterruptedIOException) new InterruptedIOException("interrupted").initCause(e);
            }
            boolean refused = e instanceof ElicException refusal && refusal.reason() != Reason.TOO_LARGE;
            return new Outcome(
                    new Entry(source, output, 0, 0, "", "", "", Failures.describe(e)),
                    refused ? Status.REFUSED : Status.FAULT);
        }
    }

    private Outcome convert(Run run, ElicCodec codec) throws IOException {
        byte[] input;
        try (InputStream in = run.storage().openSource(source)) {
            input = run.conversion().read(in);
        }
        String sourceHash = Sha256.shortHex(input);
        byte[] existing = run.storage().readOutput(output);
        // Replacing a file that was made from these very bytes loses nothing. Any other may be the only copy.
        boolean replaceable = run.overwrite();
        if (earlier != null
                && existing != null
                && earlier.sourceHash().equals(sourceHash)
                && earlier.outputHash().equals(Sha256.shortHex(existing))) {
            // A better default is no reason to encode an archive again, unless that is asked for.
            if (earlier.settings().equals(run.wanted().settings())
                    || (!run.overwrite()
                            && earlier.settings().equals(run.wanted().ofFirstRelease()))) {
                return new Outcome(earlier, Status.SKIPPED);
            }
            replaceable = true;
        }
        byte[] result = run.conversion().apply(codec, input);
        // An equal file is the work of a run that was killed before it could say so.
        if (!Arrays.equals(result, existing)) {
            if (existing != null && !replaceable) {
                throw new ElicException(
                        Reason.UNSUPPORTED,
                        output + " exists and is not known to come from this source as it is now;"
                                + " --force overwrites it");
            }
            run.storage().writeOutput(output, result, existing != null);
        }
        return new Outcome(
                new Entry(
                        source,
                        output,
                        input.length,
                        result.length,
                        sourceHash,
                        Sha256.shortHex(result),
                        run.wanted().settings(),
                        null),
                Status.CONVERTED);
    }
}
