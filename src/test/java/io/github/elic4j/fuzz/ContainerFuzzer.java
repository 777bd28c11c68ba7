package io.github.elic4j.fuzz;

import io.github.elic4j.DecodeOptions;
import io.github.elic4j.Elic;
import io.github.elic4j.ElicCodec;
import io.github.elic4j.ElicException;
import io.github.elic4j.ImageInfo;
import io.github.elic4j.testing.Fixtures;
import io.github.elic4j.testing.Forger;
import io.github.elic4j.testing.TinyModel;
import java.io.IOException;

/** A Jazzer target for .elic files. Its model is tiny, so that each input reaches the streams quickly. */
public final class ContainerFuzzer {
    static final ElicCodec CODEC = ElicCodec.builder()
            .model(Fixtures.model(TinyModel.create(true)))
            .threads(1)
            .maxPixels(1 << 20)
            .build();

    private ContainerFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        open(input);
        open(Forger.sealed(input));
    }

    /** Whether the file decodes. */
    static boolean open(byte[] file) throws IOException {
        try {
            ImageInfo info = Elic.info(file);
            int choice = file[file.length - 1];
            DecodeOptions options =
                    DecodeOptions.defaults().withSubsampling(1 + (choice & 1)).withStoredProfile((choice & 2) != 0);
            if ((choice & 4) != 0) {
                options = options.withRegion(info.width() / 2, info.height() / 3, 1 + info.width() / 4, 1);
            }
            if ((choice & 8) != 0) {
                options = options.withFit(1 + info.width() / ((choice & 16) == 0 ? 2 : 9), info.height());
            }
            CODEC.decode(file, options);
            Elic.metadata(file);
            return true;
        } catch (ElicException e) {
            rethrowExhaustion(e);
            return false;
        }
    }

    /** The codec turns a full heap into a refusal, which here would hide an allocation sized by a field. */
    static void rethrowExhaustion(ElicException refusal) {
        for (Throwable suppressed : refusal.getSuppressed()) {
            if (suppressed instanceof OutOfMemoryError error) {
                throw error;
            }
        }
    }
}
