package io.github.elic4j.cli;

import io.github.elic4j.ElicException;
import io.github.elic4j.internal.runtime.OptionalDependency;

/** Starts the command line. Exit status: 0 done, 1 bad input or a failed write, 2 wrong usage. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        setDefault("java.awt.headless", "true");
        setDefault("org.slf4j.simpleLogger.showThreadName", "false");
        setDefault("org.slf4j.simpleLogger.showLogName", "false");
        // Picocli would load these packages at each start, for options that no command has.
        setDefault("picocli.converters.excludes", "java\\.(sql|time)\\..*");
        setDefault("picocli.disable.closures", "true");
        try {
            OptionalDependency.require("picocli.CommandLine", "the command line", "info.picocli:picocli");
        } catch (ElicException e) {
            Messages.error(e);
            System.exit(1);
        }
        System.exit(Commands.run(args));
    }

    private static void setDefault(String property, String value) {
        System.getProperties().putIfAbsent(property, value);
    }
}
