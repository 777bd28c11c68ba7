package io.github.elic4j.spark;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.files.FolderSummary;
import io.github.elic4j.files.Manifest;
import io.github.elic4j.internal.batch.FileTask;
import io.github.elic4j.internal.batch.FileTask.Outcome;
import io.github.elic4j.internal.batch.LocalStorage;
import io.github.elic4j.internal.batch.ManifestLines;
import io.github.elic4j.internal.batch.OutputFolders;
import io.github.elic4j.internal.batch.OutputNames;
import io.github.elic4j.internal.batch.Rerun;
import io.github.elic4j.internal.batch.SourceTree;
import io.github.elic4j.internal.batch.Storage;
import io.github.elic4j.internal.runtime.Access;
import io.github.elic4j.internal.runtime.Failures;
import io.github.elic4j.internal.runtime.Stamp;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Encodes a folder on a cluster, to the files and the manifest that the command line would write. Each task leaves its
 * part of the manifest in a work folder, so that a job that dies loses only the tasks under way.
 */
final class FolderJob implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final String WORK = OutputFolders.WORK;
    private static final String PART_SUFFIX = ".jsonl";
    private static final int FILES_PER_TASK = 64;
    private static final int TASKS_PER_SLOT = 4;

    private final ShippedEncoder encoder;
    private final URI sources;
    private final URI outputs;
    private final String id = UUID.randomUUID().toString();
    private @Nullable Access topLimit;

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
        SourceTree tree = listSources();
        Storage out = outputStorage();
        try (OutputFolders folders = new OutputFolders(out, tree)) {
            ManifestLines manifest = readManifest(out);
            List<FileTask> tasks = OutputNames.plan(tree, encoder.conversion(), manifest);
            Rerun.check(tasks, manifest, newRun());
            List<Outcome> outcomes = new ArrayList<>(folders.open(tasks, manifest));
            topLimit = folders.topLimit();
            if (out instanceof LocalStorage local) {
                local.deleteLeftovers();
            }
            Stamp stamp = folders.manifestStamp();
            Access access = tree.top().access();
            // Its files name the sources, and nobody but the job needs them.
            out.makeFolder(WORK, new Stamp(null, access == null ? null : new Access(0700, "", access.group())));
            outcomes.addAll(encodeAll(context, tasks));
            // Where a rename cannot replace, the old manifest is out of its place for a moment.
            record(out, manifest, outcomes);
            Outcome failure = manifest.finish(outcomes, out, stamp);
            if (failure == null) {
                new Path(outputs).getFileSystem(encoder.hadoop()).delete(work(), true);
            } else {
                outcomes.add(failure);
            }
            return Outcome.summary(outcomes);
        }
    }

    private SourceTree listSources() throws IOException {
        Storage in = sourceStorage();
        Storage.Status status = in.status("");
        if (status == null || !status.isFolder()) {
            throw new IOException(sources + (status == null ? " does not exist" : " is not a folder"));
        }
        java.nio.file.Path except = HadoopStorage.local(new Path(outputs));
        SourceTree tree = in instanceof HadoopStorage hadoop
                ? hadoop.tree(new Path(outputs))
                : SourceTree.of(
                        Objects.requireNonNull(HadoopStorage.local(new Path(sources))),
                        except != null && Files.exists(except) ? except : null);
        if (tree.holds(WORK)) {
            throw new IOException(sources + " holds " + WORK + ", a name that the job needs for itself; rename it");
        }
        return tree;
    }

    private Collection<Outcome> encodeAll(JavaSparkContext context, List<FileTask> all) {
        Map<String, Outcome> outcomes = new HashMap<>();
        List<FileTask> tasks = all;
        // A file's failure does not fail its task, so the second round stands in for Spark's retry of a storage fault.
        for (int round = 0; round < 2 && !tasks.isEmpty(); round++) {
            int slices = Math.max(tasks.size() / FILES_PER_TASK + 1, TASKS_PER_SLOT * context.defaultParallelism());
            context.parallelize(tasks, Math.min(slices, tasks.size()))
                    .mapPartitions(this::encode)
                    .collect()
                    .forEach(outcome -> outcomes.put(outcome.entry().source(), outcome));
            tasks = tasks.stream().filter(task -> faulted(outcomes, task)).toList();
        }
        return outcomes.values();
    }

    private static boolean faulted(Map<String, Outcome> outcomes, FileTask task) {
        Outcome outcome = outcomes.get(task.source());
        return outcome == null || outcome.status() == FileTask.Status.FAULT;
    }

    /** The last finished job's, and then the parts that unfinished ones left, oldest first. */
    private static ManifestLines readManifest(Storage out) throws IOException {
        Map<String, FileTime> parts = new HashMap<>();
        for (String name : out.status(WORK) == null ? List.<String>of() : out.children(WORK)) {
            Storage.Status status = name.endsWith(PART_SUFFIX) ? out.status(WORK + "/" + name) : null;
            if (status != null) {
                parts.put(
                        WORK + "/" + name,
                        Objects.requireNonNullElse(status.stamp().modified(), FileTime.fromMillis(0)));
            }
        }
        ManifestLines manifest = new ManifestLines();
        manifest.read(out, Manifest.FILE_NAME);
        for (String part :
                parts.keySet().stream().sorted(Comparator.comparing(parts::get)).toList()) {
            manifest.read(out, part);
        }
        return manifest;
    }

    /** Runs on an executor. */
    private Iterator<Outcome> encode(Iterator<FileTask> tasks) throws IOException {
        ElicCodec codec = encoder.codec();
        FileTask.Run run = newRun();
        List<Outcome> outcomes = new ArrayList<>();
        while (tasks.hasNext()) {
            outcomes.add(tasks.next().run(run, codec));
        }
        if (!outcomes.stream().allMatch(Outcome::skipped)) {
            record(run.outputs(), new ManifestLines(), outcomes);
        }
        return outcomes.iterator();
    }

    /** A part only saves work after a crash, so a full disk here must not fail the task and cost the summary. */
    private static void record(Storage out, ManifestLines part, List<Outcome> outcomes) {
        outcomes.forEach(outcome -> part.put(outcome.entry()));
        try {
            out.write(WORK + "/" + UUID.randomUUID() + PART_SUFFIX, false, Stamp.NONE, part::write);
        } catch (IOException e) {
            LoggerFactory.getLogger(FolderJob.class).warn("cannot record finished files: {}", Failures.describe(e));
        }
    }

    private FileTask.Run newRun() throws IOException {
        return encoder.run(sourceStorage(), outputStorage(), topLimit);
    }

    private Storage sourceStorage() throws IOException {
        return HadoopStorage.of(new Path(sources), null, id, encoder.hadoop());
    }

    private Storage outputStorage() throws IOException {
        java.nio.file.Path in = HadoopStorage.local(new Path(sources));
        java.nio.file.Path out = HadoopStorage.local(new Path(outputs));
        return in != null && out != null
                ? LocalStorage.forOutputs(out, in)
                : HadoopStorage.of(new Path(outputs), work(), id, encoder.hadoop());
    }

    private Path work() {
        return new Path(new Path(outputs), WORK);
    }
}
