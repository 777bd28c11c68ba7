package io.github.elic4j.internal.runtime;

import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Puts failures into words for a terminal or a manifest. */
public final class Failures {
    private Failures() {}

    /** The cause in one line. The JDK's file exceptions give only a path, and leave the rest to their type. */
    public static String describe(Throwable failure) {
        if (failure instanceof UncheckedIOException && failure.getCause() != null) {
            return describe(failure.getCause());
        } else if (failure instanceof OutOfMemoryError error) {
            return describe(MemoryBudget.exhausted(error));
        } else if (failure instanceof FileSystemException file && file.getReason() == null) {
            if (failure instanceof NoSuchFileException) {
                return file.getFile() + ": no such file";
            } else if (failure instanceof FileAlreadyExistsException) {
                return file.getFile() + ": exists already";
            } else if (failure instanceof AccessDeniedException) {
                return file.getFile() + ": permission denied";
            }
            return failure.toString();
        }
        return failure.getMessage() == null ? failure.toString() : failure.getMessage();
    }
}
