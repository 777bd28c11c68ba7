package io.github.elic4j.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.elic4j.files.Picture;
import io.github.elic4j.files.PictureFormat;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;

/** Other people's programs, which the figures set beside ours. */
final class Tools {
    static final Path ROOT = Path.of(System.getProperty("elic4j.root", "."));
    static final Path WORK = Path.of(
            System.getProperty("elic4j.work", ROOT.resolve("target/figures").toString()));

    private Tools() {}

    /** Its standard output, given this input. */
    static byte[] run(byte[] input, String... command) throws IOException {
        Process process = new ProcessBuilder(command)
                .directory(WORK.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try (OutputStream in = process.getOutputStream()) {
            in.write(input);
        }
        byte[] output = process.getInputStream().readAllBytes();
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(List.of(command) + " failed");
        }
        return output;
    }

    /** Work that gives the same bytes whenever it has the same input. */
    interface Work {
        byte[] result() throws IOException;
    }

    /** Does the work only if no earlier run has left its result under this name. */
    static byte[] once(String name, Work work) throws IOException {
        Path kept = WORK.resolve(name);
        if (!Files.exists(kept)) {
            Path whole = Files.write(Files.createTempFile(WORK, name, null), work.result());
            Files.move(whole, kept, StandardCopyOption.ATOMIC_MOVE);
        }
        return Files.readAllBytes(kept);
    }

    /** Without gamma or a profile, so that every program takes it as sRGB. */
    static byte[] png(BufferedImage image) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Picture.of(image).write(PictureFormat.PNG, out);
        return out.toByteArray();
    }

    /** The 3-norm of libjxl's Butteraugli; less is better. */
    static double butteraugli(BufferedImage original, BufferedImage decoded) throws IOException {
        Path first = Files.write(Files.createTempFile(WORK, "original", ".png"), png(original));
        Path second = Files.write(Files.createTempFile(WORK, "decoded", ".png"), png(decoded));
        try {
            String output =
                    new String(run(new byte[0], "butteraugli_main", first.toString(), second.toString()), UTF_8);
            return Double.parseDouble(output.substring(output.indexOf("3-norm:") + "3-norm:".length())
                    .trim());
        } finally {
            Files.delete(first);
            Files.delete(second);
        }
    }
}
