package io.github.elic4j.internal.batch;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.files.FolderSummary;
import io.github.elic4j.files.Manifest.Entry;
import io.github.elic4j.internal.runtime.Access;
import io.github.elic4j.internal.runtime.Claim;
import io.github.elic4j.internal.runtime.Failures;
import io.github.elic4j.internal.runtime.Stamp;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.Serializable;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.Collection;
import java.util.Comparator;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One file of a folder, on any file system. It is safe to run again after any interruption, and twice at once, because the
 * same source and settings always give the same bytes. The folder command and Spark share it.
 *
 * @param output its name if it is converted
 * @param copy its name if it is kept unchanged; null if it may not be
 * @param earlier what an earlier run made of this source
 */
public record FileTask(
        String source,
        String output,
        @Nullable String copy,
        @Nullable Entry earlier) implements Serializable {
    /**
     * What all the files of a run share.
     *
     * @param topLimit see {@link OutputFolders#topLimit()}
     */
    public record Run(
            Storage sources,
            Storage outputs,
            FileConversion conversion,
            ManifestSettings.Wanted wanted,
            boolean overwrite,
            @Nullable Access topLimit) {}

    /** How a file ended. */
    public enum Status {
        /** Converted or copied. */
        WRITTEN,
        /** An earlier run had finished it. */
        SKIPPED,
        /** The file itself is at fault. */
        REFUSED,
        /** Storage or memory failed, so another try may succeed. */
        FAULT
    }

    /** A file's entry, and how it came about. */
    public record Outcome(Entry entry, Status status) implements Serializable {
        public static Outcome failed(String source, String output, Throwable failure) {
            boolean refused = failure instanceof ElicException refusal && !Failures.isShortOfMemory(refusal);
            return new Outcome(
                    new Entry(source, output, 0, 0, "", "", "", Failures.describe(failure), false, null),
                    refused ? Status.REFUSED : Status.FAULT);
        }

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
                    (int) outcomes.stream().filter(Outcome::skipped).count(),
                    (int) outcomes.stream()
                            .filter(outcome -> outcome.entry.kept() && !outcome.skipped())
                            .count());
        }
    }

    /** Every failure but an interruption becomes the entry's error. */
    public Outcome run(Run run, ElicCodec codec) throws InterruptedIOException {
        try {
            return Claim.during(() -> convert(run, codec));
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            if (Thread.currentThread().isInterrupted()) {
                throw Failures.interrupted(e);
            }
            return Outcome.failed(source, output, e);
        }
    }

    private Outcome convert(Run run, ElicCodec codec) throws IOException {
        Storage.Status status = run.sources().status(source);
        if (status == null) {
            throw new NoSuchFileException(source);
        }
        Stamp stamp = status.stamp().limitedTo(output.contains("/") ? null : run.topLimit());
        if (earlier != null && isFinished(earlier, run)) {
            run.outputs().stamp(earlier.output(), stamp);
            return new Outcome(earlier, Status.SKIPPED);
        }
        run.outputs().checkRoom();
        Product product = Product.of(this, status.size(), run, codec);
        Fingerprint made = product.output();
        String former = former(product, run);
        String stranger = stranger(product, run);
        put(product, made, stamp, run);
        // Only now, so that the picture is in the folder under one name or the other at every moment.
        if (former != null) {
            run.outputs().delete(former);
        }
        String note =
                Stream.of(product.note(), stranger).filter(Objects::nonNull).collect(Collectors.joining("; "));
        return new Outcome(
                new Entry(
                        source,
                        product.name(),
                        product.source().size(),
                        made.size(),
                        product.source().hash(),
                        made.hash(),
                        run.wanted().settings(),
                        null,
                        product.converted() == null,
                        note.isEmpty() ? null : note),
                Status.WRITTEN);
    }

    private boolean isFinished(Entry entry, Run run) throws IOException {
        // A forced run also gives a kept file another chance, as under a higher pixel limit.
        boolean suits = run.overwrite()
                ? !entry.kept() && entry.settings().equals(run.wanted().settings())
                : Rerun.accepts(entry, run.conversion(), run.wanted());
        return suits
                && new Fingerprint(entry.outputBytes(), entry.outputHash()).matches(run.outputs(), entry.output())
                && new Fingerprint(entry.sourceBytes(), entry.sourceHash()).matches(run.sources(), source);
    }

    /** The output that the new one replaces under another name, as when a kept file is now converted. */
    private @Nullable String former(Product product, Run run) throws IOException {
        if (earlier == null
                || earlier.output().equals(product.name())
                || run.outputs().status(earlier.output()) == null) {
            return null;
        }
        if (!run.overwrite()) {
            throw occupied(earlier.output());
        }
        return earlier.output();
    }

    /** A note on a file that has this source's other name and is in no manifest. It may be the user's, so it is never deleted. */
    private @Nullable String stranger(Product product, Run run) throws IOException {
        String other = product.converted() == null ? output : copy;
        if (other == null
                || other.equals(product.name())
                || (earlier != null && earlier.output().equals(other))
                || !isThere(other, run)) {
            return null;
        }
        // It may be this picture, stripped, in an archive that has lost its manifest.
        if (product.converted() == null && run.conversion().isEncoding() && !run.overwrite()) {
            throw new ElicException(
                    Reason.UNSUPPORTED,
                    other + " exists and is not known to come from this source; --force puts a copy beside it");
        }
        Strip strip = run.conversion().strip();
        if (strip != Strip.NOTHING && product.source().matches(run.outputs(), other)) {
            throw new ElicException(
                    Reason.UNSUPPORTED,
                    "the output folder has an unchanged copy, " + other + ", which undoes --" + strip.word
                            + "; move it away");
        }
        return other + " lies beside it, is not in the manifest, and was left alone";
    }

    private static boolean isThere(String name, Run run) {
        try {
            return run.outputs().status(name) != null;
        } catch (IOException e) {
            // As for a name that is too long to exist.
            return false;
        }
    }

    private void put(Product product, Fingerprint made, Stamp stamp, Run run) throws IOException {
        Storage outputs = run.outputs();
        String name = product.name();
        boolean exists = outputs.status(name) != null;
        // An equal file is the work of a run that was killed before it could say so.
        if (exists && made.matches(outputs, name)) {
            outputs.stamp(name, stamp);
            return;
        }
        if (exists && !run.overwrite()) {
            throw occupied(name);
        }
        byte[] converted = product.converted();
        try {
            outputs.write(name, exists, stamp, out -> {
                if (converted != null) {
                    out.write(converted);
                } else if (!Fingerprint.copy(run.sources(), source, out).equals(made)) {
                    throw new IOException("the file changed while it was being copied");
                }
            });
        } catch (FileAlreadyExistsException e) {
            // A retried or speculative twin of this task may have been quicker, with the very same bytes.
            if (!made.matches(outputs, name)) {
                throw e;
            }
        }
    }

    /** Such an output may be the only copy of another picture. */
    private static ElicException occupied(String name) {
        return new ElicException(
                Reason.UNSUPPORTED,
                name + " exists and is not known to come from this source as it is now; --force overwrites it");
    }
}
