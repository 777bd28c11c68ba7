package io.github.elic4j.fuzz;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.ElicException;
import io.github.elic4j.ElicModel;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.model.Safetensors;
import io.github.elic4j.testing.Fixtures;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A Jazzer target for model files. A model that loads must also code a picture, or refuse to. */
public final class SafetensorsFuzzer {
    private static final BufferedImage PICTURE = new BufferedImage(20, 18, BufferedImage.TYPE_INT_RGB);

    private SafetensorsFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        byte[] repaired = withHeaderLength(input);
        if (!open(input) && repaired != input) {
            open(repaired);
        }
    }

    /** Whether the model loads and codes. */
    static boolean open(byte[] file) throws IOException {
        try {
            ElicModel model = Fixtures.model(Network.of(Safetensors.parse(ByteBuffer.wrap(file))));
            ElicCodec codec = ElicCodec.builder().model(model).threads(1).build();
            codec.decode(codec.encode(PICTURE, EncodeOptions.defaults().withNetworkOnly(true)));
            return true;
        } catch (ElicException e) {
            ContainerFuzzer.rethrowExhaustion(e);
            return false;
        }
    }

    /** Points the length at the brace that closes the JSON, so that an insertion there is not simply refused. */
    private static byte[] withHeaderLength(byte[] file) {
        for (int at = Long.BYTES, depth = 0; at < file.length; at++) {
            depth += file[at] == '{' ? 1 : file[at] == '}' ? -1 : 0;
            if (depth == 0) {
                ByteBuffer copy = ByteBuffer.wrap(file.clone()).order(ByteOrder.LITTLE_ENDIAN);
                return copy.putLong(0, at + 1L - Long.BYTES).array();
            }
        }
        return file;
    }
}
