package io.github.elic4j.cli;

import io.github.elic4j.internal.runtime.Failures;
import java.nio.file.FileAlreadyExistsException;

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

    static String describe(Throwable failure) {
        return Failures.describe(failure)
                + (failure instanceof FileAlreadyExistsException ? "; --force overwrites it" : "");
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
