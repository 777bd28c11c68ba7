package io.github.elic4j.cli;

import io.github.elic4j.Elic;
import io.github.elic4j.Metadata.Part;
import io.github.elic4j.internal.metadata.Parts;
import io.github.elic4j.internal.runtime.Stamp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "extract",
        description =
                "Write each piece of an .elic file's metadata, such as a video or a gain map, to a file of its own.")
final class ExtractCommand implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "FILE", description = "The file, or - for standard input.")
    private Path file = Path.of("");

    @Parameters(index = "1", paramLabel = "FOLDER", description = "It is made if need be.")
    private Path folder = Path.of("");

    @Option(
            names = {"-f", "--force"},
            description = "Overwrite files of the same names.")
    private boolean force;

    @Mixin
    final CodecOptions.Threads threads = new CodecOptions.Threads();

    @Override
    public Integer call() throws IOException {
        Stamp stamp = Streams.stamp(file);
        List<Part> parts = Parts.everything(Streams.read(file, Elic::metadata));
        if (parts.isEmpty()) {
            Messages.note(file + " has no metadata");
            return 0;
        }
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        List<Path> targets = targets(parts);
        for (Path target : targets) {
            Streams.checkOutput(file, target, force);
        }
        for (int i = 0; i < parts.size(); i++) {
            byte[] content = parts.get(i).content();
            Streams.write(targets.get(i), force, stamp, out -> out.write(content));
            System.out.println(Messages.printable(targets.get(i).toString()));
        }
        return 0;
    }

    /** The second {@code text.txt} becomes {@code text~2.txt}. No part has a tilde in its own name, and case does not tell two apart. */
    private List<Path> targets(List<Part> parts) {
        Map<String, Integer> counts = new HashMap<>();
        List<Path> targets = new ArrayList<>();
        for (Part part : parts) {
            int number = counts.merge(part.name().toLowerCase(Locale.ROOT), 1, Integer::sum);
            targets.add(
                    folder.resolve(number == 1 ? part.name() : part.name().replaceFirst("\\.|$", "~" + number + "$0")));
        }
        return targets;
    }
}
