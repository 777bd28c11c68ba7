package io.github.elic4j.internal.batch;

import io.github.elic4j.files.Picture;
import java.io.IOException;
import java.util.List;

/** What a conversion leaves out of a picture's metadata, from the least to the most. */
public enum Strip {
    NOTHING(""),
    LOCATION("strip-location"),
    ALL("strip");

    /** In the manifest, and after two hyphens on the command line. */
    final String word;

    Strip(String word) {
        this.word = word;
    }

    public static Strip of(boolean all, boolean location) {
        if (all) {
            return ALL;
        }
        return location ? LOCATION : NOTHING;
    }

    /** What a manifest's line was made with. */
    static Strip in(String settings) {
        List<String> words = List.of(settings.split(" ", -1));
        return of(words.contains(ALL.word), words.contains(LOCATION.word));
    }

    public Picture from(Picture picture) throws IOException {
        return switch (this) {
            case NOTHING -> picture;
            case LOCATION -> picture.withoutLocation();
            case ALL -> picture.stripped();
        };
    }
}
