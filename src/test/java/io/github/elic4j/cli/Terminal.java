package io.github.elic4j.cli;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** What one run of the command line, inside this JVM, returned and printed. */
record Terminal(int status, byte[] bytes, String err) {
    static Terminal run(Object... arguments) {
        return pipe(new byte[0], arguments);
    }

    static Terminal pipe(byte[] input, Object... arguments) {
        InputStream oldIn = System.in;
        PrintStream oldOut = System.out;
        PrintStream oldErr = System.err;
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        try {
            System.setIn(new ByteArrayInputStream(input));
            System.setOut(new PrintStream(out, true, StandardCharsets.UTF_8));
            System.setErr(new PrintStream(err, true, StandardCharsets.UTF_8));
            int status =
                    Commands.run(Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new));
            return new Terminal(status, out.toByteArray(), err.toString(StandardCharsets.UTF_8));
        } finally {
            System.setIn(oldIn);
            System.setOut(oldOut);
            System.setErr(oldErr);
        }
    }

    String out() {
        return new String(bytes, StandardCharsets.UTF_8);
    }
}
