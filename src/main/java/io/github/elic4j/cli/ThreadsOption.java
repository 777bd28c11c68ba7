package io.github.elic4j.cli;

import picocli.CommandLine.Option;

/** The option that every command takes. */
final class ThreadsOption {
    @Option(
            names = "--threads",
            paramLabel = "N",
            order = 90,
            converter = Numbers.Count.class,
            description = "Threads to use. Default: one for each core.")
    private int threads = Runtime.getRuntime().availableProcessors();

    int count() {
        return threads;
    }
}
