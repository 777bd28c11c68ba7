package io.github.elic4j.files;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** The record of a converted folder: a line of JSON for each source.  */
public final class Manifest {
    public static final String FILE_NAME = "elic-manifest.jsonl";

    /**
     * What became of one source. Names are paths from the two folders, and hashes are the first half of a SHA-256.
     *
     * @param error why there is no output, or null; with an error the sizes are 0 and the hashes empty
     * @param kept whether the output is an unchanged copy of the source
     * @param note what the user should know about the output, such as why the source was kept; or null
     */
    public record Entry(
            String source,
            String output,
            long sourceBytes,
            long outputBytes,
            String sourceHash,
            String outputHash,
            String settings,
            @Nullable String error,
            boolean kept,
            @Nullable String note)
            implements Serializable {}

    private Manifest() {}
}
