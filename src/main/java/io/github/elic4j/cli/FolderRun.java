package io.github.elic4j.cli;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.files.Conversion;
import io.github.elic4j.files.FolderConversion;
import io.github.elic4j.files.FolderSummary;
import java.io.IOException;
import java.nio.file.Files;

/** {@code encode} and {@code decode} for a whole folder. */
final class FolderRun {
    private FolderRun() {}

    static boolean wanted(ConversionArguments files) {
        return !Streams.isStandard(files.input) && Files.isDirectory(files.input);
    }

    /** Returns the exit status. */
    static int run(ElicCodec codec, Conversion conversion, boolean alwaysConvert, ConversionArguments files)
            throws IOException {
        if (Streams.isStandard(files.output)) {
            throw new IOException(files.input + ": a folder cannot be written to standard output");
        }
        Streams.cleanUpOnInterrupt();
        FolderSummary summary;
        try (FractionBar bar = new FractionBar(conversion.isEncoding() ? "encoding" : "decoding")) {
            summary = FolderConversion.of(
                            codec, conversion.withStrip(files.strip).withStripLocation(files.stripLocation))
                    .withAlwaysConvert(alwaysConvert)
                    .withOverwrite(files.force)
                    .withListener((entry, fraction) -> {
                        if (entry.error() != null) {
                            bar.note(entry.source() + ": " + entry.error());
                        }
                        bar.set(fraction);
                    })
                    .run(files.input, files.output);
        }
        summary.lines(conversion.isEncoding()).forEach(line -> System.out.println(Messages.printable(line)));
        return summary.failed().isEmpty() ? 0 : 1;
    }
}
