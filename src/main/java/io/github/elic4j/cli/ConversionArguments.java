package io.github.elic4j.cli;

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

    @Option(names = "--strip", order = 50, description = "Leave out EXIF and XMP, and with them the location.")
    boolean strip;

    @Option(
            names = {"-f", "--force"},
            order = 51,
            description = "Overwrite OUT.")
    boolean force;

    @Spec(Spec.Target.MIXEE)
    private CommandSpec spec = CommandSpec.create();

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
