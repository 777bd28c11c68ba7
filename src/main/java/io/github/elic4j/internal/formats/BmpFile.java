package io.github.elic4j.internal.formats;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.internal.formats.decoders.BmpHeader;
import io.github.elic4j.internal.formats.decoders.BmpHeader.Storage;
import io.github.elic4j.internal.formats.decoders.BmpPixels;
import io.github.elic4j.internal.metadata.Bytes;
import java.awt.image.BufferedImage;
import javax.imageio.IIOException;

/** Reads a BMP, and the profile that version 5 can embed. */
final class BmpFile {
    private BmpFile() {}

    static StoredPicture read(byte[] file, long maxPixels) throws ElicException, IIOException {
        BmpHeader header = new BmpHeader(file);
        if (header.storage() == Storage.EMBEDDED) {
            return embedded(Bytes.from(file, header.pixelsAt()), maxPixels);
        }
        if (header.storage() == Storage.UNKNOWN) {
            throw new ElicException(
                    Reason.UNSUPPORTED,
                    "BMP files of %s bits a pixel with compression %s are not read"
                            .formatted(header.bits(), header.compression()));
        }
        byte[] profile = header.profile();
        SourceFormat.BMP.admit(header.width(), header.height(), maxPixels);
        BufferedImage image = BmpPixels.decode(file, header);
        return new StoredPicture(image, profile, null, null);
    }

    /** The format is given, so that a BMP cannot hold a BMP, and that another. */
    private static StoredPicture embedded(byte[] inner, long maxPixels) throws ElicException {
        return (inner[1] == 'P' ? SourceFormat.PNG : SourceFormat.JPEG).walk(inner, maxPixels);
    }
}
