package io.github.elic4j.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;

/** Runs a class of the tests in a JVM of its own, for what depends on its flags or on having it to oneself. */
public final class Jvms {
    public static final String VECTORS = "--add-modules=jdk.incubator.vector";

    private Jvms() {}

    /** The last line that it prints. It must exit with status 0. */
    public static String run(String flags, Class<?> main, String... arguments) throws Exception {
        return runOn(System.getProperty("java.home"), flags, main, arguments);
    }

    public static String runOn(String javaHome, String flags, Class<?> main, String... arguments) throws Exception {
        return start(javaHome, System.getProperty("java.class.path"), flags, main, arguments);
    }

    public static String runWithClassPath(String classPath, String flags, Class<?> main, String... arguments)
            throws Exception {
        return start(System.getProperty("java.home"), classPath, flags, main, arguments);
    }

    private static String start(String javaHome, String classPath, String flags, Class<?> main, String... arguments)
            throws Exception {
        List<String> command = new ArrayList<>(List.of(javaHome + "/bin/java", "-XX:+IgnoreUnrecognizedVMOptions"));
        command.addAll(List.of((flags + " -cp").trim().split(" ")));
        command.addAll(List.of(classPath, main.getName()));
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        List<String> output = process.inputReader().lines().toList();
        assertThat(process.waitFor()).as(String.join("\n", output)).isZero();
        return output.getLast();
    }
}
