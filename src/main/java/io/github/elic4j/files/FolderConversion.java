package io.github.elic4j.files;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.internal.batch.FileConversion;
import io.github.elic4j.internal.batch.LocalFolderJob;
import java.io.IOException;
import java.nio.file.Path;

/**
 * Converts every file in and below a folder, on all of a codec's threads and in bounded memory. Immutable.
 *
 * <pre>{@code
 * FolderSummary summary = FolderConversion.of(codec, Conversion.encoding(options)).run(photos, archive);
 * }</pre>
 *
 * <p>A file that cannot be converted, and a picture that would shrink by under a tenth, is copied unchanged, and decoding
 * copies it back. Files and folders take their sources' dates and permissions.
 *
 * <p>A bad file does not stop the rest. Sources are only read. A second run skips what was finished from the same bytes
 * with the same settings, however the first one ended.
 */
public final class FolderConversion {
    /** Hears of each file when it is done, from one thread at a time. */
    public interface Listener {
        /** @param fraction how much of the sources' bytes is done */
        void done(Manifest.Entry entry, double fraction);
    }

    private final ElicCodec codec;
    private final FileConversion conversion;
    private final boolean overwrite;
    private final Listener listener;

    private FolderConversion(ElicCodec codec, FileConversion conversion, boolean overwrite, Listener listener) {
        this.codec = codec;
        this.conversion = conversion;
        this.overwrite = overwrite;
        this.listener = listener;
    }

    public static FolderConversion of(ElicCodec codec, Conversion conversion) {
        return new FolderConversion(codec, conversion.inside, false, (entry, fraction) -> {});
    }

    /** Whether to encode every picture that can be, even if that saves little or nothing. */
    public FolderConversion withAlwaysConvert(boolean alwaysConvert) {
        return new FolderConversion(codec, conversion.withAlwaysConvert(alwaysConvert), overwrite, listener);
    }

    /**
     * Whether to replace outputs that were made from other bytes or with other settings. By default other bytes fail that
     * file, and other settings the whole run.
     */
    public FolderConversion withOverwrite(boolean overwrite) {
        return new FolderConversion(codec, conversion, overwrite, listener);
    }

    public FolderConversion withListener(Listener listener) {
        return new FolderConversion(codec, conversion, overwrite, listener);
    }

    /**
     * Converts {@code sources} into {@code outputs}, which is created if need be and gets a {@link Manifest}.
     *
     * @throws io.github.elic4j.ElicException before a file is written, if the folder was made with other settings
     * @throws java.io.InterruptedIOException if this thread is interrupted; the files under way are finished first
     */
    public FolderSummary run(Path sources, Path outputs) throws IOException {
        return new LocalFolderJob(codec, conversion, overwrite, listener).run(sources, outputs);
    }
}
