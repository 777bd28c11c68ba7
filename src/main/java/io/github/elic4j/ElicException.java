package io.github.elic4j;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Input that elic4j cannot use. The message names the cause for people, {@link #reason()} for programs. */
public final class ElicException extends IOException {
    private static final long serialVersionUID = 1L;

    /** Why the input was refused. */
    public enum Reason {
        /** The data does not begin like an .elic file. */
        NOT_ELIC,
        /** The data ends too early. */
        TRUNCATED,
        /** A checksum or a field is wrong. */
        DAMAGED,
        /** The file needs a later release of elic4j. */
        NEWER_VERSION,
        /** The file was made with a model that this codec does not have. */
        WRONG_MODEL,
        /** The picture is past the pixel limit, or does not fit in the heap. */
        TOO_LARGE,
        /** A model file is malformed, or is not an ELIC network. */
        BAD_MODEL,
        /** The input is sound, but what was asked of it cannot be done. */
        UNSUPPORTED,
        /** No quality meets the target size, PSNR or score. */
        TARGET_UNREACHABLE,
        /** An optional dependency is not on the class path. */
        MISSING_DEPENDENCY
    }

    private final Reason reason;

    public ElicException(Reason reason, String message) {
        this(reason, message, null);
    }

    public ElicException(Reason reason, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.reason = reason;
    }

    public Reason reason() {
        return reason;
    }
}
