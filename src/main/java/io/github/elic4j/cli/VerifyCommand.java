package io.github.elic4j.cli;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.ImageInfo;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "verify",
        description = "Test that .elic files are whole and decode. One bad file does not stop the rest.")
final class VerifyCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", arity = "1..*", description = "The files, or - for standard input.")
    private List<Path> files = new ArrayList<>();

    @Mixin
    private final CodecOptions codecOptions = new CodecOptions();

    @Override
    public Integer call() throws IOException {
        ElicCodec codec = codecOptions.codec();
        int status = 0;
        for (Path file : files) {
            try {
                ImageInfo info = Streams.read(file, codec::verify);
                System.out.println(Messages.printable(file + ": ok, " + InfoCommand.summary(info)));
            } catch (IOException e) {
                Messages.error(e);
                status = 1;
            }
        }
        return status;
    }
}
