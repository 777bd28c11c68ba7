package io.github.elic4j.cli;

import io.github.elic4j.EncodeOptions;
import io.github.elic4j.Quantiser;
import picocli.CommandLine.Option;

/** The option of every command that encodes. */
final class QuantiserOption {
    @Option(
            names = "--quantiser",
            paramLabel = "trellis|rounding",
            order = 5,
            description = "Default: trellis. Plain rounding is for parity with CompressAI.")
    private Quantiser quantiser = EncodeOptions.defaults().quantiser();

    /** The defaults, with this quantiser. */
    EncodeOptions options() {
        return EncodeOptions.defaults().withQuantiser(quantiser);
    }
}
