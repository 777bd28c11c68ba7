package io.github.elic4j.cli;

import java.nio.file.Path;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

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
}
