package io.github.elic4j.internal.batch;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.files.FolderConversion;
import io.github.elic4j.files.FolderSummary;
import io.github.elic4j.files.Manifest;
import io.github.elic4j.internal.batch.FileTask.Outcome;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.runtime.Stamp;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.slf4j.LoggerFactory;

/** One run over a folder on this machine: it lists the sources, converts them on all threads, and keeps the manifest. */
public final class LocalFolderJob {
    private final ElicCodec codec;
    private final FileConversion conversion;
    private final boolean overwrite;
    private final FolderConversion.Listener listener;

    public LocalFolderJob(
            ElicCodec codec, FileConversion conversion, boolean overwrite, FolderConversion.Listener listener) {
        this.codec = codec;
        this.conversion = conversion;
        this.overwrite = overwrite;
        this.listener = listener;
    }

    public FolderSummary run(Path sources, Path outputs) throws IOException {
        ManifestSettings.Wanted settings = ManifestSettings.of(conversion, codec);
        SourceTree tree = SourceTree.of(sources, Files.exists(outputs) ? outputs : null);
        LocalStorage in = new LocalStorage(sources);
        LocalStorage out = LocalStorage.forOutputs(outputs, sources);
        OutputFolders folders = new OutputFolders(out, tree);
        FolderLock lock = FolderLock.take(outputs);
        // The lock's file goes before the top folder gets its date. A run that was refused the lock finishes no folder.
        try (folders;
                lock) {
            ManifestLines manifest = new ManifestLines();
            manifest.read(out, Manifest.FILE_NAME);
            List<FileTask> tasks = OutputNames.plan(tree, conversion, manifest);
            Rerun.check(tasks, manifest, new FileTask.Run(in, out, conversion, settings, overwrite, null));
            List<Outcome> failedFolders = folders.open(tasks, manifest);
            out.deleteLeftovers();
            FileTask.Run run = new FileTask.Run(in, out, conversion, settings, overwrite, folders.topLimit());
            Stamp stamp = folders.manifestStamp();
            Journal journal = new Journal(out, stamp, tree);
            failedFolders.forEach(journal::add);
            convert(
                    tasks.stream()
                            .map(task -> new Job(task, in.path(task.source()), run, journal))
                            .toList(),
                    tree);
            Outcome failure = manifest.finish(journal.outcomes, out, stamp);
            if (failure != null) {
                journal.report(failure);
            }
            return Outcome.summary(journal.outcomes);
        }
    }

    private void convert(List<Job> jobs, SourceTree tree) throws IOException {
        // A large picture that started last would leave the other cores idle.
        CoreShare.run(
                codec,
                jobs.stream()
                        .sorted(Comparator.comparingLong(job -> -tree.files().getOrDefault(job.task.source(), 0L)))
                        .toList());
        // A fault of the storage may have passed, and a picture that ran short of memory beside others may fit alone.
        for (Job job : jobs) {
            if (job.faulted) {
                job.journal.add(job.task.run(job.run, codec));
            }
        }
    }

    /** Appends each result to the manifest at once, so that a kill loses only the files under way. */
    private final class Journal {
        final List<Outcome> outcomes = new ArrayList<>();
        private final Path file;
        private final Map<String, Long> sizes;
        private final double total;
        private long done;

        Journal(LocalStorage outputs, Stamp stamp, SourceTree tree) throws IOException {
            file = outputs.path(Manifest.FILE_NAME);
            sizes = tree.files();
            total = Math.max(
                    1, sizes.values().stream().mapToLong(size -> size + 1).sum());
            if (Files.exists(file)) {
                outputs.stamp(Manifest.FILE_NAME, stamp);
            } else {
                outputs.write(Manifest.FILE_NAME, false, stamp, out -> {});
            }
        }

        synchronized void add(Outcome outcome) {
            if (outcome.status() == FileTask.Status.WRITTEN) {
                append(outcome.entry());
            }
            report(outcome);
        }

        private void append(Manifest.Entry entry) {
            try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.APPEND)) {
                // The first break ends a line that a kill or a full disk cut short.
                out.write(Bytes.join(new byte[] {'\n'}, ManifestLines.line(entry)));
            } catch (IOException e) {
                // The whole manifest is written at the end, and a failure then is reported.
                LoggerFactory.getLogger(LocalFolderJob.class).debug("cannot append to the manifest", e);
            }
        }

        synchronized void report(Outcome outcome) {
            outcomes.add(outcome);
            done += sizes.getOrDefault(outcome.entry().source(), -1L) + 1;
            listener.done(outcome.entry(), done / total);
        }
    }

    private final class Job implements CoreShare.Job {
        final FileTask task;
        final FileTask.Run run;
        final Journal journal;
        volatile boolean faulted;
        private final Path file;

        Job(FileTask task, Path file, FileTask.Run run, Journal journal) {
            this.task = task;
            this.file = file;
            this.run = run;
            this.journal = journal;
        }

        @Override
        public long pixels() {
            return Files.isRegularFile(file) ? conversion.pixels(file) : 0;
        }

        @Override
        public void run(int threads) throws IOException {
            Outcome outcome = task.run(run, codec.toBuilder().threads(threads).build());
            faulted = outcome.status() == FileTask.Status.FAULT;
            if (!faulted) {
                journal.add(outcome);
            }
        }
    }
}
