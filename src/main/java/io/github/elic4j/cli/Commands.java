package io.github.elic4j.cli;

import io.github.elic4j.internal.engine.Engine;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.IExecutionExceptionHandler;
import picocli.CommandLine.IParameterExceptionHandler;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Finds the command, runs it, and turns what it throws into one line and an exit status. */
final class Commands implements IParameterExceptionHandler, IExecutionExceptionHandler, ITypeConverter<Path> {
    private static final List<String> NAMES =
            List.of("encode", "decode", "info", "extract", "verify", "estimate", "eval", "train", "fit-preview");

    private Commands() {}

    private static Object command(String name) {
        return switch (name) {
            case "encode" -> new EncodeCommand();
            case "decode" -> new DecodeCommand();
            case "info" -> new InfoCommand();
            case "extract" -> new ExtractCommand();
            case "verify" -> new VerifyCommand();
            case "estimate" -> new EstimateCommand();
            case "eval" -> new EvalCommand();
            case "train" -> new TrainCommand();
            case "fit-preview" -> new FitPreviewCommand();
            default -> throw new IllegalArgumentException(name);
        };
    }

    static int run(String... args) {
        if (args.length > 2 && (args[0].equals("encode") || args[0].equals("decode"))) {
            // The other cores are idle while the options are read.
            Engine.primeEarly();
        }
        CommandLine line = commandLine(args);
        if (args.length == 0) {
            line.usage(System.err);
            return CommandLine.ExitCode.USAGE;
        }
        try {
            int status = line.execute(args);
            if (status == 0) {
                Streams.checkStandardOutput();
            }
            return status;
        } catch (OutOfMemoryError | IOException e) {
            Messages.error(e);
            return 1;
        }
    }

    private static CommandLine commandLine(String[] args) {
        CommandSpec root = CommandSpec.create().name("elic").addOption(help());
        root.addOption(OptionSpec.builder("-V", "--version")
                .versionHelp(true)
                .description("Show the version.")
                .build());
        String version = Commands.class.getPackage().getImplementationVersion();
        root.version(version == null ? "elic4j" : "elic4j ".concat(version));
        root.usageMessage().description("A learned image codec. 'elic COMMAND --help' explains a command.");
        CommandLine line = new CommandLine(root);
        // Reading a command's annotations takes longer than most commands' work, so only the one called is built.
        for (String name : args.length > 0 && NAMES.contains(args[0]) ? List.of(args[0]) : NAMES) {
            CommandLine command = new CommandLine(command(name));
            if (command.getCommandSpec().findOption("--help") == null) {
                command.getCommandSpec().addOption(help());
            }
            command.getCommandSpec().usageMessage().sortOptions(false).abbreviateSynopsis(true);
            line.addSubcommand(name, command);
        }
        Commands handlers = new Commands();
        return line.setExpandAtFiles(false) // "@2x.png" is a picture's name
                .setCaseInsensitiveEnumValuesAllowed(true)
                .registerConverter(Path.class, handlers)
                .setParameterExceptionHandler(handlers)
                .setExecutionExceptionHandler(handlers);
    }

    private static OptionSpec help() {
        return OptionSpec.builder("-h", "--help")
                .usageHelp(true)
                .description("Show this help.")
                .build();
    }

    /** An unset shell variable gives an empty name, which Java would take for the current folder. */
    @Override
    public Path convert(String name) {
        if (name.isEmpty()) {
            throw new CommandLine.TypeConversionException("the name is empty");
        }
        return Path.of(name);
    }

    @Override
    public int handleParseException(ParameterException problem, String[] args) {
        PrintWriter err = problem.getCommandLine().getErr();
        Messages.error(problem);
        UnmatchedArgumentException.printSuggestions(problem, err);
        err.println("Try '" + problem.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
        return CommandLine.ExitCode.USAGE;
    }

    @Override
    public int handleExecutionException(Exception failure, CommandLine line, ParseResult parsed) {
        Messages.error(failure);
        return 1;
    }
}
