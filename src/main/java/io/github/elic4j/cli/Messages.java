package io.github.elic4j.cli;

import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** The lines on standard error. With {@code -Delic.debug=true} a stack trace follows each failure. */
final class Messages {
    private Messages() {}

    static void note(String text) {
        System.err.println(printable("elic: " + text));
    }

    static void error(Throwable failure) {
        note(describe(failure));
        if (Boolean.getBoolean("elic.debug")) {
            failure.printStackTrace();
        }
    }

    /** The cause in one line. The JDK's file exceptions give only a path, and leave the rest to their type. */
    static String describe(Throwable failure) {
        if (failure instanceof UncheckedIOException && failure.getCause() != null) {
            return describe(failure.getCause());
        } else if (failure instanceof OutOfMemoryError) {
            return "out of memory in a heap of " + (Runtime.getRuntime().maxMemory() >> 20) + " MB; raise -Xmx";
        } else if (failure instanceof FileSystemException file && file.getReason() == null) {
            if (failure instanceof NoSuchFileException) {
                return file.getFile() + ": no such file";
            } else if (failure instanceof FileAlreadyExistsException) {
                return file.getFile() + ": exists already; --force overwrites it";
            } else if (failure instanceof AccessDeniedException) {
                return file.getFile() + ": permission denied";
            }
            return failure.toString();
        }
        return failure.getMessage() == null ? failure.toString() : failure.getMessage();
    }

    /** Keeps a file's name from breaking the line or steering the terminal. */
    static String printable(String text) {
        char[] letters = text.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            if (Character.isISOControl(letters[i])) {
                letters[i] = '?';
            }
        }
        return new String(letters);
    }
}
