package io.github.elic4j.fuzz;

import io.github.elic4j.ElicException;
import io.github.elic4j.files.JpegOptions;
import io.github.elic4j.files.Picture;
import io.github.elic4j.files.PictureFormat;
import io.github.elic4j.internal.formats.PngFile;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.testing.RichFiles;
import java.awt.Color;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;

/** A Jazzer target for other people's picture files: the readers, and then all that is done to their metadata. */
public final class PictureFuzzer {
    private PictureFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        open(Bytes.has(input, 0, PngFile.SIGNATURE) ? sealed(input) : input);
    }

    /** Whether the file is read. */
    static boolean open(byte[] file) throws IOException {
        try {
            write(Picture.read(file, 1 << 14));
            return true;
        } catch (ElicException e) {
            ContainerFuzzer.rethrowExhaustion(e);
            return false;
        }
    }

    static void write(Picture picture) throws IOException {
        for (Picture each : List.of(picture, picture.withoutLocation())) {
            each.write(PictureFormat.PNG, OutputStream.nullOutputStream());
            each.write(PictureFormat.TIFF, OutputStream.nullOutputStream());
            each.writeJpeg(JpegOptions.defaults().withBackground(Color.WHITE), OutputStream.nullOutputStream());
        }
    }

    /** With valid checksums, without which no chunk would be looked at. */
    private static byte[] sealed(byte[] png) {
        ByteBuffer file = ByteBuffer.wrap(png.clone());
        for (int at = 8;
                at + 12 <= png.length && file.getInt(at) >= 0 && file.getInt(at) <= png.length - at - 12;
                at += 12 + file.getInt(at)) {
            file.put(at, RichFiles.chunk(Bytes.text(png, at + 4, 4), Bytes.slice(png, at + 8, file.getInt(at))));
        }
        return file.array();
    }
}
