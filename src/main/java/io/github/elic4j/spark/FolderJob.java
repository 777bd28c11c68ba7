package io.github.elic4j.spark;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.files.FolderSummary;
import io.github.elic4j.files.Manifest;
import io.github.elic4j.internal.batch.FileTask;
import io.github.elic4j.internal.batch.FileTask.Outcome;
import io.github.elic4j.internal.batch.FolderListing;
import io.github.elic4j.internal.batch.ManifestLines;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * Encodes a folder on a cluster, to the files and the manifest that the command line would write. Each task leaves its
 * part of the manifest in a work folder, so that a job that dies loses only the tasks under way.
 */
final class FolderJob implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final String WORK_FOLDER = "_elic-work";
    private static final String PART_SUFFIX = ".jsonl";
    private static final int FILES_PER_TASK = 64;
    private static final int TASKS_PER_SLOT = 4;

    private final ShippedEncoder encoder;
    private final URI sources;
    private final URI outputs;

    FolderJob(ShippedEncoder encoder, String sources, String outputs) throws IOException {
        this.encoder = encoder;
        this.sources = qualified(sources, encoder);
        this.outputs = qualified(outputs, encoder);
    }

    private static URI qualified(String name, ShippedEncoder encoder) throws IOException {
        Path path = new Path(name);
        return path.getFileSystem(encoder.hadoop()).makeQualified(path).toUri();
    }

    FolderSummary run(JavaSparkContext context) throws IOException {
        Path in = new Path(sources);
        for (Path folder = in; folder != null; folder = folder.getParent()) {
            if (folder.equals(new Path(outputs))) {
                throw new IOException("the output folder " + outputs + " must not hold the input folder or be it");
            }
        }
        FileSystem system = in.getFileSystem(encoder.hadoop());
        if (!system.getFileStatus(in).isDirectory()) {
            throw new IOException(sources + " is not a folder");
        }
        List<String> names = new ArrayList<>();
        list(system, in, "", names);
        Collections.sort(names);
        ManifestLines manifest = readManifest();
        List<FileTask> tasks = FileTask.plan(names, encoder.conversion(), manifest);

        Map<String, Outcome> outcomes = new HashMap<>();
        // A file's failure does not fail its task, so the second round stands in for Spark's retry of a storage fault.
        for (int round = 0; round < 2 && !tasks.isEmpty(); round++) {
            int slices = Math.max(tasks.size() / FILES_PER_TASK + 1, TASKS_PER_SLOT * context.defaultParallelism());
            context.parallelize(tasks, Math.min(slices, tasks.size()))
                    .mapPartitions(this::encode)
                    .collect()
                    .forEach(outcome -> outcomes.put(outcome.entry().source(), outcome));
            tasks = tasks.stream().filter(task -> faulted(outcomes, task)).toList();
        }
        FolderSummary summary = Outcome.summary(outcomes.values());
        summary.entries().forEach(manifest::put);
        write(manifest, output(Manifest.FILE_NAME));
        outputSystem().delete(output(WORK_FOLDER), true);
        return summary;
    }

    private static boolean faulted(Map<String, Outcome> outcomes, FileTask task) {
        Outcome outcome = outcomes.get(task.source());
        return outcome == null || outcome.status() == FileTask.Status.FAULT;
    }

    private void list(FileSystem system, Path folder, String prefix, List<String> names) throws IOException {
        for (FileStatus status : system.listStatus(folder)) {
            String name = status.getPath().getName();
            if (!status.isDirectory()) {
                if (!FolderListing.isHousekeeping(name)) {
                    names.add(prefix + name);
                }
            } else if (!status.getPath().equals(new Path(outputs))) {
                list(system, status.getPath(), prefix + name + "/", names);
            }
        }
    }

    /** The last finished job's, and then the parts that unfinished ones left, oldest first. */
    private ManifestLines readManifest() throws IOException {
        FileSystem system = outputSystem();
        List<Path> files = new ArrayList<>();
        if (system.exists(output(Manifest.FILE_NAME))) {
            files.add(output(Manifest.FILE_NAME));
        }
        system.mkdirs(output(WORK_FOLDER));
        Arrays.stream(system.listStatus(
                        output(WORK_FOLDER), part -> part.getName().endsWith(PART_SUFFIX)))
                .sorted(Comparator.comparingLong(FileStatus::getModificationTime))
                .forEach(part -> files.add(part.getPath()));
        ManifestLines manifest = new ManifestLines();
        for (Path file : files) {
            try (InputStream in = system.open(file)) {
                manifest.read(in);
            }
        }
        return manifest;
    }

    /** Runs on an executor. */
    private Iterator<Outcome> encode(Iterator<FileTask> tasks) throws IOException {
        ElicCodec codec = encoder.codec();
        FileTask.Run run = encoder.run(storage());
        List<Outcome> outcomes = new ArrayList<>();
        while (tasks.hasNext()) {
            outcomes.add(tasks.next().run(run, codec));
        }
        if (!outcomes.stream().allMatch(Outcome::skipped)) {
            ManifestLines part = new ManifestLines();
            outcomes.forEach(outcome -> part.put(outcome.entry()));
            write(part, output(WORK_FOLDER + "/" + UUID.randomUUID() + PART_SUFFIX));
        }
        return outcomes.iterator();
    }

    private void write(ManifestLines manifest, Path file) throws IOException {
        if (!storage().write(file, true, manifest::write)) {
            throw new IOException("cannot put " + file + " in its place");
        }
    }

    private HadoopStorage storage() {
        return new HadoopStorage(
                encoder.hadoop(),
                name -> HadoopStorage.child(new Path(sources), name),
                this::output,
                target -> output(WORK_FOLDER));
    }

    private Path output(String name) {
        return HadoopStorage.child(new Path(outputs), name);
    }

    private FileSystem outputSystem() throws IOException {
        return HadoopStorage.fileSystem(new Path(outputs), encoder.hadoop());
    }
}
