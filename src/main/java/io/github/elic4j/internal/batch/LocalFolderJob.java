package io.github.elic4j.internal.batch;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.files.FolderConversion;
import io.github.elic4j.files.FolderSummary;
import io.github.elic4j.files.Manifest;
import io.github.elic4j.internal.batch.FileTask.Outcome;
import io.github.elic4j.internal.batch.FolderListing.Item;
import io.github.elic4j.internal.runtime.AtomicFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileSystemException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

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
        List<Item> items = FolderListing.of(sources, Files.exists(outputs) ? outputs : null);
        FileTask.Run run = new FileTask.Run(new LocalFolders(sources, outputs), conversion, settings, overwrite);
        Path manifestFile = outputs.resolve(Manifest.FILE_NAME);
        ManifestLines manifest = new ManifestLines();
        Journal journal;
        try (FileChannel channel = FileChannel.open(manifestFile, CREATE, READ, WRITE)) {
            lock(channel, outputs);
            deleteLeftovers(outputs);
            manifest.read(Channels.newInputStream(channel));
            journal = new Journal(Channels.newOutputStream(channel), items);
            List<FileTask> tasks = FileTask.plan(items.stream().map(Item::name).toList(), conversion, manifest);
            List<Job> jobs = new ArrayList<>();
            for (int i = 0; i < items.size(); i++) {
                jobs.add(new Job(items.get(i), tasks.get(i), run, journal));
            }
            // A large picture that started last would leave the other cores idle.
            jobs.sort(Comparator.comparingLong(job -> -job.item.size()));
            CoreShare.run(codec, jobs);
            // A fault of the storage may have passed, and a picture that ran short of memory beside others may fit
            // alone.
            for (Job job : jobs) {
                if (job.faulted) {
                    journal.add(job.item, job.task.run(run, codec));
                }
            }
        }
        // Sorted and without repeats, the manifest is the same however many runs it took.
        FolderSummary summary = Outcome.summary(journal.outcomes);
        summary.entries().forEach(manifest::put);
        AtomicFile.write(manifestFile, true, manifest::write);
        return summary;
    }

    private static void lock(FileChannel manifest, Path outputs) throws IOException {
        boolean locked;
        try {
            locked = manifest.tryLock() != null;
        } catch (OverlappingFileLockException e) {
            locked = false;
        }
        if (!locked) {
            throw new FileSystemException(outputs.toString(), null, "another conversion is writing to this folder");
        }
    }

    private static void deleteLeftovers(Path outputs) throws IOException {
        Files.walkFileTree(outputs.toRealPath(), new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
                if (AtomicFile.isTemporary(file)) {
                    Files.deleteIfExists(file);
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException failure) {
                return FileVisitResult.CONTINUE;
            }
        });
    }

    /** Appends each result to the manifest at once, so that a kill loses only the files under way. */
    private final class Journal {
        final List<Outcome> outcomes = new ArrayList<>();
        private final OutputStream out;
        private final double total;
        private long done;

        Journal(OutputStream out, List<Item> items) throws IOException {
            this.out = out;
            total = items.stream().mapToLong(item -> item.size() + 1).sum();
            out.write('\n'); // Ends a line that a kill cut short.
        }

        synchronized void add(Item item, Outcome outcome) throws IOException {
            outcomes.add(outcome);
            if (!outcome.skipped()) {
                out.write(ManifestLines.line(outcome.entry()));
            }
            done += item.size() + 1;
            listener.done(outcome.entry(), done / total);
        }
    }

    private final class Job implements CoreShare.Job {
        final Item item;
        final FileTask task;
        volatile boolean faulted;
        private final FileTask.Run run;
        private final Journal journal;

        Job(Item item, FileTask task, FileTask.Run run, Journal journal) {
            this.item = item;
            this.task = task;
            this.run = run;
            this.journal = journal;
        }

        @Override
        public long pixels() {
            return Files.isRegularFile(item.path()) ? conversion.pixels(item.path()) : 0;
        }

        @Override
        public void run(int threads) throws IOException {
            Outcome outcome = task.run(run, codec.toBuilder().threads(threads).build());
            faulted = outcome.status() == FileTask.Status.FAULT;
            if (!faulted) {
                journal.add(item, outcome);
            }
        }
    }
}
