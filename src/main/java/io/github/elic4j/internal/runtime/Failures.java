package io.github.elic4j.internal.runtime;

import io.github.elic4j.ElicException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Puts failures into words for a terminal or a manifest. */
public final class Failures {
    /** What the JVM puts into an argument for a byte that the locale has no letter for. */
    private static final String UNDECODED = "\uFFFD";

    private static final String GARBLED =
            "the name is not valid in this locale's character set, so Java cannot be given it; rename the file, or convert its folder";

    private Failures() {}

    /** The same failure as one of this file. The JDK names no file when a disk is full. An interruption stays as it is. */
    public static IOException of(String file, IOException failure) {
        if (failure instanceof ClosedByInterruptException || failure instanceof InterruptedIOException) {
            return failure;
        }
        String reason = failure instanceof FileSystemException other ? other.getReason() : describe(failure);
        IOException named = switch (failure) {
            case AccessDeniedException _ -> new AccessDeniedException(file, null, reason);
            case NoSuchFileException _ -> new NoSuchFileException(file, null, reason);
            default -> new FileSystemException(file, null, reason);
        };
        named.initCause(failure);
        return named;
    }

    /** An interruption, as code that reads or writes reports it. */
    public static InterruptedIOException interrupted(Throwable cause) {
        InterruptedIOException interruption = new InterruptedIOException("interrupted");
        interruption.initCause(cause);
        return interruption;
    }

    /** Whether more memory would help. Otherwise {@code TOO_LARGE} means a limit that holds on every machine. */
    public static boolean isShortOfMemory(ElicException refusal) {
        return refusal.reason() == ElicException.Reason.TOO_LARGE
                && describe(refusal).matches("(?s)too large for the (heap|memory budget) .*");
    }

    /** The cause in one line. The JDK's file exceptions give only a path, and leave the rest to their type. */
    public static String describe(Throwable failure) {
        if (failure instanceof UncheckedIOException && failure.getCause() != null) {
            return describe(failure.getCause());
        } else if (failure instanceof OutOfMemoryError error) {
            return describe(MemoryBudget.exhausted(error));
        } else if (failure instanceof FileSystemException file && file.getReason() == null) {
            return switch (file) {
                case NoSuchFileException _ ->
                    file.getFile() + ": "
                            + (String.valueOf(file.getFile()).contains(UNDECODED) ? GARBLED : "no such file");
                case FileAlreadyExistsException _ -> file.getFile() + ": exists already";
                case AccessDeniedException _ -> file.getFile() + ": permission denied";
                default -> failure.toString();
            };
        }
        // HDFS puts the server's stack trace into the message.
        return failure.getMessage() == null
                ? failure.toString()
                : failure.getMessage().split("\\R\\tat ", 2)[0];
    }
}
