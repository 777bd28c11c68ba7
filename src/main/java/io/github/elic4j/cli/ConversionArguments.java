package io.github.elic4j.cli;

import io.github.elic4j.internal.batch.Strip;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** What {@code encode} and {@code decode} share. */
final class ConversionArguments {
    @Parameters(index = "0", paramLabel = "IN", description = "The file or folder to read, or - for standard input.")
    Path input = Path.of("");

    @Parameters(index = "1", paramLabel = "OUT", description = "The file or folder to write, or - for standard output.")
    Path output = Path.of("");

    @Option(names = "--strip", order = 50, description = "Leave out all metadata but the colour profile.")
    boolean strip;

    @Option(names = "--strip-location", order = 51, description = "Leave out where the picture was taken.")
    boolean stripLocation;

    @Option(
            names = {"-f", "--force"},
            order = 53,
            description = "Overwrite OUT; in a folder, what was made from other bytes or with other settings.")
    boolean force;

    @Spec(Spec.Target.MIXEE)
    private CommandSpec spec = CommandSpec.create();

    Strip stripping() {
        return Strip.of(strip, stripLocation);
    }

    /** Fails before any work is done if OUT cannot be written as a file. */
    void checkOutputFile() throws IOException {
        // A Path forgets its last slash, and would give the name of a missing folder to the file.
        String typed = spec.positionalParameters().get(1).originalStringValues().get(0);
        if (typed.endsWith("/") || typed.endsWith(File.separator)) {
            throw new FileSystemException(typed, null, "names a folder; add the file's name");
        }
        Streams.checkOutput(input, output, force);
    }
}
