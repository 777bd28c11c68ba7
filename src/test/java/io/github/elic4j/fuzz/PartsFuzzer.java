package io.github.elic4j.fuzz;

import io.github.elic4j.DecodeOptions;
import io.github.elic4j.ElicException;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.Metadata;
import io.github.elic4j.files.ElicFiles;
import io.github.elic4j.files.Picture;
import io.github.elic4j.internal.container.Chunk;
import io.github.elic4j.internal.container.PartList;
import io.github.elic4j.internal.metadata.Parts;
import io.github.elic4j.testing.Samples;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;

/**
 * A Jazzer target for the metadata in an .elic file, which a forger can fill with what no reader would. The input is a list of parts as the file
 * stores it, with EXIF and XMP among them.
 */
public final class PartsFuzzer {
    private static final BufferedImage PICTURE = Samples.photo(4, 2);

    private PartsFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        open(input);
    }

    static byte[] seed(byte[] file) throws IOException {
        return PartList.write(Parts.everything(Picture.read(file, 1 << 14).metadata()))
                .get(0)
                .content();
    }

    /** Whether the list is sound. */
    static boolean open(byte[] list) throws IOException {
        try {
            Parts parts = new Parts(
                    Metadata.none().withParts(PartList.read(List.of(new Chunk(Chunk.Kind.PARTS, false, list)))));
            Metadata metadata = Metadata.none()
                    .withExif(parts.take(Parts.EXIF))
                    .withXmp(parts.take(Parts.XMP))
                    .withParts(parts.list());
            byte[] file = ContainerFuzzer.CODEC.encode(
                    PICTURE, EncodeOptions.defaults().withMetadata(metadata));
            DecodeOptions options = list.length % 4 == 0
                    ? DecodeOptions.defaults().withRegion(1, 0, 2, 2)
                    : DecodeOptions.defaults().withSubsampling(list.length % 4 == 1 ? 2 : 1);
            PictureFuzzer.write(ElicFiles.decode(ContainerFuzzer.CODEC, new ByteArrayInputStream(file), options));
            return true;
        } catch (ElicException e) {
            ContainerFuzzer.rethrowExhaustion(e);
            return false;
        }
    }
}
